#include "replay/query/line_normalizer.h"

#include <ctype.h>
#include <stdlib.h>

#include "formats/base/text.h"
#include "replay/pattern.h"

#define NUMBER "\\d+(?:[.,]\\d+)?"
#define MONTH "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}"
#define CLOCK "\\d\\d?:\\d\\d(?::\\d\\d)?(?:[.,]\\d+)?(?: ?[AP]M)?"
#define TIME_UNIT                                                                                  \
    "(?:(?:nano|micro|milli)?seconds?|minutes?|hours?|m?secs?|mins?|(?:[nmu]|\\x{b5}|\\x{3bc})?s|" \
    "[mh])"
#define HEX "[0-9a-fA-F]"

static const char varying[] =
    /* Temporary paths, but for a file's own name at their end. */
    "(?<![\\w.])/(?:(?:private/)?(?:var/)?tmp|(?:private/)?var/folders|dev/shm)/[^\\s'\":,;()/]*"
    "(?:/(?!(?!tmp|cc)[A-Za-z_-]+\\.[a-z]+(?![\\w/.-]))[^\\s'\":,;()/]*)*|"
    /* The rules that pad a heading. */
    "[=_*-]{3,}|"
    "(?<![[:alnum:]])(?:tmp[._-]?\\w{6,}|"
    /* Dates and times. */
    "\\d{4}[-/]\\d\\d[-/]\\d\\d(?:[T _]\\d\\d[-:]\\d\\d(?:[-:]\\d\\d)?(?:[-.,]\\d+)?"
    "(?:Z| "
    "?[-+]\\d\\d:?\\d\\d)?)?|\\d\\d?[/.]\\d\\d?[/"
    ".]\\d{4}|20\\d\\d[01]\\d[0-3]\\d(?:[-T_]?\\d{4,6}Z?)?\\b|"
    "(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? +)?"
    "(?:" MONTH " +\\d\\d?\\b|\\d\\d?[ /-]" MONTH ")(?:,?[ /-]\\d{4}:?)?|"
    "(?<![\\w.]:)" CLOCK "(?: [A-Z]{3,4} \\d{4})?(?!\\d)|(?<=\\d{4}:)" CLOCK
    "|1[5-9]\\d{8}(?:\\d{3})*(?:\\.\\d+)?\\b|"
    /* Addresses, identifiers and seeds. */
    "(?:\\d{1,3}(?:\\.\\d{1,3}){3}(?::\\d+)?|localhost:\\d+)\\b|0x" HEX "{6,}|" HEX "{8}(?:-" HEX
    "{4}){3}-" HEX "{12}|(?=[a-f]*\\d)(?=\\d*[a-f])[0-9a-f]{7,}\\b|"
    "(?i:p?pid|tid|process|thread|port|(?:random)?seed|worker)[ :=#-]{1,3}\\d+|gw\\d+|"
    /* Durations and rates. */
    "(?:" NUMBER " ?" TIME_UNIT " ?)+(?![\\w/])|" NUMBER "(?:user|system|elapsed)|"
    "(?i:real|user|sys|elapsed|took|duration|time)[ \\t:=]+\\d+\\.\\d+(?![\\w ]*[a-z])|" NUMBER
    " ?(?:[kKMG]?i?(?:B|it|ops|req)/s(?:ec)?|s/it))|"
    "(?<=\\w\\[)\\d+(?=\\]:)(?<!\\[\\d)|(?<===)\\d+(?===)|(?<=\\]:)\\d{4,5}\\b";

/* A percentage, or a count of steps in brackets. Its groups are the number and the total. */
static const char shares[] = "(?|(\\d+(?:[.,]\\d+)?) ?%|[\\[(] *(\\d+) ?(?:/|of) ?(\\d+) *[\\])])";

struct line_normalizer {
    struct pattern *pattern, *shares;
    struct buf text, without_shares;
};

