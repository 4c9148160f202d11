/*
 * NAME=value and "name": "value" are how programs are given secrets, so any value there is
 * masked unless it is plainly a placeholder or code. NAME = value, NAME: value and --name value
 * are also how code and prose read, so there the value has to look like a secret. It need not look
 * much like one if it is all that its line has, as in a file of settings.
 */
#include "replay/redact/labelled.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "formats/base/text.h"
#include "formats/base/units.h"
#include "replay/redact/secret_names.h"
#include "replay/redact/wording.h"

enum {
    SHORT_VALUE = 8,
    LONG_VALUE = 16,
    LONG_HEX = 20,
    LONGEST_NAME = 80,
    SHORTEST_SETTING = 4,
    SHORTEST_COOKIE = 12
};

struct text {
    const char *at;
    size_t length;
};

struct assignment {
    struct text name, value;
    bool is_option;     /* --name value */
    bool is_tight;      /* NAME=value, or "name": "value" */
    bool is_quoted;     /* the value */
    bool is_in_query;   /* of a URL */
    bool follows_colon; /* the name */
    bool is_variable;   /* the name is all capitals */
    bool begins_line;   /* the name */
    bool ends_line;     /* the value */
    bool has_colon;
    bool is_prose;    /* nothing but a space, or "is", parts the two */
    bool is_argument; /* a comma or a bracket ends the value */
};

static bool begins_with(struct text text, const char *prefix)
{
    return text.length >= strlen(prefix) && strncasecmp(text.at, prefix, strlen(prefix)) == 0;
}

static bool ends_with(struct text text, const char *suffix, size_t length)
{
    return text.length >= length &&
           strncasecmp(text.at + text.length - length, suffix, length) == 0;
}

static bool ends_with_any(struct text text, const char *choices)
{
    for (size_t length; *choices; choices += length + (choices[length] == '|')) {
        length = strcspn(choices, "|");
        if (ends_with(text, choices, length))
            return true;
    }
    return false;
}

static bool is_one_of(struct text text, const char *choices)
{
    struct label word = {0};
    if (text.length >= sizeof word.text)
        return false;
    for (size_t i = 0; i < text.length; i++)
        word.text[i] = (char)tolower((unsigned char)text.at[i]);
    return text_choice(choices, word.text) >= 0;
}

static size_t count_leading(struct text text, int (*is_wanted)(int), const char *others)
{
    size_t count = 0;
    while (count < text.length && ((is_wanted && is_wanted((unsigned char)text.at[count])) ||
                                   is_among(text.at[count], others)))
        count++;
    return count;
}

static bool has_any(struct text text, int (*is_wanted)(int))
{
    for (size_t i = 0; i < text.length; i++)
        if (is_wanted((unsigned char)text.at[i]))
            return true;
    return false;
}

static bool skip(struct text *text, const char *prefix)
{
    if (!begins_with(*text, prefix))
        return false;
    *text = (struct text){text->at + strlen(prefix), text->length - strlen(prefix)};
    return true;
}

static bool skip_spaces(struct text *text)
{
    size_t count = count_leading(*text, NULL, " \t");
    *text = (struct text){text->at + count, text->length - count};
    return count > 0;
}

/* As shells and JSON write a quote, also inside other quotes. NULL if there is none. */
static const char *skip_quote(struct text *text)
{
    static const char *const quotes[] = {"'\\''", "'\"'\"'", "\\\\\\\"", "\\\"", "\\'", "\"", "'"};
    for (size_t i = 0; i < COUNT_OF(quotes); i++)
        if (skip(text, quotes[i]))
            return quotes[i];
    return NULL;
}

static bool is_placeholder(struct text value)
{
    if (value.length == 0 || count_leading(value, NULL, "*xX.") == value.length)
        return true;
    /* $NAME, ${name}, {name}, <name>, %s, %(name)s and [NAME] */
    struct text inside = {value.at + 1, value.length - 1};
    if (is_among(value.at[0], "${<%[`") &&
        !(has_any(value, isdigit) && has_any(value, islower) && has_any(value, isupper)) &&
        !looks_random(inside.at, inside.length))
        return true;
    return is_one_of(value, "none|null|nil|true|false|yes|no|undefined|eof|redacted|password|"
                            "passwd|pass|token") ||
           (begins_with(value, "your") && looks_like_words(value.at, value.length));
}

