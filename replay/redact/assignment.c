#include "replay/redact/assignment.h"

#include <ctype.h>
#include <string.h>

#include "formats/base/text.h"

enum { LONGEST_NAME = 80 };

/* As shells and JSON write a quote, also inside other quotes. NULL if there is none. */
static const char *skip_quote(struct slice *text)
{
    static const char *const quotes[] = {"'\\''", "'\"'\"'", "\\\\\\\"", "\\\"", "\\'", "\"", "'"};
    for (size_t i = 0; i < COUNT_OF(quotes); i++)
        if (slice_skip(text, quotes[i]))
            return quotes[i];
    return NULL;
}

static size_t measure_quoted(struct slice rest, const char *quote)
{
    size_t length = 0;
    while (length < rest.length && rest.at[length] != '\n' &&
           !slice_starts_with((struct slice){rest.at + length, rest.length - length}, quote))
        length += *quote == '"' && rest.at[length] == '\\' && length + 1 < rest.length ? 2 : 1;
    /* What follows a quote that closes a string, as in "token=" + value. */
    bool is_closed = length < rest.length;
    return length > 0 && (rest.at[0] == ' ' || (!is_closed && is_among(rest.at[0], ",);")))
               ? 0
               : length;
}

static bool begins_next_field(struct slice rest)
{
    size_t name = slice_span(rest, isalnum, "_.-");
    return rest.length == 0 || is_among(rest.at[0], "& ") ||
           (name > 0 && name < rest.length && rest.at[name] == '=');
}

static void read_bare_value(struct assignment *found, struct slice rest)
{
    size_t length = 0;
    for (; length < rest.length; length++) {
        char c = rest.at[length];
        struct slice after = {rest.at + length + 1, rest.length - length - 1};
        bool is_escaped_quote = c == '\\' && after.length > 0 && is_among(*after.at, "\"'");
        bool parts_fields =
            c == '&' && (found->is_in_query || (!found->is_variable && begins_next_field(after)));
        bool is_closing_quote =
            is_among(c, "\"'") && (after.length == 0 || !isalnum((unsigned char)*after.at));
        parts_fields |= c == ';' && !found->is_variable && begins_next_field(after);
        if (isspace((unsigned char)c) || is_closing_quote || is_escaped_quote || parts_fields)
            break;
    }
    found->value = (struct slice){rest.at, length};
    size_t name = slice_span(found->value, isalpha, "_.");
    found->is_argument =
        !found->is_variable && name < length && is_among(rest.at[name], ",)") &&
        slice_span((struct slice){rest.at + name, length - name}, NULL, ",):;]") == length - name;
    if (found->is_argument)
        found->value.length = name;
}

/* Takes the value at the start of `rest`, and returns whether it is in quotes. */
static bool read_value(struct assignment *found, struct slice rest)
{
    if (rest.length > 1 && is_among(rest.at[0], "bru") && is_among(rest.at[1], "\"'") &&
        !found->is_variable)
        rest = (struct slice){rest.at + 1, rest.length - 1};
    const char *quote = skip_quote(&rest);
    found->is_quoted = quote != NULL;
    if (quote)
        found->value = (struct slice){rest.at, measure_quoted(rest, quote)};
    else
        read_bare_value(found, rest);
    size_t end = found->value.length + (quote ? strlen(quote) : 0);
    found->ends_line = end >= rest.length || rest.at[end] == '\n';
    return found->is_quoted;
}

/* <password>value</password> */
static bool read_element(struct assignment *found, struct slice rest)
{
    const char *end = memchr(rest.at, '<', rest.length);
    found->value = (struct slice){rest.at, end ? end - rest.at : 0};
    found->is_tight = found->is_quoted = true;
    return end && end + 1 < rest.at + rest.length && end[1] == '/';
}

/* As in a .netrc: "machine host login name ". */
static bool follows_login(struct slice before)
{
    before.length -= before.length > 0;
    while (before.length > 0 && before.at[before.length - 1] != ' ')
        before.length--;
    return slice_ends_with_any(before, "login |machine ") &&
           (memmem(before.at, before.length, "machine ", strlen("machine ")) ||
            slice_ends_with_any(before, "default login "));
}

