#include "replay/analysis/error_words.h"

#include <stdlib.h>

#include "replay/pattern.h"

static const char signs[] =
    "^E {3}\\S|\\*\\*\\* .*(?:Error \\d|Stop\\.)|\"(?:level|severity)\": ?\"(?i:error|fatal)\"|"
    "level=(?:error|fatal)|(?<![-\\w/.=])(?:"
    "(?i:error|fatal|panic)(?:\\[\\w+\\]| [A-Z]+\\d+)?(?::(?!:)|\\]|!)|"
    "(?:ERROR|FATAL|CRITICAL|FAIL|FAILED|FAILURE)(?![-\\w/=]|\\.\\w)|ERR!|"
    "(?:[a-z_][\\w$]*\\.)*[A-Z]\\w*(?:Error|Exception)(?::(?!:)|$)|Exception in thread|"
    "Traceback \\(most|panicked at|Segmentation fault|core dumped|undefined reference|"
    "command not found|No such file or directory|Permission denied|Connection refused|"
    "No space left|(?i:out of memory)|E(?:CONNREFUSED|CONNRESET|TIMEDOUT|ADDRINUSE|NOENT|ACCES)\\b|"
    "[1-9]\\d* (?:tests? )?(?:failed|errors?)\\b|(?i:(?:build|job|tests?|command) failed)|"
    "Failed to )";

static const char excuses[] = "\\bPASSED\\b|(?i:\\bwarning(?:\\[\\w+\\])?:|\\.\\.\\. ok$|"
                              "^[#\\s]*(?:error|fail(?:ed|ure)?)\\s*:?\\s+(?:0|none)$)";

/* Every error word contains one of these, in some case. Each is compared as one 32-bit word. */
static const char stems[][5] = {"e   ", "*** ", "rror", "atal", "anic", "tica", "fail", "err!",
                                "xcep", "back", "faul", "dump", "ndef", "foun", "such", "deni",
                                "fuse", "left", "emor", "econ", "edou", "nuse", "noen", "eacc"};

enum { STEM_SLOTS = 1 << 12, LOWER_CASE = 0x20202020 };

struct error_words {
    struct pattern *signs, *excuses;
    uint32_t stems[STEM_SLOTS]; /* no two share a slot */
};

static uint32_t stem_at(const char *text)
{
    uint32_t word;
    memcpy(&word, text, sizeof word);
    return word | LOWER_CASE;
}

static size_t slot_of(uint32_t stem)
{
    return stem * 0x9e3779b1U / (UINT32_MAX / STEM_SLOTS + 1);
}

bool error_words_may_match(const struct error_words *words, const char *text, size_t length)
{
    for (size_t at = 0; at + sizeof(uint32_t) <= length; at++)
        if (words->stems[slot_of(stem_at(text + at))] == stem_at(text + at))
            return true;
    return false;
}

struct error_words *error_words_new(void)
{
    struct error ignored;
    struct error_words *words = mem_alloc(1, sizeof *words);
    words->signs = mem_checked(pattern_new(signs, PATTERN_ASCII, &ignored));
    words->excuses = mem_checked(pattern_new(excuses, PATTERN_ASCII, &ignored));
    for (size_t i = 0; i < COUNT_OF(stems); i++)
        words->stems[slot_of(stem_at(stems[i]))] = stem_at(stems[i]);
    return words;
}

void error_words_free(struct error_words *words)
{
    if (!words)
        return;
    pattern_free(words->signs);
    pattern_free(words->excuses);
    free(words);
}

bool error_words_match(struct error_words *words, const struct buf *line)
{
    return error_words_may_match(words, line->data, line->length) &&
           pattern_find(words->signs, line->data, line->length, 0, NULL) &&
           !pattern_find(words->excuses, line->data, line->length, 0, NULL);
}