/* `api_key=api_key`, `token=args.token`, `token=next(tokens)`, `f(token=other)`, or a field named
 * next_token */
static bool is_code(const struct assignment *found)
{
    struct text value = found->value;
    size_t path = count_leading(value, isalpha, "_.");
    if (path == value.length && ends_with_any(found->name, "token") && !found->is_variable &&
        (is_one_of(value, "token|nexttoken") || ends_with_any(value, "_token")))
        return true;
    if (found->is_quoted || found->is_in_query || path == 0 || !looks_like_words(value.at, path))
        return false;
    if (path < value.length)
        return !found->is_variable && is_among(value.at[path], "([") &&
               !(has_any(value, isdigit) && looks_random(value.at, value.length));
    size_t before_name = value.length - found->name.length;
    return found->is_argument || (ends_with(value, found->name.at, found->name.length) &&
                                  (before_name == 0 || is_among(value.at[before_name - 1], "._")));
}

static bool looks_secret(const struct assignment *found)
{
    struct text value = found->value;
    bool has_digit = has_any(value, isdigit);
    bool is_mixed = has_digit && has_any(value, islower) && has_any(value, isupper);
    bool is_one_word = count_leading(value, isalpha, "") == value.length;
    if ((found->is_quoted || found->is_option) && is_one_word && value.length >= LONG_VALUE)
        return true;
    if (has_any(value, isspace) || looks_like_words(value.at, value.length) ||
        count_leading(value, isdigit, ".") == value.length)
        return false;
    if (found->is_option)
        return value.length >= LONG_VALUE ||
               (value.length > 5 && has_digit && has_any(value, isalpha));
    bool is_plain = count_leading(value, isalnum, "_/+=.-") == value.length;
    if (value.length >= LONG_VALUE && (is_plain || looks_random(value.at, value.length)))
        return true;
    bool is_jumbled = is_mixed && count_changes(value.at, value.length) >= 3;
    return value.length >= SHORT_VALUE && is_jumbled && (is_plain || found->is_quoted);
}

static bool looks_generated(struct text value)
{
    bool is_hex = count_leading(value, isxdigit, "") == value.length;
    return is_hex ? value.length >= LONG_HEX
                  : value.length >= LONG_VALUE && looks_random(value.at, value.length);
}

static size_t measure_quoted(struct text rest, const char *quote)
{
    size_t length = 0;
    while (length < rest.length && rest.at[length] != '\n' &&
           !begins_with((struct text){rest.at + length, rest.length - length}, quote))
        length += *quote == '"' && rest.at[length] == '\\' && length + 1 < rest.length ? 2 : 1;
    /* What follows a quote that closes a string, as in "token=" + value. */
    bool is_closed = length < rest.length;
    return length > 0 && (rest.at[0] == ' ' || (!is_closed && is_among(rest.at[0], ",);")))
               ? 0
               : length;
}

static bool begins_next_field(struct text rest)
{
    size_t name = count_leading(rest, isalnum, "_.-");
    return rest.length == 0 || is_among(rest.at[0], "& ") ||
           (name > 0 && name < rest.length && rest.at[name] == '=');
}

