/*
 * NAME=value and "name": "value" are how programs are given secrets, so any value there is
 * masked unless it is plainly a placeholder or code. NAME = value, NAME: value and --name value
 * are also how code and prose read, so there the value has to look like a secret. It need not look
 * much like one if it is all that its line has, as in a file of settings.
 */
#include "replay/redact/labelled_values.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "formats/base/text.h"
#include "formats/base/units.h"
#include "replay/redact/assignment.h"
#include "replay/redact/randomness.h"
#include "replay/redact/secret_names.h"

enum {
    SHORT_VALUE = 8,
    LONG_VALUE = 16,
    LONG_HEX = 20,
    SHORTEST_SETTING = 4,
    SHORTEST_COOKIE = 12
};

static bool is_placeholder(struct slice value)
{
    if (value.length == 0 || slice_span(value, NULL, "*xX.") == value.length)
        return true;
    /* $NAME, ${name}, {name}, <name>, %s, %(name)s and [NAME] */
    struct slice inside = {value.at + 1, value.length - 1};
    if (is_among(value.at[0], "${<%[`") &&
        !(slice_has_any(value, isdigit) && slice_has_any(value, islower) &&
          slice_has_any(value, isupper)) &&
        !looks_random(inside.at, inside.length))
        return true;
    return slice_is_one_of(value, "none|null|nil|true|false|yes|no|undefined|eof|redacted|password|"
                                  "passwd|pass|token") ||
           (slice_starts_with(value, "your") && looks_like_words(value.at, value.length));
}

/*
 * `api_key=api_key`, `token=args.token`, `token=next(tokens)`, `f(token=other)`, or a field named
 * next_token
 */
static bool is_code(const struct assignment *found)
{
    struct slice value = found->value;
    size_t path = slice_span(value, isalpha, "_.");
    if (path == value.length && slice_ends_with_any(found->name, "token") && !found->is_variable &&
        (slice_is_one_of(value, "token|nexttoken") || slice_ends_with_any(value, "_token")))
        return true;
    if (found->is_quoted || found->is_in_query || path == 0 || !looks_like_words(value.at, path))
        return false;
    if (path < value.length)
        return !found->is_variable && is_among(value.at[path], "([") &&
               !(slice_has_any(value, isdigit) && looks_random(value.at, value.length));
    size_t before_name = value.length - found->name.length;
    return found->is_argument || (slice_ends_with(value, found->name.at, found->name.length) &&
                                  (before_name == 0 || is_among(value.at[before_name - 1], "._")));
}

static bool looks_secret(const struct assignment *found)
{
    struct slice value = found->value;
    bool has_digit = slice_has_any(value, isdigit);
    bool is_mixed = has_digit && slice_has_any(value, islower) && slice_has_any(value, isupper);
    bool is_one_word = slice_span(value, isalpha, "") == value.length;
    if ((found->is_quoted || found->is_option) && is_one_word && value.length >= LONG_VALUE)
        return true;
    if (slice_has_any(value, isspace) || looks_like_words(value.at, value.length) ||
        slice_span(value, isdigit, ".") == value.length)
        return false;
    if (found->is_option)
        return value.length >= LONG_VALUE ||
               (value.length > 5 && has_digit && slice_has_any(value, isalpha));
    bool is_plain = slice_span(value, isalnum, "_/+=.-") == value.length;
    if (value.length >= LONG_VALUE && (is_plain || looks_random(value.at, value.length)))
        return true;
    bool is_jumbled = is_mixed && count_changes(value.at, value.length) >= 3;
    return value.length >= SHORT_VALUE && is_jumbled && (is_plain || found->is_quoted);
}

static bool looks_generated(struct slice value)
{
    bool is_hex = slice_span(value, isxdigit, "") == value.length;
    return is_hex ? value.length >= LONG_HEX
                  : value.length >= LONG_VALUE && looks_random(value.at, value.length);
}

/* A line of YAML or of an INI file. In code, an annotation has a type, and = a name or a call. */
static bool is_setting(const struct assignment *found)
{
    struct slice value = found->value;
    bool is_word = slice_span(value, isalpha, "_.") == value.length;
    if (!found->begins_line || !found->ends_line || value.length < SHORTEST_SETTING ||
        (!found->is_quoted &&
         (is_among(value.at[0], "({[&*!|>/~") || memchr(value.at, '(', value.length) ||
          memchr(value.at, '[', value.length) || slice_ends_with_any(value, ",|;"))))
        return false;
    if (found->is_prose || (!found->has_colon && !found->is_quoted))
        return !is_word && slice_has_any(value, isalpha) && slice_has_any(value, isdigit) &&
               !(memchr(value.at, '.', value.length) && !found->is_prose &&
                 slice_span(value, isalnum, "_.") == value.length);
    return !isupper((unsigned char)found->name.at[0]) || found->is_variable
               ? !slice_is_one_of(value, "string|bytes|text|boolean|object|required|optional")
               : !is_word;
}

