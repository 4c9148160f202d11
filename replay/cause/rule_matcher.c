#include "replay/cause/rule_matcher.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "formats/base/text.h"
#include "replay/pattern.h"

/* A literal is looked up by its first four bytes, as one word without its case. */
enum { KEY_BYTES = 4, SLOTS = 1 << 14, LOWER_CASE = 0x20202020 };

struct literal {
    char text[32];
    size_t length;
    size_t rule;
    uint16_t next; /* in the same slot, from 1 */
};

struct rule_matcher {
    struct literal *literals;
    size_t literal_count, literal_capacity;
    uint16_t slots[SLOTS];
    bool has_error_literal[SLOTS];
    bool has_no_literal[MAX_RULES];
    struct pattern *patterns[MAX_RULES], *prefix, *foreign;
    const struct pattern *last;
    const char *last_text;
};

static size_t slot_of(const char *text)
{
    uint32_t word;
    memcpy(&word, text, sizeof word);
    return (word | LOWER_CASE) * 0x9e3779b1U / (UINT32_MAX / SLOTS + 1);
}

/* Past one character, class or group of a pattern. */
static const char *skip_atom(const char *at)
{
    for (int depth = 0;; at++) {
        if (*at == '\\')
            at++;
        else if (*at == '[')
            for (at++; *at != ']'; at++)
                at += *at == '\\';
        else
            depth += (*at == '(') - (*at == ')');
        if (depth == 0)
            return at + 1;
    }
}

/* The character that the atom stands for, if it is one of ASCII; else 0. */
static char plain_character(const char *atom)
{
    if (*atom == '\\')
        return (char)(isalnum((unsigned char)atom[1]) ? 0 : atom[1]);
    return (char)(is_among(*atom, ".^$([") || *atom & 0x80 ? 0 : *atom);
}

/* The longest text that each match of an alternative holds. Moves *at to the alternative's end. */
static struct literal longest_literal(const char **at)
{
    struct literal longest = {0};
    struct literal run = {0};
    while (**at && **at != '|') {
        char character = plain_character(*at);
        const char *after = skip_atom(*at);
        *at = *after == '{' ? strchr(after, '}') + 1 : after + strspn(after, "?*+");
        if (character && !is_among(*after, "?*{") && run.length < sizeof run.text)
            run.text[run.length++] = character;
        longest = run.length > longest.length ? run : longest;
        if (!character || *at > after)
            run.length = 0;
    }
    return longest;
}

static void add_literals(struct rule_matcher *matcher, size_t rule)
{
    for (const char *at = rules[rule].pattern; *at; at += *at == '|') {
        struct literal literal = longest_literal(&at);
        matcher->has_no_literal[rule] |= literal.length < KEY_BYTES;
        if (literal.length < KEY_BYTES)
            continue;
        uint16_t *slot = &matcher->slots[slot_of(literal.text)];
        matcher->has_error_literal[slot_of(literal.text)] |= rules[rule].weight >= ERROR_WEIGHT;
        literal.rule = rule;
        literal.next = *slot;
        matcher->literals = mem_grow(matcher->literals, &matcher->literal_capacity,
                                     matcher->literal_count + 1, sizeof literal);
        matcher->literals[matcher->literal_count++] = literal;
        *slot = (uint16_t)matcher->literal_count;
    }
}

struct rule_matcher *rule_matcher_new(void)
{
    struct rule_matcher *matcher = mem_alloc(1, sizeof *matcher);
    for (size_t rule = 0; rule < rule_count; rule++)
        add_literals(matcher, rule);
    return matcher;
}

void rule_matcher_free(struct rule_matcher *matcher)
{
    if (!matcher)
        return;
    for (size_t rule = 0; rule < MAX_RULES; rule++)
        pattern_free(matcher->patterns[rule]);
    pattern_free(matcher->prefix);
    pattern_free(matcher->foreign);
    free(matcher->literals);
    free(matcher);
}

static const struct literal *first_in(const struct rule_matcher *matcher, uint16_t number)
{
    return number ? &matcher->literals[number - 1] : NULL;
}

/* The last byte tells most near misses apart, without a call. */
static bool is_at(const struct literal *literal, struct slice text, size_t at)
{
    size_t last = literal->length - 1;
    return at + last < text.length &&
           !((text.at[at + last] ^ literal->text[last]) & ~('a' - 'A')) &&
           strncasecmp(text.at + at, literal->text, literal->length) == 0;
}

static bool has_error_literal_at(const struct rule_matcher *matcher, struct slice text, size_t at)
{
    for (const struct literal *literal = first_in(matcher, matcher->slots[slot_of(text.at + at)]);
         literal; literal = first_in(matcher, literal->next))
        if (is_at(literal, text, at) && rules[literal->rule].weight >= ERROR_WEIGHT)
            return true;
    return false;
}

bool rule_matcher_may_be_error(const struct rule_matcher *matcher, struct slice text)
{
#pragma GCC unroll 8
    for (size_t at = 0; at + KEY_BYTES <= text.length; at++)
        if (__builtin_expect(matcher->has_error_literal[slot_of(text.at + at)], false) &&
            has_error_literal_at(matcher, text, at))
            return true;
    return false;
}

static bool matches(struct pattern **pattern, const char *source, struct slice text,
                    struct span *match)
{
    struct error ignored;
    if (!*pattern)
        *pattern = mem_checked(
            pattern_new(source, PATTERN_ASCII | PATTERN_CAPTURES | PATTERN_SHARES_NAMES, &ignored));
    return pattern_find(*pattern, text.at, text.length, 0, match);
}

struct rule_match rule_matcher_find(struct rule_matcher *matcher, struct slice text)
{
    /* What a line is shows at its start, and some patterns are slow on a long one. */
    enum { LOOKED_AT = 400 };
    struct rule_match found = {0};
    struct span prefix = {0};
    if (text.length > LOOKED_AT)
        text.length = LOOKED_AT - text_unfinished(text.at, LOOKED_AT);
    if (matches(&matcher->prefix, line_prefix, text, &prefix))
        found.has_error_tag = pattern_named_group(matcher->prefix, "bad").start != SIZE_MAX;
    text = (struct slice){text.at + prefix.end, text.length - prefix.end};
    found.indent = (int)slice_span(text, NULL, " ");
    found.body = (int)prefix.end + found.indent;
    slice_skip_spaces(&text);
    bool may_match[MAX_RULES];
    memcpy(may_match, matcher->has_no_literal, sizeof may_match);
    for (size_t at = 0; at + KEY_BYTES <= text.length; at++)
        for (const struct literal *literal =
                 first_in(matcher, matcher->slots[slot_of(text.at + at)]);
             literal; literal = first_in(matcher, literal->next))
            may_match[literal->rule] |= is_at(literal, text, at);
    for (size_t rule = 0; !found.rule && rule < rule_count; rule++)
        if (may_match[rule] && matches(&matcher->patterns[rule], rules[rule].pattern, text, NULL))
            found.rule = &rules[rule];
    matcher->last = found.rule ? matcher->patterns[found.rule - rules] : NULL;
    matcher->last_text = text.at;
    return found;
}

struct slice rule_matcher_group(const struct rule_matcher *matcher, const char *name)
{
    struct span group =
        matcher->last ? pattern_named_group(matcher->last, name) : (struct span){SIZE_MAX, 0};
    return group.start == SIZE_MAX
               ? (struct slice){"", 0}
               : (struct slice){matcher->last_text + group.start, group.end - group.start};
}

bool rule_matcher_is_foreign(struct rule_matcher *matcher, struct slice text)
{
    return matches(&matcher->foreign, foreign_code, text, NULL);
}
