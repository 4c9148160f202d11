/* What a terminal tells those who observe it. */
#include <stdlib.h>

#include "tests/unit/unit.h"

#include "replay/term/term.h"

struct listener {
    struct observer observer;
    struct buf heard;
};

static void hear(void *user, const struct term_event *event)
{
    struct buf *heard = &((struct listener *)user)->heard;
    if (event->kind == TERM_TITLE)
        buf_printf(heard, "(%s)", event->title);
    if (event->kind == TERM_LINE)
        buf_printf(heard, "<%s>", line_event_line(event->line)->text.data);
    if (event->kind != TERM_STRING)
        return;
    if (event->string.first)
        buf_add_char(heard, event->string.introducer);
    buf_add(heard, event->string.text, event->string.length);
    if (event->string.last)
        buf_add_char(heard, event->string.cancelled ? '!' : '.');
}

static void join(struct listener *listener, struct term *term, unsigned kinds)
{
    *listener = (struct listener){{kinds, hear, listener, NULL}, {0}};
    term_observe(term, &listener->observer);
}

static void expect_heard(struct listener *listener, const char *text)
{
    assert_string_equal(buf_string(&listener->heard), text);
    buf_free(&listener->heard);
}

static void print(struct term *term, const char *text)
{
    term_write(term, 0, text, strlen(text));
}

static void each_hears_its_kinds_while_it_listens(void **unused)
{
    (void)unused;
    struct term *term = term_new((struct size){20, 1});
    struct listener lines;
    struct listener titles;
    struct listener both;
    join(&lines, term, TERM_LINE);
    join(&titles, term, TERM_TITLE);
    join(&both, term, TERM_LINE | TERM_TITLE);
    print(term, "\033]2;one\aab");
    term_unobserve(term, &lines.observer);
    print(term, "\033]2;two\ac");
    term_free(term);
    expect_heard(&lines, "<ab>");
    expect_heard(&titles, "(one)(two)");
    expect_heard(&both, "(one)<ab>(two)<abc>");
}

static void a_string_of_any_length_comes_whole(void **unused)
{
    (void)unused;
    static const size_t lengths[] = {0, 1, 8191, 8192, 8193, 16384, 3000000};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        struct term *term = term_new((struct size){20, 1});
        struct listener listener;
        struct buf body = {0};
        join(&listener, term, TERM_STRING);
        for (size_t at = 0; at < lengths[i]; at++)
            buf_add_char(&body, (char)('a' + at % 23));
        const char *text = buf_string(&body);
        char *output = format_string("\033_%s\033\\\033P%s\030", text, text);
        char *heard = format_string("_%s.P%s!", text, text);
        print(term, output);
        expect_heard(&listener, heard);
        assert_int_equal(term_char_count(term), 0);
        free(output);
        free(heard);
        buf_free(&body);
        term_free(term);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_hears_its_kinds_while_it_listens),
        cmocka_unit_test(a_string_of_any_length_comes_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
