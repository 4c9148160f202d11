#include "replay/redact/matcher.h"

#include <stdlib.h>

#include "replay/redact/keywords.h"

struct patterns {
    struct pattern **items;
    size_t count;
};

struct matcher {
    struct keywords *keywords;           /* NULL without the built-in kinds */
    struct pattern *built_in[MAX_KINDS]; /* each compiled when its keyword first shows */
    struct patterns own, spared;
    uint64_t candidates; /* the kinds that had a keyword in the last text */
    struct match *matches;
    size_t match_count, match_capacity;
};

static bool compile(struct patterns *patterns, const struct words *sources, struct error *err)
{
    patterns->items = mem_alloc(sources->count, sizeof(struct pattern *));
    for (; patterns->count < sources->count; patterns->count++)
        if (!(patterns->items[patterns->count] =
                  pattern_new(sources->items[patterns->count], 0, err)))
            return false;
    return true;
}

static void free_patterns(struct patterns *patterns)
{
    for (size_t i = 0; i < patterns->count; i++)
        pattern_free(patterns->items[i]);
    free(patterns->items);
}

struct matcher *matcher_new(const struct redact_options *options, struct error *err)
{
    struct matcher *matcher = mem_alloc(1, sizeof *matcher);
    matcher->keywords = options->secrets ? keywords_new() : NULL;
    if (compile(&matcher->own, &options->patterns, err) &&
        compile(&matcher->spared, &options->spared, err))
        return matcher;
    matcher_free(matcher);
    return NULL;
}

void matcher_free(struct matcher *matcher)
{
    if (!matcher)
        return;
    keywords_free(matcher->keywords);
    for (size_t kind = 0; kind < kind_count; kind++)
        pattern_free(matcher->built_in[kind]);
    free_patterns(&matcher->own);
    free_patterns(&matcher->spared);
    free(matcher->matches);
    free(matcher);
}

static bool overlap(struct span a, struct span b)
{
    return a.start < b.end && b.start < a.end;
}

bool matcher_spares(struct matcher *matcher, const struct buf *text, struct span span)
{
    for (size_t i = 0; i < matcher->spared.count; i++)
        for (struct span spared = {0};
             pattern_next(matcher->spared.items[i], text->data, text->length, &spared) &&
             spared.start < span.end;)
            if (overlap(spared, span))
                return true;
    return false;
}

static void add_matches(struct matcher *matcher, struct pattern *pattern, unsigned kind,
                        const struct buf *text)
{
    for (struct span span = {0}; pattern_next(pattern, text->data, text->length, &span);) {
        bool is_refined = kind < kind_count && secret_kinds[kind].refine;
        if ((is_refined && !secret_kinds[kind].refine(text->data, text->length, &span)) ||
            matcher_spares(matcher, text, span))
            continue;
        matcher->matches = mem_grow(matcher->matches, &matcher->match_capacity,
                                    matcher->match_count + 1, sizeof *matcher->matches);
        matcher->matches[matcher->match_count++] = (struct match){span, kind};
    }
}

static void add_matches_of_kind(struct matcher *matcher, unsigned kind, const struct buf *text)
{
    struct error ignored;
    if (kind >= kind_count)
        return;
    if (!matcher->built_in[kind])
        matcher->built_in[kind] =
            mem_checked(pattern_new(secret_kinds[kind].regex, PATTERN_ASCII, &ignored));
    add_matches(matcher, matcher->built_in[kind], kind, text);
}

size_t matcher_find(struct matcher *matcher, const struct buf *text, const struct match **matches)
{
    matcher->match_count = 0;
    matcher->candidates =
        matcher->keywords ? keywords_find(matcher->keywords, text->data, text->length) : 0;
    for (unsigned first = 0; first < kind_count; first += KIND_BITS)
        for (uint64_t bits = matcher->candidates; bits; bits &= bits - 1)
            add_matches_of_kind(matcher, first + __builtin_ctzll(bits), text);
    for (size_t i = 0; i < matcher->own.count; i++)
        add_matches(matcher, matcher->own.items[i], KIND_OWN, text);
    *matches = matcher->matches;
    return matcher->match_count;
}

enum ending matcher_judge_end(struct matcher *matcher, const struct buf *text)
{
    if (kind_may_match_late(text->data))
        return MAY_RUN_ON;
    const struct match *matches;
    size_t count = matcher_find(matcher, text, &matches);
    for (size_t i = 0; i < count; i++)
        if (matches[i].span.end == text->length)
            return MAY_RUN_ON;
    return count > 0 ? HAS_MATCHES : HAS_NO_MATCH;
}

bool matcher_sees_keyword(const struct matcher *matcher, const struct buf *text)
{
    return matcher->keywords && keywords_find(matcher->keywords, text->data, text->length);
}

bool matcher_saw_keyword(const struct matcher *matcher)
{
    return matcher->candidates != 0;
}

bool matcher_has_own_patterns(const struct matcher *matcher)
{
    return matcher->own.count > 0;
}

bool matcher_check(const struct matcher *matcher, struct error *err)
{
    bool ok = true;
    for (size_t kind = 0; ok && kind < kind_count; kind++)
        ok = pattern_check(matcher->built_in[kind], err);
    for (size_t i = 0; ok && i < matcher->own.count; i++)
        ok = pattern_check(matcher->own.items[i], err);
    for (size_t i = 0; ok && i < matcher->spared.count; i++)
        ok = pattern_check(matcher->spared.items[i], err);
    return ok;
}
