/* The tokenizer, the grid, snapshots and redaction. A byte 0xff and two more are a resize. */
#include "replay/analysis/commands.h"
#include "replay/redact/live_redaction.h"
#include "replay/term/dump.h"
#include "replay/term/snapshot.h"
#include "tests/fuzz/fuzz.h"
#include "tests/screen_checks.h"

static void check_resumes(struct term *term)
{
    struct buf state = {0};
    struct term *copy = term_new(term_size(term));
    term_write_state(term, (struct audience){0}, &state);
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
        struct buf saved = {0};
        term_save(bytewise, &saved);
        term_restore(bytewise, saved.data);
        buf_free(&saved);
        data += length + 3;
        size -= length + 3;
    }
}

static void take_mark(void *user, const struct term_event *event)
{
    commands_take(user, event->mark);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error err;
    struct buf sink = {0};
    const char *patterns[] = {"k[a-z]{4,}", NULL};
    struct term *whole = term_new((struct size){20, 6});
    struct term *bytewise = term_new((struct size){20, 6});
    struct live_redaction *redaction = live_redaction_new(whole);
    struct commands commands = {0};
    struct observer marks = {TERM_MARK, take_mark, &commands, NULL};
    term_observe(whole, &marks);
    if (size % 3 == 0) {
        term_read_as_log(whole, false);
        term_read_as_log(bytewise, false);
    }
    term_tee_to(whole, &sink, CAST_AUDIENCE);
    term_reply_to(whole, &sink);
    feed(whole, bytewise, data, size);
    require(screens_look_alike(term_screen(whole), term_screen(bytewise)));
    check_resumes(whole);
    size_t count;
    const struct redact_options options = {.patterns = {patterns, 1, 0}, .secrets = true};
    struct term *masked = live_redaction_copy(redaction, &options, &count, &err);
    require(masked && screen_is_sound(term_screen(masked)));
    term_free(masked);
    term_finish(whole);
    live_redaction_free(redaction);
    term_free(whole);
    term_free(bytewise);
    commands_free(&commands);
    buf_free(&sink);
    return 0;
}
