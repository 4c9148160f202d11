/*
 * NAME=value and "name": "value" are how programs are given secrets, so any value there is
 * masked unless it is plainly a placeholder or code. NAME = value, NAME: value and --name value
 * are also how code and prose read, so there the value has to look like a secret.
 */
#include "replay/redact/labelled.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "formats/base/text.h"
#include "formats/base/units.h"
#include "replay/redact/wording.h"

enum { SHORT_VALUE = 8, LONG_VALUE = 16, LONG_HEX = 20, LONGEST_NAME = 80 };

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
    bool is_argument;   /* a comma or a bracket ends the value */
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
    memcpy(word.text, text.at, text.length);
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
    return is_one_of(value,
                     "none|null|nil|true|false|undefined|eof|redacted|password|passwd|pass") ||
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
        if (isspace((unsigned char)c) || is_among(c, "\"'") || is_escaped_quote || parts_fields)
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

static bool read_assignment(struct assignment *found, struct text rest)
{
    const char *name_quote = skip_quote(&rest);
    bool is_double_quoted = name_quote && *name_quote != '\'' && strchr(name_quote, '"');
    skip(&rest, "]");
    bool is_spaced = skip_spaces(&rest);
    bool has_colon = begins_with(rest, ":") && !begins_with(rest, ":=");
    if (begins_with(rest, "==") || begins_with(rest, "::"))
        return false;
    bool has_sign = skip(&rest, "=>") || skip(&rest, ":=") || skip(&rest, "=") || skip(&rest, ":");
    found->is_option = !has_sign && begins_with(found->name, "--") && !name_quote;
    if (!has_sign && (!found->is_option || begins_with(rest, "-")))
        return false;
    is_spaced |= skip_spaces(&rest);
    /* An ARN or a path of names, as in arn:aws:secretsmanager:...:secret:name. */
    if (has_colon && !is_spaced && !name_quote && found->follows_colon)
        return false;
    if (rest.length > 1 && is_among(rest.at[0], "bru") && is_among(rest.at[1], "\"'") &&
        !found->is_variable)
        rest = (struct text){rest.at + 1, rest.length - 1};
    const char *quote = skip_quote(&rest);
    found->is_quoted = quote != NULL;
    found->is_tight = has_colon ? is_double_quoted && quote : !is_spaced && !name_quote;
    if (quote)
        found->value = (struct text){rest.at, measure_quoted(rest, quote)};
    else
        read_bare_value(found, rest);
    return true;
}

enum name_kind { NOT_A_SECRET, MAY_BE_A_SECRET, NAMES_A_SECRET };

static enum name_kind judge_name(const struct assignment *found)
{
    struct text name = found->name;
    if (ends_with_any(name, "password|passwd|passphrase|secret|token") || is_one_of(name, "_auth"))
        return NAMES_A_SECRET;
    if (!ends_with_any(name, "key"))
        return found->is_variable && ends_with_any(name, "_pass|mysql_pwd|db_pwd|sshpass")
                   ? NAMES_A_SECRET
                   : NOT_A_SECRET;
    name.length -= strlen("key");
    name.length -= ends_with_any(name, "_|-");
    if (ends_with_any(name, "api|access|secret|private|account"))
        return NAMES_A_SECRET;
    bool is_setting =
        found->is_variable && name.length > 0 && !ends_with_any(name, "public|pub|cache|gpg");
    return is_setting || ends_with_any(name, "auth|master|signing|encryption|license|client|app")
               ? MAY_BE_A_SECRET
               : NOT_A_SECRET;
}

bool refine_named_value(const char *text, size_t length, struct span *match)
{
    size_t start = match->start;
    while (start > 0 && match->end - start < LONGEST_NAME &&
           (isalnum((unsigned char)text[start - 1]) || is_among(text[start - 1], "_-")))
        start--;
    struct assignment found = {.name = {text + start, match->end - start},
                               .is_in_query = start > 0 && is_among(text[start - 1], "?&")};
    found.follows_colon = start > 0 && text[start - 1] == ':';
    found.is_variable = !has_any(found.name, islower);
    enum name_kind name_kind = judge_name(&found);
    if (name_kind == NOT_A_SECRET ||
        !read_assignment(&found, (struct text){text + match->end, length - match->end}) ||
        is_placeholder(found.value) || is_code(&found))
        return false;
    bool is_secret = name_kind == NAMES_A_SECRET
                         ? found.is_tight || looks_secret(&found)
                         : looks_generated(found.value) && looks_secret(&found);
    if (is_secret)
        *match = (struct span){found.value.at - text, found.value.at - text + found.value.length};
    return is_secret;
}

bool refine_credential(const char *text, size_t length, struct span *match)
{
    (void)length;
    return !is_placeholder((struct text){text + match->start, match->end - match->start});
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
