/* The scan that decides which patterns run at all. */
#include "tests/unit/unit.h"

#include <ctype.h>

#include "formats/base/buf.h"
#include "replay/redact/keywords.h"

static void expect_found(const struct anchors *anchors, size_t kind, const char *anchor,
                         size_t length)
{
    for (size_t before = 0; before < 40; before++) {
        struct buf text = {0};
        buf_add_repeated(&text, '#', before);
        for (size_t i = 0; i < length; i++)
            buf_add_char(&text, (char)((before + i) % 3 ? anchor[i] : toupper(anchor[i])));
        buf_add_repeated(&text, '#', before % 5);
        assert_true(anchors_find(anchors, buf_string(&text), text.length) >> kind % KIND_BITS & 1);
        buf_free(&text);
    }
}

static void every_anchor_is_found_anywhere_in_any_case(void **unused)
{
    (void)unused;
    struct anchors *anchors = anchors_new();
    for (size_t kind = 0; kind < kind_count; kind++) {
        const char *anchor = secret_kinds[kind].anchors;
        for (size_t length; *anchor; anchor += length + (anchor[length] == '|')) {
            length = strcspn(anchor, "|");
            expect_found(anchors, kind, anchor, length);
        }
    }
    assert_int_equal(anchors_find(anchors, "nothing to see", strlen("nothing to see")), 0);
    anchors_free(anchors);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_anchor_is_found_anywhere_in_any_case)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
