#include "replay/query/volatile.h"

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
    /* Shares, counters of steps, and the rules that pad a heading. */
    "[\\[(] *\\d+ ?(?:/|of) ?\\d+ *[\\])]|[=_*-]{3,}|"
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
    /* Durations, rates and shares. */
    "(?:" NUMBER " ?" TIME_UNIT " ?)+(?![\\w/])|" NUMBER "(?:user|system|elapsed)|"
    "(?i:real|user|sys|elapsed|took|duration|time)[ \\t:=]+\\d+\\.\\d+(?![\\w ]*[a-z])|" NUMBER
    " ?(?:[kKMG]?i?(?:B|it|ops|req)/s(?:ec)?|s/it|%))|"
    "(?<=\\w\\[)\\d+(?=\\]:)(?<!\\[\\d)|(?<===)\\d+(?===)|(?<=\\]:)\\d{4,5}\\b";

struct steadier {
    struct pattern *pattern;
    struct buf text;
};

struct steadier *steadier_new(void)
{
    struct error ignored;
    struct steadier *steadier = mem_alloc(1, sizeof *steadier);
    steadier->pattern = mem_checked(pattern_new(varying, PATTERN_ASCII, &ignored));
    return steadier;
}

void steadier_free(struct steadier *steadier)
{
    pattern_free(steadier->pattern);
    buf_free(&steadier->text);
    free(steadier);
}

static void add_without_spaces(struct buf *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (text[i] != ' ')
            buf_add_char(out, text[i]);
}

static int compare_bytes(const void *a, const void *b)
{
    return *(const char *)a - *(const char *)b;
}

/* A test runner's row of dots has its tests in the order in which its workers ended them. */
static void sort_if_dots(struct buf *text)
{
    const char *rest = buf_string(text) + strspn(text->data, ".sxXFE");
    if (*rest == '[')
        qsort(text->data, rest - text->data, 1, compare_bytes);
}

struct steady_line steadier_read(struct steadier *steadier, const char *text, size_t length)
{
    struct buf *steady = &steadier->text;
    bool is_progress = false;
    size_t done = 0;
    steady->length = 0;
    for (struct span match = {0}; pattern_next(steadier->pattern, text, length, &match);) {
        add_without_spaces(steady, text + done, match.start - done);
        buf_add_char(steady, '\t');
        done = match.end;
        is_progress |= text[done - 1] == '%' || (done > 1 && text[done - 2] == '/');
    }
    add_without_spaces(steady, text + done, length - done);
    buf_string(steady);
    sort_if_dots(steady);
    return (struct steady_line){mem_hash(steady->data, steady->length), is_progress};
}