static void read_bare_value(struct assignment *found, struct text rest)
{
    size_t length = 0;
    for (; length < rest.length; length++) {
        char c = rest.at[length];
        struct text after = {rest.at + length + 1, rest.length - length - 1};
        bool is_escaped_quote = c == '\\' && after.length > 0 && is_among(*after.at, "\"'");
        bool parts_fields =
            c == '&' && (found->is_in_query || (!found->is_variable && begins_next_field(after)));
        bool is_closing_quote =
            is_among(c, "\"'") && (after.length == 0 || !isalnum((unsigned char)*after.at));
        parts_fields |= c == ';' && !found->is_variable && begins_next_field(after);
        if (isspace((unsigned char)c) || is_closing_quote || is_escaped_quote || parts_fields)
            break;
    }
    found->value = (struct text){rest.at, length};
    size_t name = count_leading(found->value, isalpha, "_.");
    found->is_argument =
        !found->is_variable && name < length && is_among(rest.at[name], ",)") &&
        count_leading((struct text){rest.at + name, length - name}, NULL, ",):;]") == length - name;
    if (found->is_argument)
        found->value.length = name;
}

/* Takes the value at the start of `rest`, and returns whether it is in quotes. */
static bool read_value(struct assignment *found, struct text rest)
{
    if (rest.length > 1 && is_among(rest.at[0], "bru") && is_among(rest.at[1], "\"'") &&
        !found->is_variable)
        rest = (struct text){rest.at + 1, rest.length - 1};
    const char *quote = skip_quote(&rest);
    found->is_quoted = quote != NULL;
    if (quote)
        found->value = (struct text){rest.at, measure_quoted(rest, quote)};
    else
        read_bare_value(found, rest);
    size_t end = found->value.length + (quote ? strlen(quote) : 0);
    found->ends_line = end >= rest.length || rest.at[end] == '\n';
    return found->is_quoted;
}

/* <password>value</password> */
static bool read_element(struct assignment *found, struct text rest)
{
    const char *end = memchr(rest.at, '<', rest.length);
    found->value = (struct text){rest.at, end ? end - rest.at : 0};
    found->is_tight = found->is_quoted = true;
    return end && end + 1 < rest.at + rest.length && end[1] == '/';
}

/* As in a .netrc: "machine host login name ". */
static bool follows_login(struct text before)
{
    before.length -= before.length > 0;
    while (before.length > 0 && before.at[before.length - 1] != ' ')
        before.length--;
    return ends_with_any(before, "login |machine ") &&
           (memmem(before.at, before.length, "machine ", strlen("machine ")) ||
            ends_with_any(before, "default login "));
}

/* As in .netrc, a server's settings, SQL, or a sentence. */
static bool read_after_space(struct assignment *found, struct text rest, struct text before)
{
    found->is_prose = !found->is_option;
    if (found->is_prose && (skip(&rest, "is ") || skip(&rest, "was ")))
        skip_spaces(&rest);
    /* Not the next option, nor openssl's way of saying where the value is. */
    if (begins_with(rest, "-") || begins_with(rest, "pass:") || begins_with(rest, "env:") ||
        begins_with(rest, "file:"))
        return false;
    bool is_password = is_one_of(found->name, "password");
    bool is_sql = read_value(found, rest) &&
                  (found->is_variable || ends_with_any(before, "with |encrypted |login "));
    found->is_tight = is_password && (is_sql || follows_login(before));
    return true;
}

/* A question's default, as in "Secret Access Key [None]: value". */
static void skip_default(struct text *rest)
{
    const char *end = memchr(rest->at, ':', rest->length);
    if (end && end > rest->at && is_among(rest->at[0], "[(") && is_among(end[-1], "])"))
        *rest = (struct text){end, rest->length - (end - rest->at)};
}

