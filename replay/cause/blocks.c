#include "replay/cause/blocks.h"

#include <stdlib.h>

#include "formats/base/text.h"

enum { MAX_BLOCK_LINES = 400, STRONG_MESSAGE = 5 };

static bool is_title(const struct output_line *line)
{
    return role_of(line) == ROLE_TITLE || role_of(line) == ROLE_SECTION;
}

static bool is_message(const struct output_line *line)
{
    return role_of(line) == ROLE_MESSAGE && weight_of(line) >= STRONG_MESSAGE;
}

static bool is_attached(const struct output_line *line)
{
    enum role role = role_of(line);
    return role == ROLE_DETAIL || role == ROLE_QUOTE || role == ROLE_FRAME || role == ROLE_CHAIN;
}

static bool is_apart(const struct output_line *line)
{
    return line->is_after_gap || line->command != line[-1].command;
}

/* clang and tsc quote source with nothing before it, and only the next line tells. */
static bool is_underlined(const struct output_line *line, const struct output_line *end)
{
    return line + 1 < end && role_of(line + 1) == ROLE_QUOTE && is_among(*body_of(line + 1), "^~");
}

/* A message of several lines, between its first and its stack. */
static bool leads_to_frame(const struct output_line *line, const struct output_line *end)
{
    enum { MAX_BETWEEN = 3 };
    for (const struct output_line *next = line; next < end && next <= line + MAX_BETWEEN; next++) {
        if (next->is_after_blank || weight_of(next) > 0 || role_of(next) == ROLE_WARNING ||
            role_of(next) == ROLE_ROUTINE)
            return false;
        if (role_of(next) == ROLE_FRAME)
            return true;
    }
    return false;
}

static bool is_change(const struct output_line *line, const struct output_line *start)
{
    return line->match.indent == start->match.indent && is_among(*body_of(line), "-+@\\");
}

static bool starts_diff(const struct output_line *line)
{
    const char *text = body_of(line);
    return text_starts_with(text, "diff --git ") || text_starts_with(text, "Diff in ") ||
           (text_starts_with(text, "--- ") && text_starts_with(body_of(line + 1), "+++ "));
}

/* A diff quotes text, which may look like an error. After its last change, that may be one. */
static bool continues_diff(const struct output_line *start, const struct output_line *line,
                           const struct output_line *end)
{
    enum { MAX_CONTEXT = 6 };
    if (!starts_diff(start))
        return false;
    if (line->match.indent <= start->match.indent)
        return is_change(line, start) || (line == start + 1 && strstr(line->text, " mode "));
    for (const struct output_line *next = line; next < end && next <= line + MAX_CONTEXT; next++)
        if (is_change(next, start))
            return true;
    return !is_message(line);
}

/* What has been seen of a block so far. */
struct progress {
    const struct output_line *start;
    bool awaits_message;
};

static bool continues_section(const struct progress *progress, const struct output_line *line)
{
    switch (role_of(line)) {
    case ROLE_SECTION:
        return false;
    case ROLE_TITLE:
        return line->match.rule->kind != KIND_TEST;
    case ROLE_ROUTINE:
    case ROLE_SUCCESS:
    case ROLE_WRAPPER:
    case ROLE_LISTING:
        return line->match.indent > progress->start->match.indent;
    default:
        return true;
    }
}

static bool continues(const struct progress *progress, const struct output_line *line,
                      const struct output_line *end)
{
    const struct output_line *start = progress->start;
    enum role role = role_of(line);
    if (is_apart(line) || line - start > MAX_BLOCK_LINES || role_of(start) == ROLE_ROUTINE)
        return false;
    if (role_of(start) == ROLE_SECTION)
        return continues_section(progress, line);
    if (continues_diff(start, line, end))
        return true;
    if (role_of(line - 1) == ROLE_CHAIN &&
        !*(body_of(line - 1) + strcspn(body_of(line - 1), ":") + 1))
        return true;
    if (is_title(line) || role == ROLE_WRAPPER || role == ROLE_LISTING)
        return is_title(start) && line->match.indent > start->match.indent;
    if (is_title(start) && text_ends_with(line[-1].text, ":") && is_message(line - 1))
        return true;
    if (progress->awaits_message && role != ROLE_ROUTINE && !line->is_after_blank)
        return true;
    /* A weak line must not swallow a strong one that happens to be indented. */
    if (is_message(line) && !is_title(start))
        return is_message(start) && line->match.indent > start->match.indent &&
               !line->is_after_blank;
    if (line->match.indent > start->match.indent)
        return weight_of(start) > 0 || role_of(start) != ROLE_MESSAGE || start->is_red ||
               start->match.has_error_tag;
    if (start->match.has_error_tag && line->match.has_error_tag)
        return true;
    if (is_message(start) && leads_to_frame(line, end))
        return true;
    return weight_of(start) != 0 &&
           (is_attached(line) || (is_underlined(line, end) && role == ROLE_MESSAGE));
}

/* Of equals the first, but in a chain of tracebacks the last, as that one ended the program. */
static struct output_line *find_headline(const struct block *block)
{
    struct output_line *best = NULL;
    for (struct output_line *line = block->title + 1; line < block->end; line++) {
        if (role_of(line) == ROLE_CHAIN && weight_of(line) < 0)
            best = NULL;
        if (role_of(line) == ROLE_TITLE && line + 1 < block->end &&
            line->match.rule->kind == KIND_CRASH)
            return line + 1;
        if (role_of(line) == ROLE_MESSAGE &&
            (!best || (weight_of(line) > weight_of(best) && weight_of(best) < SURE_WEIGHT)))
            best = line;
    }
    enum cause_kind kind = block->title->match.rule->kind;
    if (kind == KIND_CRASH || kind == KIND_COMPILE)
        return block->title +
               (block->title + 1 < block->end && text_ends_with(block->title->text, ":"));
    return best && (weight_of(best) > 0 || kind != KIND_TEST) ? best : block->title;
}