struct line_normalizer *line_normalizer_new(void)
{
    struct error ignored;
    struct line_normalizer *normalizer = mem_alloc(1, sizeof *normalizer);
    normalizer->pattern = mem_checked(pattern_new(varying, PATTERN_ASCII, &ignored));
    normalizer->shares =
        mem_checked(pattern_new(shares, PATTERN_ASCII | PATTERN_CAPTURES, &ignored));
    return normalizer;
}

void line_normalizer_free(struct line_normalizer *normalizer)
{
    pattern_free(normalizer->pattern);
    pattern_free(normalizer->shares);
    buf_free(&normalizer->text);
    buf_free(&normalizer->without_shares);
    free(normalizer);
}

static void add_without_spaces(struct buf *out, const char *text, size_t length)
{
    char *end = buf_reserve(out, length);
    for (size_t i = 0; i < length; i++) {
        *end = text[i];
        end += text[i] != ' ';
    }
    out->length = end - out->data;
}

static int compare_bytes(const void *a, const void *b)
{
    return *(const char *)a - *(const char *)b;
}

/* A test runner's row of dots has its tests in the order in which its workers ended them. */
static void sort_if_dots(struct buf *text)
{
    const char *rest = buf_string(text);
    rest += strspn(rest, ".sxXFE");
    if (rest[strspn(rest, " ")] == '[')
        qsort(text->data, rest - text->data, 1, compare_bytes);
}

/* As build tools and test runners number their lines: `[ 42%] cc a.c`, `a.py PASSED [ 42%]`. */
static bool is_step_counter(const char *text, size_t length, struct span share)
{
    size_t first = strspn(text, " ");
    if (text[share.end - 1] != '%')
        return share.start == first || (text[share.start] == '[' && share.end == length);
    bool opens_line =
        text[first] == '[' && first + 1 + strspn(text + first + 1, " ") == share.start;
    return (opens_line || share.end + 1 == length) && text[share.end] == ']';
}

/* Reads the first share, and leaves all of them out of the second hash. */
static void read_shares(struct line_normalizer *normalizer, struct normalized_line *line)
{
    const char *text = normalizer->text.data;
    size_t length = normalizer->text.length;
    struct buf *rest = &normalizer->without_shares;
    size_t done = rest->length = 0;
    for (struct span match = {0}; pattern_next(normalizer->shares, text, length, &match);) {
        if (done == 0) {
            size_t total = pattern_group(normalizer->shares, 2).start;
            line->share = strtod(text + pattern_group(normalizer->shares, 1).start, NULL) /
                          (total == SIZE_MAX ? 100 : MAX(strtod(text + total, NULL), 1));
            line->counts_steps = is_step_counter(text, length, match);
        }
        add_without_spaces(rest, text + done, match.start - done);
        buf_add_char(rest, '\n');
        done = match.end;
    }
    if (done == 0)
        return;
    add_without_spaces(rest, text + done, length - done);
    line->hash_without_shares = mem_hash(rest->data, rest->length);
}

static uint64_t hash_without_spaces(struct buf *scratch, const char *text, size_t length)
{
    scratch->length = 0;
    add_without_spaces(scratch, text, length);
    return mem_hash(buf_string(scratch), scratch->length);
}

struct normalized_line line_normalizer_read(struct line_normalizer *normalizer, const char *text,
                                            size_t length)
{
    struct buf *steady = &normalizer->text;
    struct normalized_line line = {.share = -1};
    size_t done = 0;
    steady->length = 0;
    for (struct span match = {0}; pattern_next(normalizer->pattern, text, length, &match);) {
        buf_add(steady, text + done, match.start - done);
        buf_add_char(steady, '\t');
        done = match.end;
        line.has_rate |= done > 1 && text[done - 2] == '/';
    }
    buf_add(steady, text + done, length - done);
    sort_if_dots(steady);
    if (strpbrk(steady->data, "%[("))
        read_shares(normalizer, &line);
    line.hash = hash_without_spaces(&normalizer->without_shares, steady->data, steady->length);
    line.exact_hash = hash_without_spaces(&normalizer->without_shares, text, length);
    return line;
}