static bool read_assignment(struct assignment *found, struct text before, struct text rest)
{
    if (ends_with_any(before, "<|:") && skip(&rest, ">"))
        return read_element(found, rest);
    const char *name_quote = skip_quote(&rest);
    bool is_double_quoted = name_quote && *name_quote != '\'' && strchr(name_quote, '"');
    skip(&rest, "]");
    bool is_spaced = skip_spaces(&rest);
    if (is_spaced)
        skip_default(&rest);
    found->has_colon = begins_with(rest, ":") && !begins_with(rest, ":=");
    if (begins_with(rest, "==") || begins_with(rest, "::"))
        return false;
    bool is_php =
        name_quote && ends_with_any(before, "define('|define( '|define(\"") && skip(&rest, ",");
    bool has_sign =
        is_php || skip(&rest, "=>") || skip(&rest, ":=") || skip(&rest, "=") || skip(&rest, ":");
    found->is_option = !has_sign && begins_with(found->name, "-") && !name_quote;
    if (!has_sign)
        return is_spaced && !name_quote && read_after_space(found, rest, before);
    is_spaced |= skip_spaces(&rest);
    /* An ARN or a path of names, as in arn:aws:secretsmanager:...:secret:name. */
    if (found->has_colon && !is_spaced && !name_quote && found->follows_colon)
        return false;
    bool is_quoted = read_value(found, rest);
    bool is_sql = is_quoted && found->is_variable && ends_with_any(before, "with ");
    found->is_tight =
        is_php || is_sql ||
        (found->has_colon ? is_double_quoted && is_quoted : !is_spaced && !name_quote);
    return true;
}

/* A line of YAML or of an INI file. In code, an annotation has a type, and = a name or a call. */
static bool is_setting(const struct assignment *found)
{
    struct text value = found->value;
    bool is_word = count_leading(value, isalpha, "_.") == value.length;
    if (!found->begins_line || !found->ends_line || value.length < SHORTEST_SETTING ||
        (!found->is_quoted &&
         (is_among(value.at[0], "({[&*!|>/~") || memchr(value.at, '(', value.length) ||
          memchr(value.at, '[', value.length) || ends_with_any(value, ",|;"))))
        return false;
    if (found->is_prose || (!found->has_colon && !found->is_quoted))
        return !is_word && has_any(value, isalpha) && has_any(value, isdigit) &&
               !(memchr(value.at, '.', value.length) && !found->is_prose &&
                 count_leading(value, isalnum, "_.") == value.length);
    return !isupper((unsigned char)found->name.at[0]) || found->is_variable
               ? !is_one_of(value, "string|bytes|text|boolean|object|required|optional")
               : !is_word;
}

static bool is_login_in_base64(struct text value)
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
    struct text value = found->value;
    if (is_placeholder(value) || is_code(found) ||
        (ends_with_any(found->name, "pwd") && is_among(value.at[0], "/~")))
        return false;
    if (found->is_tight && kind >= NAMES_A_TOKEN)
        return true;
    if (kind == NAMES_A_PASSWORD && is_setting(found))
        return true;
    if (found->is_prose && (kind < NAMES_A_TOKEN || !looks_random(value.at, value.length)))
        return false;
    if (ends_with_any(found->name, "auth") && is_login_in_base64(value))
        return true;
    return looks_secret(found) && (kind > SECRET_IF_GENERATED || looks_generated(value));
}

/* `env` and files of variables print a password as it is. A command after one looks like this. */
static void extend_to_end_of_line(struct assignment *found, struct text rest)
{
    const char *end = memchr(rest.at, '\n', rest.length);
    rest.length = end ? (size_t)(end - rest.at) : rest.length;
    struct text next = rest;
    skip_spaces(&next);
    size_t name = count_leading(next, isalnum, "_");
    bool is_command =
        next.at > rest.at && next.length > 0 &&
        (is_among(next.at[0], "./-$&|;\\#") || (name < next.length && next.at[name] == '='));
    if (!is_command)
        found->value.length += rest.length;
}

static struct assignment read_name(const char *text, struct span match)
{
    size_t start = match.start;
    while (start > 0 && match.end - start < LONGEST_NAME &&
           (isalnum((unsigned char)text[start - 1]) || is_among(text[start - 1], "_-")))
        start--;
    struct text name = {text + start, match.end - start};
    struct text before = {text, start};
    if (is_one_of(name, "key") && ends_with_any(before, "api |access |secret |private ")) {
        while (--start > 0 && isalpha((unsigned char)text[start - 1]))
            continue;
        name = (struct text){text + start, match.end - start};
    }
    size_t indent = count_leading((struct text){text, start}, NULL, " -:");
    return (struct assignment){
        .name = name,
        .is_in_query = start > 0 &&
                       (is_among(text[start - 1], "?&") || ends_with_any(before, "&amp;|\\u0026")),
        .follows_colon = start > 0 && text[start - 1] == ':',
        .is_variable = !has_any(name, islower),
        .begins_line =
            indent + count_leading((struct text){text + indent, start - indent}, isalnum, "_.-") ==
            start,
    };
}

