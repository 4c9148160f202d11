/* The tokenizer, the grid and the watcher. A byte 0xff and two more are a resize. */
#include "replay/redact/redact.h"
#include "tests/fuzz/fuzz.h"
#include "tests/screen_checks.h"

static void check_resumes(struct term *term)
{
    struct buf state = {0};
    struct term *copy = term_new(term_size(term));
    term_write_state(term, &state);
    term_write(copy, 0, state.data, state.length);
    require(screen_is_sound(term_screen(copy)));
    term_free(copy);
    buf_free(&state);
}

static void feed(struct term *whole, struct term *bytewise, const uint8_t *data, size_t size)
{
    while (size > 0) {
        const uint8_t *resize = memchr(data, 0xff, size);
        size_t length = resize ? (size_t)(resize - data) : size;
        term_write(whole, 0, (const char *)data, length);
        for (size_t i = 0; i < length; i++)
            term_write(bytewise, 0, (const char *)data + i, 1);
        require(screen_is_sound(term_screen(whole)));
        if (size - length < 3)
            return;
        struct size next = {1 + resize[1] % 40, 1 + resize[2] % 12};
        term_resize(whole, next);
        term_resize(bytewise, next);
        data += length + 3;
        size -= length + 3;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error err;
    struct buf sink = {0};
    const char *patterns[] = {"k[a-z]{4,}", NULL};
    struct redactor *redactor =
        redactor_new(&(struct redact_options){.patterns = {patterns, 1, 0}}, &err);
    struct term *whole = term_new((struct size){20, 6});
    struct term *bytewise = term_new((struct size){20, 6});
    term_watch(whole, redactor_study, redactor);
    term_hooks(whole)->echo = term_hooks(whole)->replies = &sink;
    feed(whole, bytewise, data, size);
    require(screens_look_alike(term_screen(whole), term_screen(bytewise)));
    check_resumes(whole);
    term_finish(whole);
    term_free(whole);
    term_free(bytewise);
    redactor_free(redactor);
    buf_free(&sink);
    return 0;
}