/* As in .netrc, a server's settings, SQL, or a sentence. */
static bool read_after_space(struct assignment *found, struct slice rest, struct slice before)
{
    found->is_prose = !found->is_option;
    if (found->is_prose && (slice_skip(&rest, "is ") || slice_skip(&rest, "was ")))
        slice_skip_spaces(&rest);
    /* Not the next option, nor openssl's way of saying where the value is. */
    if (slice_starts_with(rest, "-") || slice_starts_with(rest, "pass:") ||
        slice_starts_with(rest, "env:") || slice_starts_with(rest, "file:"))
        return false;
    bool is_password = slice_is_one_of(found->name, "password");
    bool is_sql = read_value(found, rest) &&
                  (found->is_variable || slice_ends_with_any(before, "with |encrypted |login "));
    found->is_tight = is_password && (is_sql || follows_login(before));
    return true;
}

/* A question's default, as in "Secret Access Key [None]: value". */
static void skip_default(struct slice *rest)
{
    const char *end = memchr(rest->at, ':', rest->length);
    if (end && end > rest->at && is_among(rest->at[0], "[(") && is_among(end[-1], "])"))
        *rest = (struct slice){end, rest->length - (end - rest->at)};
}

bool assignment_read_rest(struct assignment *found, struct slice before, struct slice rest)
{
    if (slice_ends_with_any(before, "<|:") && slice_skip(&rest, ">"))
        return read_element(found, rest);
    const char *name_quote = skip_quote(&rest);
    bool is_double_quoted = name_quote && *name_quote != '\'' && strchr(name_quote, '"');
    slice_skip(&rest, "]");
    bool is_spaced = slice_skip_spaces(&rest);
    if (is_spaced)
        skip_default(&rest);
    found->has_colon = slice_starts_with(rest, ":") && !slice_starts_with(rest, ":=");
    if (slice_starts_with(rest, "==") || slice_starts_with(rest, "::"))
        return false;
    bool is_php = name_quote && slice_ends_with_any(before, "define('|define( '|define(\"") &&
                  slice_skip(&rest, ",");
    bool has_sign = is_php || slice_skip(&rest, "=>") || slice_skip(&rest, ":=") ||
                    slice_skip(&rest, "=") || slice_skip(&rest, ":");
    found->is_option = !has_sign && slice_starts_with(found->name, "-") && !name_quote;
    if (!has_sign)
        return is_spaced && !name_quote && read_after_space(found, rest, before);
    is_spaced |= slice_skip_spaces(&rest);
    /* An ARN or a path of names, as in arn:aws:secretsmanager:...:secret:name. */
    if (found->has_colon && !is_spaced && !name_quote && found->follows_colon)
        return false;
    bool is_quoted = read_value(found, rest);
    bool is_sql = is_quoted && found->is_variable && slice_ends_with_any(before, "with ");
    found->is_tight =
        is_php || is_sql ||
        (found->has_colon ? is_double_quoted && is_quoted : !is_spaced && !name_quote);
    return true;
}

struct assignment assignment_read_name(const char *text, struct span match)
{
    size_t start = match.start;
    while (start > 0 && match.end - start < LONGEST_NAME &&
           (isalnum((unsigned char)text[start - 1]) || is_among(text[start - 1], "_-")))
        start--;
    struct slice name = {text + start, match.end - start};
    struct slice before = {text, start};
    if (slice_is_one_of(name, "key") &&
        slice_ends_with_any(before, "api |access |secret |private ")) {
        while (--start > 0 && isalpha((unsigned char)text[start - 1]))
            continue;
        name = (struct slice){text + start, match.end - start};
    }
    size_t indent = slice_span((struct slice){text, start}, NULL, " -:");
    return (struct assignment){
        .name = name,
        .is_in_query = start > 0 && (is_among(text[start - 1], "?&") ||
                                     slice_ends_with_any(before, "&amp;|\\u0026")),
        .follows_colon = start > 0 && text[start - 1] == ':',
        .is_variable = !slice_has_any(name, islower),
        .begins_line =
            indent + slice_span((struct slice){text + indent, start - indent}, isalnum, "_.-") ==
            start,
    };
}

bool assignment_read_value_field(struct assignment *found, struct slice rest, bool may_have_spaces)
{
    while (rest.length > 0 && !slice_starts_with(rest, "value") &&
           !slice_starts_with(rest, "<string"))
        rest = (struct slice){rest.at + 1, rest.length - 1};
    if (!(slice_skip(&rest, "value") || slice_skip(&rest, "<string")))
        return false;
    if (slice_skip(&rest, ">"))
        return read_element(found, rest);
    skip_quote(&rest);
    slice_skip_spaces(&rest);
    bool is_yaml = slice_skip(&rest, ":");
    slice_skip(&rest, "=");
    slice_skip_spaces(&rest);
    if (!read_value(found, rest) && is_yaml && may_have_spaces)
        found->value.length = rest.length;
    return true;
}