static enum name_kind judge_name(const struct assignment *found)
{
    if (found->is_in_query && ends_with_any(found->name, "sig|signature"))
        return NAMES_A_TOKEN;
    if (found->is_in_query && is_one_of(found->name, "key"))
        return SECRET_IF_GENERATED;
    /* That of a signed address only says who signed it. */
    if (found->is_in_query && ends_with_any(found->name, "credential"))
        return NOT_A_SECRET;
    return name_kind_of(found->name.at, found->name.length);
}

static void move_to_value(const struct assignment *found, const char *text, struct span *match)
{
    *match = (struct span){found->value.at - text, found->value.at - text + found->value.length};
}

bool refine_named_value(const char *text, size_t length, struct span *match)
{
    struct assignment found = read_name(text, *match);
    enum name_kind kind = judge_name(&found);
    if (kind == NOT_A_SECRET ||
        !read_assignment(&found, (struct text){text, found.name.at - text},
                         (struct text){text + match->end, length - match->end}) ||
        !is_secret(&found, kind))
        return false;
    const char *end = found.value.at + found.value.length;
    if (kind == NAMES_A_PASSWORD && found.begins_line && found.is_variable && found.is_tight &&
        !found.is_quoted)
        extend_to_end_of_line(&found, (struct text){end, text + length - end});
    move_to_value(&found, text, match);
    return true;
}

bool refine_name_and_value(const char *text, size_t length, struct span *match)
{
    struct assignment found = {.name = {text + match->start, match->end - match->start},
                               .is_tight = true};
    struct text rest = {text + match->end, length - match->end};
    enum name_kind kind = name_kind_of(found.name.at, found.name.length);
    found.is_variable = true;
    while (rest.length > 0 && !begins_with(rest, "value") && !begins_with(rest, "<string"))
        rest = (struct text){rest.at + 1, rest.length - 1};
    if (kind == NOT_A_SECRET || !(skip(&rest, "value") || skip(&rest, "<string")))
        return false;
    if (skip(&rest, ">")) {
        if (!read_element(&found, rest))
            return false;
    } else {
        skip_quote(&rest);
        skip_spaces(&rest);
        bool is_yaml = skip(&rest, ":");
        skip(&rest, "=");
        skip_spaces(&rest);
        if (!read_value(&found, rest) && is_yaml && kind == NAMES_A_PASSWORD)
            found.value.length = rest.length;
    }
    if (!is_secret(&found, kind))
        return false;
    move_to_value(&found, text, match);
    return true;
}

bool refine_credential(const char *text, size_t length, struct span *match)
{
    (void)length;
    return !is_placeholder((struct text){text + match->start, match->end - match->start});
}

bool refine_generated(const char *text, size_t length, struct span *match)
{
    struct text value = {text + match->start, match->end - match->start};
    return refine_credential(text, length, match) &&
           (looks_generated(value) ||
            (has_any(value, isdigit) && has_gibberish(value.at, value.length)));
}

/* Not a preference, such as lang=en. */
bool refine_cookie(const char *text, size_t length, struct span *match)
{
    struct text value = {text + match->start, match->end - match->start};
    return refine_credential(text, length, match) && value.length >= SHORTEST_COOKIE &&
           !looks_like_words(value.at, value.length);
}

/* Not a port and a path, as in http://host:8080/@name. */
bool refine_url_password(const char *text, size_t length, struct span *match)
{
    struct text value = {text + match->start, match->end - match->start};
    size_t digits = count_leading(value, isdigit, "");
    bool is_port = digits > 1 && digits < value.length && value.at[digits] == '/';
    return refine_credential(text, length, match) &&
           (!is_port || looks_random(value.at, value.length));
}
