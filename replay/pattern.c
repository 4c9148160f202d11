#include "replay/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>

#include "formats/base/text.h"
#include "replay/term/line.h"

enum { JIT_STACK_START = 1 << 15, JIT_STACK_LIMIT = 1 << 22 };

struct pattern {
    char *source;
    pcre2_code *code;
    pcre2_match_data *data;
    pcre2_match_context *context; /* with a larger stack, once a search has needed one */
    pcre2_jit_stack *stack;
    bool is_machine_code;
    size_t groups_set; /* by the last search, with the whole match */
    int failure;
};

static bool make_machine_code(pcre2_code *code)
{
    size_t size = 0;
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    pcre2_pattern_info(code, PCRE2_INFO_JITSIZE, &size);
    return size > 0;
}

struct pattern *pattern_new(const char *source, unsigned options, struct error *err)
{
    int code;
    PCRE2_SIZE offset;
    uint32_t flags = PCRE2_UTF | PCRE2_MULTILINE | PCRE2_NEVER_BACKSLASH_C |
                     (options & PATTERN_IGNORES_CASE ? PCRE2_CASELESS : 0) |
                     (options & PATTERN_SHARES_NAMES ? PCRE2_DUPNAMES : 0) |
                     (options & PATTERN_ASCII ? 0 : PCRE2_UCP);
    pcre2_code *compiled =
        pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED, flags, &code, &offset, NULL);
    if (!compiled) {
        PCRE2_UCHAR why[128];
        pcre2_get_error_message(code, why, sizeof why);
        error_set(err, STATUS_ERROR, "invalid regular expression '%s': %s at offset %zu", source,
                  (char *)why, offset);
        return NULL;
    }
    struct pattern *pattern = mem_alloc(1, sizeof *pattern);
    *pattern = (struct pattern){
        .source = mem_string(source),
        .code = compiled,
        .is_machine_code = !(options & PATTERN_USED_ONCE) && make_machine_code(compiled),
        .data = mem_checked(options & PATTERN_CAPTURES
                                ? pcre2_match_data_create_from_pattern(compiled, NULL)
                                : pcre2_match_data_create(1, NULL)),
    };
    return pattern;
}

static int search(struct pattern *pattern, const char *text, size_t length, size_t from)
{
    return (pattern->is_machine_code ? pcre2_jit_match : pcre2_match)(
        pattern->code, (PCRE2_SPTR)text, length, from, PCRE2_NO_UTF_CHECK, pattern->data,
        pattern->context);
}

bool pattern_find(struct pattern *pattern, const char *text, size_t length, size_t from,
                  struct span *match)
{
    if (pattern->failure)
        return false;
    int result = search(pattern, text, length, from);
    if (result == PCRE2_ERROR_JIT_STACKLIMIT && !pattern->context) {
        pattern->context = mem_checked(pcre2_match_context_create(NULL));
        pattern->stack = pcre2_jit_stack_create(JIT_STACK_START, JIT_STACK_LIMIT, NULL);
        pcre2_jit_stack_assign(pattern->context, NULL, pattern->stack);
        result = search(pattern, text, length, from);
    }
    if (result < PCRE2_ERROR_NOMATCH)
        pattern->failure = result;
    pattern->groups_set = MAX(result, 0);
    if (result >= 0 && match) {
        const PCRE2_SIZE *offsets = pcre2_get_ovector_pointer(pattern->data);
        *match = (struct span){offsets[0], offsets[1]};
    }
    return result >= 0;
}

bool pattern_find_in_line(struct pattern *pattern, struct line *line, size_t from,
                          struct span *match)
{
    struct buf *text = &line->text;
    if (pattern_find(pattern, text->data, text->length, from, match))
        return true;
    if (!line_ends_in_space(line))
        return false;
    text->data[text->length] = ' ';
    bool found = pattern_find(pattern, text->data, text->length + 1, from, match);
    text->data[text->length] = '\0';
    if (found && match)
        *match = (struct span){MIN(match->start, text->length), MIN(match->end, text->length)};
    return found;
}

bool pattern_next(struct pattern *pattern, const char *text, size_t length, struct span *match)
{
    for (size_t from = match->end; from < length;) {
        if (!pattern_find(pattern, text, length, from, match))
            return false;
        if (match->end > MAX(match->start, from))
            return true;
        for (from = match->end + 1; from < length && is_continuation_byte(text[from]);)
            from++;
    }
    return false;
}

/* Of the groups with that name, the first that is set. */
struct span pattern_named_group(const struct pattern *pattern, const char *name)
{
    PCRE2_SPTR entry;
    PCRE2_SPTR last;
    struct span span = {SIZE_MAX, SIZE_MAX};
    int size = pcre2_substring_nametable_scan(pattern->code, (PCRE2_SPTR)name, &entry, &last);
    for (; size > 0 && entry <= last && span.start == SIZE_MAX; entry += size)
        span = pattern_group(pattern, entry[0] << 8 | entry[1]);
    return span;
}

size_t pattern_group_count(const struct pattern *pattern)
{
    return pcre2_get_ovector_count(pattern->data) - 1;
}

struct span pattern_group(const struct pattern *pattern, size_t group)
{
    const PCRE2_SIZE *offsets = pcre2_get_ovector_pointer(pattern->data);
    return group < pattern->groups_set ? (struct span){offsets[2 * group], offsets[2 * group + 1]}
                                       : (struct span){SIZE_MAX, SIZE_MAX};
}

bool pattern_check(const struct pattern *pattern, struct error *err)
{
    if (!pattern || !pattern->failure)
        return true;
    PCRE2_UCHAR why[128];
    pcre2_get_error_message(pattern->failure, why, sizeof why);
    return fail(err, "the regular expression '%s' is too costly: %s", pattern->source, (char *)why);
}

void pattern_free(struct pattern *pattern)
{
    if (!pattern)
        return;
    pcre2_code_free(pattern->code);
    pcre2_match_data_free(pattern->data);
    pcre2_match_context_free(pattern->context);
    pcre2_jit_stack_free(pattern->stack);
    free(pattern->source);
    free(pattern);
}
