#include "replay/pattern_literals.h"

#include <ctype.h>

#include "formats/base/text.h"

enum { MAX_DEPTH = 16 };

struct group {
    bool any_branch, this_branch; /* may match */
};

struct reader {
    const char *at;
    bool ignores_case;
    literal_test *may_have;
    void *user;
    struct buf literal;
    struct group groups[MAX_DEPTH];
    int depth;
};

enum repeat { ONCE, ONCE_OR_MORE, MAYBE_NEVER };

/* It errs toward MAYBE_NEVER, also for a brace that is only text. */
static enum repeat read_quantifier(struct reader *reader)
{
    enum repeat repeat = ONCE;
    while (is_among(*reader->at, "*?+{")) {
        char first = *reader->at++;
        repeat = first == '+' && repeat == ONCE ? ONCE_OR_MORE : MAYBE_NEVER;
        if (first == '{') {
            reader->at += strspn(reader->at, "0123456789, \t");
            reader->at += *reader->at == '}';
        }
    }
    return repeat;
}

static void end_literal(struct reader *reader)
{
    reader->groups[reader->depth].this_branch &=
        reader->may_have(reader->user, buf_string(&reader->literal), reader->literal.length);
    reader->literal.length = 0;
}

static void read_character(struct reader *reader)
{
    const char *start = reader->at++;
    while (is_continuation_byte(*reader->at))
        reader->at++;
    size_t length = reader->at - start;
    enum repeat repeat = read_quantifier(reader);
    bool is_certain = repeat != MAYBE_NEVER && !(length > 1 && reader->ignores_case);
    if (is_certain)
        buf_add(&reader->literal, start, length);
    if (!is_certain || repeat != ONCE)
        end_literal(reader);
}

static bool skip_class(struct reader *reader)
{
    const char *at = reader->at + 1;
    at += *at == '^';
    for (at += *at == ']'; *at != ']'; at++) {
        if (!*at || (*at == '\\' && (!at[1] || is_among(at[1], "QEc"))))
            return false;
        if (text_starts_with(at, "[:")) {
            at += 2 + strspn(at + 2, "^abcdefghijklmnopqrstuvwxyz");
            if (!text_starts_with(at++, ":]"))
                return false;
        }
        at += *at == '\\';
    }
    reader->at = at + 1;
    return true;
}

static bool open_group(struct reader *reader)
{
    static const char *const lookarounds[] = {"(?=", "(?!", "(?<=", "(?<!"};
    const char *at = reader->at;
    if (text_starts_with(at, "(?i)")) {
        reader->at += strlen("(?i)");
        return true;
    }
    struct group group = {.this_branch = true};
    size_t length = !is_among(at[1], "?*") ? 1 : text_starts_with(at, "(?:") ? strlen("(?:") : 0;
    for (size_t i = 0; i < COUNT_OF(lookarounds); i++) {
        if (text_starts_with(at, lookarounds[i])) {
            length = strlen(lookarounds[i]);
            group.any_branch = true;
        }
    }
    if (length == 0 || reader->depth + 1 == MAX_DEPTH)
        return false;
    reader->groups[++reader->depth] = group;
    reader->at += length;
    return true;
}

/* Anything but a character that stands for itself. False if it is not understood. */
static bool read_special(struct reader *reader)
{
    end_literal(reader);
    struct group *group = &reader->groups[reader->depth];
    switch (*reader->at) {
    case '(':
        return open_group(reader);
    case '|':
        reader->at++;
        *group = (struct group){group->any_branch || group->this_branch, true};
        return true;
    case ')':
        reader->at++;
        if (reader->depth-- == 0)
            return false;
        if (read_quantifier(reader) != MAYBE_NEVER)
            group[-1].this_branch &= group->any_branch || group->this_branch;
        return true;
    case '[':
        if (!skip_class(reader))
            return false;
        break;
    case '\\':
        if (!is_among(reader->at[1], "bBdDsSwWhHAzZ"))
            return false;
        reader->at += 2;
        break;
    default:
        reader->at++;
    }
    read_quantifier(reader);
    return true;
}

bool pattern_may_match(const char *source, bool ignores_case, literal_test *may_have, void *user)
{
    struct reader reader = {source, ignores_case || strstr(source, "(?i"), may_have, user,
                            .groups = {{.this_branch = true}}};
    bool is_understood = true;
    while (is_understood && *reader.at) {
        bool is_escaped = *reader.at == '\\' && ispunct((unsigned char)reader.at[1]);
        reader.at += is_escaped;
        if (is_escaped || !is_among(*reader.at, "\\.^$|()["))
            read_character(&reader);
        else
            is_understood = read_special(&reader);
    }
    if (is_understood)
        end_literal(&reader);
    buf_free(&reader.literal);
    return !is_understood || reader.groups[0].any_branch || reader.groups[0].this_branch;
}
