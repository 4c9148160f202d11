/* Times, sizes and JSON strings. */
#include "tests/unit/unit.h"

#include "formats/base/units.h"
#include "formats/json/json_string.h"

static void times_read_in_every_form(void **unused)
{
    (void)unused;
    static const struct {
        const char *text;
        micros time;
    } cases[] = {{"12.5", 12500000},      {"300ms", 300000},  {"90s", 90000000},
                 {"1m30s", 90000000},     {"1:30", 90000000}, {"0.000001", 1},
                 {"1:02:03", 3723000000}, {".5", 500000}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        micros time = -1;
        assert_true(parse_time(cases[i].text, &time));
        assert_int_equal(time, cases[i].time);
        assert_true(parse_time(format_time(time).text, &time));
        assert_int_equal(time, cases[i].time);
    }
}

static void other_words_are_not_times(void **unused)
{
    (void)unused;
    static const char *const words[] = {"",     "-1", "nan",  "1e3", "0x10",
                                        "1:60", "1:", "1..2", "5x",  "1:2:3:4"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        assert_false(parse_time(words[i], &(micros){0}));
}

static void sizes_are_decimal(void **unused)
{
    (void)unused;
    int64_t bytes = 0;
    assert_true(parse_bytes("700KB", &bytes));
    assert_int_equal(bytes, 700000);
    assert_true(parse_bytes("1.5mb", &bytes));
    assert_int_equal(bytes, 1500000);
    assert_false(parse_bytes("5 parsecs", &bytes));
}

static void json_strings_keep_every_control_at_every_offset(void **unused)
{
    (void)unused;
    for (int byte = 0; byte < 0x80; byte++) {
        for (size_t at = 0; at < 20; at++) {
            char text[] = "twenty letters of it, then é";
            text[at] = (char)byte;
            struct buf quoted = {0};
            struct buf back = {0};
            json_string_write(&quoted, text, sizeof text - 1);
            for (size_t i = 0; i < quoted.length; i++)
                assert_true((unsigned char)quoted.data[i] >= ' ' && quoted.data[i] != 0x7f);
            assert_non_null(json_string_read(quoted.data, quoted.data + quoted.length, &back));
            assert_int_equal(back.length, sizeof text - 1);
            assert_memory_equal(back.data, text, back.length);
            buf_free(&quoted);
            buf_free(&back);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_read_in_every_form),
        cmocka_unit_test(other_words_are_not_times),
        cmocka_unit_test(sizes_are_decimal),
        cmocka_unit_test(json_strings_keep_every_control_at_every_offset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