/* A traceback's message is the first line that is not indented under it. */
static void follow(struct progress *progress, struct block *block, struct output_line *line)
{
    if (role_of(line) == ROLE_TITLE && line->match.rule->kind != KIND_TEST) {
        progress->awaits_message = true;
    } else if (progress->awaits_message && line->match.indent <= progress->start->match.indent &&
               !is_attached(line)) {
        progress->awaits_message = false;
        block->headline = line;
    }
}

static struct output_line *skip_intros(struct output_line *line, const struct output_line *end)
{
    while (line + 1 < end && !is_apart(line + 1) && role_of(line) == ROLE_INTRO)
        line++;
    return line;
}

/*
 * node prints "FILE:LINE", the source and a caret before its message; go test -v, the messages
 * before the title.
 */
static struct output_line *find_start(struct output_line *from, const struct output_line *end)
{
    enum { MAX_BEFORE = 40 };
    if (role_of(from) == ROLE_FRAME && from + 3 < end && is_underlined(from + 1, end) &&
        is_message(from + 3))
        return from + 3;
    struct output_line *line = from;
    while (line + 1 < end && line - from < MAX_BEFORE && line->match.indent > 0 &&
           !is_apart(line + 1))
        line++;
    return text_starts_with(line->text, "--- FAIL: ") && role_of(from) == ROLE_MESSAGE
               ? line
               : skip_intros(from, end);
}

/* As in "Main.hs:4:1: error:" and YAML's "error: |-". */
static bool has_no_message(const struct output_line *line)
{
    return text_ends_with(line->text, "error:") || text_ends_with(line->text, ": |-");
}

struct block block_read(struct output_line *from, struct output_line *end)
{
    struct output_line *start = find_start(from, end);
    struct block block = {from, start + 1, .title = is_title(start) ? start : NULL};
    struct progress progress = {start, false};
    follow(&progress, &block, start);
    while (block.end < end && continues(&progress, block.end, end))
        follow(&progress, &block, block.end++);
    if (block.title && from < start && role_of(from) == ROLE_MESSAGE)
        block.headline = start - 1;
    if (block.title && (!block.headline || role_of(start) == ROLE_SECTION))
        block.headline = find_headline(&block);
    if (!block.title)
        block.headline = start;
    bool is_test = start->match.rule && start->match.rule->kind == KIND_TEST;
    const struct rule *rule = block.headline->match.rule;
    block.kind = !is_test && rule && rule->kind ? rule->kind
                 : start->match.rule            ? start->match.rule->kind
                                                : KIND_OTHER;
    block.weight = MAX(weight_of(start), weight_of(block.headline));
    block.score = MAX(start->score, block.headline->score);
    if (has_no_message(block.headline) && block.headline + 1 < block.end) {
        block.title = block.title ? block.title : block.headline;
        block.headline++;
    }
    return block;
}

static struct slice slice_of(const struct output_line *line)
{
    return (struct slice){line->text, strlen(line->text)};
}

/* Whether the line names a place; if so, it becomes the block's. */
static bool take_place(struct block *block, struct output_line *line, struct rule_matcher *matcher)
{
    rule_matcher_find(matcher, slice_of(line));
    struct slice file = rule_matcher_group(matcher, "file");
    struct slice number = rule_matcher_group(matcher, "line");
    if (file.length == 0 && number.length == 0)
        return false;
    block->place = line;
    block->file = file;
    block->line = number.length ? strtol(number.at, NULL, 10) : 0;
    return true;
}

/* Linters name the file once, above its problems. */
static void take_file_above(struct block *block, struct output_line *earliest)
{
    struct output_line *line = block->first;
    while (line > earliest && block->first - line < MAX_BLOCK_LINES && line->match.indent > 0)
        line--;
    if (!strchr(body_of(line), '.') || strchr(body_of(line), ' '))
        return;
    block->file = (struct slice){body_of(line), strlen(body_of(line))};
    block->place = line;
    block->first = line;
}

/* The innermost frame of the user's own. Python prints that one last, and others first. */
static void take_frame(struct block *block, struct rule_matcher *matcher)
{
    for (struct output_line *line = block->first; line < block->end; line++) {
        if (role_of(line) == ROLE_WARNING || rule_matcher_is_foreign(matcher, slice_of(line)) ||
            !take_place(block, line, matcher))
            continue;
        if (!slice_ends_with_any(block->file, ".py") || line > block->headline)
            return;
    }
}

void block_locate(struct block *block, struct output_line *earliest, struct rule_matcher *matcher)
{
    rule_matcher_find(matcher, slice_of(block->title ? block->title : block->headline));
    block->test = rule_matcher_group(matcher, "test");
    bool has_place = take_place(block, block->headline, matcher) ||
                     (block->title && take_place(block, block->title, matcher));
    /* An error inside a library's template is the fault of the line that uses it. */
    if (!has_place ||
        (block->kind == KIND_COMPILE && rule_matcher_is_foreign(matcher, block->file)))
        take_frame(block, matcher);
    if (block->line && block->file.length == 0)
        take_file_above(block, earliest);
}
