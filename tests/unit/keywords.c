/* The scan that decides which patterns run at all. */
#include "tests/unit/unit.h"

#include <ctype.h>

#include "formats/base/buf.h"
#include "replay/redact/keywords.h"

static void expect_found(const struct keywords *keywords, size_t kind, const char *keyword,
                         size_t length)
{
    for (size_t before = 0; before < 40; before++) {
        struct buf text = {0};
        buf_add_repeated(&text, '#', before);
        for (size_t i = 0; i < length; i++)
            buf_add_char(&text, (char)((before + i) % 3 ? keyword[i] : toupper(keyword[i])));
        buf_add_repeated(&text, '#', before % 5);
        assert_true(keywords_find(keywords, buf_string(&text), text.length) >> kind % KIND_BITS &
                    1);
        buf_free(&text);
    }
}

static void every_keyword_is_found_anywhere_in_any_case(void **unused)
{
    (void)unused;
    struct keywords *keywords = keywords_new();
    for (size_t kind = 0; kind < kind_count; kind++) {
        const char *keyword = secret_kinds[kind].keywords;
        for (size_t length; *keyword; keyword += length + (keyword[length] == '|')) {
            length = strcspn(keyword, "|");
            expect_found(keywords, kind, keyword, length);
        }
    }
    assert_int_equal(keywords_find(keywords, "nothing to see", strlen("nothing to see")), 0);
    keywords_free(keywords);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_keyword_is_found_anywhere_in_any_case)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