static bool is_login_in_base64(struct slice value)
{
    struct buf decoded = {0};
    char *encoded = mem_string_part(value.at, value.length);
    bool is_login = value.length >= SHORT_VALUE && text_decode_base64(&decoded, encoded) &&
                    text_is_one_line(decoded.data, decoded.length) &&
                    memchr(decoded.data, ':', decoded.length);
    free(encoded);
    buf_free(&decoded);
    return is_login;
}

static bool is_secret(const struct assignment *found, enum name_kind kind)
{
    struct slice value = found->value;
    if (is_placeholder(value) || is_code(found) ||
        (slice_ends_with_any(found->name, "pwd") && is_among(value.at[0], "/~")))
        return false;
    if (found->is_tight && kind >= NAMES_A_TOKEN)
        return true;
    if (kind == NAMES_A_PASSWORD && is_setting(found))
        return true;
    if (found->is_prose && (kind < NAMES_A_TOKEN || !looks_random(value.at, value.length)))
        return false;
    if (slice_ends_with_any(found->name, "auth") && is_login_in_base64(value))
        return true;
    return looks_secret(found) && (kind > SECRET_IF_GENERATED || looks_generated(value));
}

/* `env` and files of variables print a password as it is. A command after one looks like this. */
static void extend_to_end_of_line(struct assignment *found, struct slice rest)
{
    const char *end = memchr(rest.at, '\n', rest.length);
    rest.length = end ? (size_t)(end - rest.at) : rest.length;
    struct slice next = rest;
    slice_skip_spaces(&next);
    size_t name = slice_span(next, isalnum, "_");
    bool is_command =
        next.at > rest.at && next.length > 0 &&
        (is_among(next.at[0], "./-$&|;\\#") || (name < next.length && next.at[name] == '='));
    if (!is_command)
        found->value.length += rest.length;
}

static enum name_kind judge_name(const struct assignment *found)
{
    if (found->is_in_query && slice_ends_with_any(found->name, "sig|signature"))
        return NAMES_A_TOKEN;
    if (found->is_in_query && slice_is_one_of(found->name, "key"))
        return SECRET_IF_GENERATED;
    /* That of a signed address only says who signed it. */
    if (found->is_in_query && slice_ends_with_any(found->name, "credential"))
        return NOT_A_SECRET;
    return name_kind_of(found->name.at, found->name.length);
}

static void move_to_value(const struct assignment *found, const char *text, struct span *match)
{
    *match = (struct span){found->value.at - text, found->value.at - text + found->value.length};
}

bool refine_named_value(const char *text, size_t length, struct span *match)
{
    struct assignment found = assignment_read_name(text, *match);
    enum name_kind kind = judge_name(&found);
    if (kind == NOT_A_SECRET ||
        !assignment_read_rest(&found, (struct slice){text, found.name.at - text},
                              (struct slice){text + match->end, length - match->end}) ||
        !is_secret(&found, kind))
        return false;
    const char *end = found.value.at + found.value.length;
    if (kind == NAMES_A_PASSWORD && found.begins_line && found.is_variable && found.is_tight &&
        !found.is_quoted)
        extend_to_end_of_line(&found, (struct slice){end, text + length - end});
    move_to_value(&found, text, match);
    return true;
}

bool refine_name_and_value(const char *text, size_t length, struct span *match)
{
    struct assignment found = {.name = {text + match->start, match->end - match->start},
                               .is_tight = true};
    struct slice rest = {text + match->end, length - match->end};
    enum name_kind kind = name_kind_of(found.name.at, found.name.length);
    found.is_variable = true;
    if (kind == NOT_A_SECRET ||
        !assignment_read_value_field(&found, rest, kind == NAMES_A_PASSWORD) ||
        !is_secret(&found, kind))
        return false;
    move_to_value(&found, text, match);
    return true;
}

bool refine_credential(const char *text, size_t length, struct span *match)
{
    (void)length;
    return !is_placeholder((struct slice){text + match->start, match->end - match->start});
}

bool refine_generated(const char *text, size_t length, struct span *match)
{
    struct slice value = {text + match->start, match->end - match->start};
    return refine_credential(text, length, match) &&
           (looks_generated(value) ||
            (slice_has_any(value, isdigit) && has_gibberish(value.at, value.length)));
}

/* Not a preference, such as lang=en. */
bool refine_cookie(const char *text, size_t length, struct span *match)
{
    struct slice value = {text + match->start, match->end - match->start};
    return refine_credential(text, length, match) && value.length >= SHORTEST_COOKIE &&
           !looks_like_words(value.at, value.length);
}

/* Not a port and a path, as in http://host:8080/@name. */
bool refine_url_password(const char *text, size_t length, struct span *match)
{
    struct slice value = {text + match->start, match->end - match->start};
    size_t digits = slice_span(value, isdigit, "");
    bool is_port = digits > 1 && digits < value.length && value.at[digits] == '/';
    return refine_credential(text, length, match) &&
           (!is_port || looks_random(value.at, value.length));
}
