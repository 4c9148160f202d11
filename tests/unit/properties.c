/* Seeded properties of the emulator, on random mixes of text and sequences. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#undef fail /* the project has one of that name */

#include "formats/json/json_string.h"
#include "replay/term/dump.h"
#include "replay/view/screen_view.h"
#include "tests/screen_checks.h"

enum { ROUNDS = 1500, PIECES = 50 };

static const struct size size = {12, 5};

/* '%' stands for a small number. */
/* clang-format off */
static const char *const pieces[] = {
    "a", "word ", "a longer run of text", " ", "é", "漢", "字字", "👍", "🏽", "❤", "\xef\xb8\x8f", "🇯", "🇵",
    "\xe2\x80\x8d", "\xcc\x81", "\xff", "\xe2\x94", "\r", "\n", "\r\n", "\b", "\t", "\016", "\017", "\033(0",
    "\033(B", "\0337", "\0338", "\033M", "\033E", "\033H", "\033[g", "\033[%;%H", "\033[%A", "\033[%B",
    "\033[%C", "\033[%D", "\033[%G", "\033[%Z", "\033[%J", "\033[%K", "\033[%L", "\033[%M", "\033[%P",
    "\033[%@", "\033#8", "\033[?5h", "\033[?69h", "\033[?69l", "\033[%;%s",
    "\033[%X", "\033[%S", "\033[%T", "\033[%b", "\033[%;%r", "\033[m", "\033[1;3%m", "\033[4%m", "\033[7;53m",
    "\033[4:%;58:5:%m", "\033[38;2;%;%;%m", "\033[4h", "\033[4l", "\033[?6h", "\033[?6l", "\033[?7l",
    "\033[?7h", "\033[?25l", "\033[?1049h", "\033[?1049l", "\033[% q", "\033]2;title %\a",
    "\033]4;%;#102030\033\\", "\033Pq#%\033\\", "\033[6n", "\033[!p"};
/* clang-format on */

static unsigned pick(uint64_t *state, size_t choices)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)((*state >> 33) % choices);
}

static struct buf random_output(uint64_t *state, int count)
{
    struct buf output = {0};
    while (count-- > 0)
        for (const char *c = pieces[pick(state, COUNT_OF(pieces))]; *c; c++)
            buf_add_char(&output, (char)(*c == '%' ? '0' + (int)pick(state, 7) : *c));
    buf_add_string(&output, "\033[1m");
    return output;
}

static struct term *play(const struct buf *output)
{
    struct term *term = term_new(size);
    term_write(term, 0, output->data, output->length);
    return term;
}

static void expect(bool property, const struct buf *output)
{
    struct buf quoted = {0};
    json_string_write(&quoted, output->data, output->length);
    if (!property)
        print_error("after %s\n", buf_string(&quoted));
    buf_free(&quoted);
    assert_true(property);
}

/* The outputs grow from round to round, so the first failure is a short one. */
static void check(bool (*property)(struct term *term, const struct buf *output, uint64_t *state))
{
    uint64_t state = 1;
    for (int round = 0; round < ROUNDS; round++) {
        struct buf output = random_output(&state, 1 + round * PIECES / ROUNDS);
        struct term *term = play(&output);
        expect(screen_is_sound(term_screen(term)) && property(term, &output, &state), &output);
        term_free(term);
        buf_free(&output);
    }
}

static bool is_same_when_split(struct term *term, const struct buf *output, uint64_t *state)
{
    struct term *split = term_new(size);
    for (size_t at = 0, length; at < output->length; at += length) {
        length = 1 + pick(state, LESSER(output->length - at, 5));
        term_write(split, 0, output->data + at, length);
    }
    bool same = screens_look_alike(term_screen(term), term_screen(split));
    term_free(split);
    return same;
}

static bool is_same_from_ansi_view(struct term *term, const struct buf *output, uint64_t *state)
{
    (void)output, (void)state;
    struct buf ansi = {0};
    screen_view_write(&(struct screen_view){.format = VIEW_ANSI}, term_screen(term), &ansi);
    struct term *copy = term_new(size);
    term_imply_returns(copy);
    term_write(copy, 0, ansi.data, ansi.length - (ansi.length > 0));
    bool same = grids_look_alike(term_screen(term)->grid, term_screen(copy)->grid);
    term_free(copy);
    buf_free(&ansi);
    return same;
}

static bool is_same_from_echo(struct term *term, const struct buf *output, uint64_t *state)
{
    (void)state;
    struct buf echo = {0};
    struct term *source = term_new(size);
    term_echo_to(source, &echo, (struct audience){0});
    term_write(source, 0, output->data, output->length);
    struct term *copy = play(&echo);
    bool same = screens_look_alike(term_screen(term), term_screen(copy));
    term_free(source);
    term_free(copy);
    buf_free(&echo);
    return same;
}

static bool goes_on_alike_from_state(struct term *term, const struct buf *output, uint64_t *state)
{
    struct buf dump = {0};
    struct buf earlier = random_output(state, 10);
    struct buf later = random_output(state, 10);
    struct term *copy = play(&earlier);
    term_write_state(term, (struct audience){0}, &dump);
    term_write(copy, 0, dump.data, dump.length);
    bool same = screens_look_alike(term_screen(term), term_screen(copy));
    term_write(term, 0, later.data, later.length);
    term_write(copy, 0, later.data, later.length);
    dump.length = 0;
    buf_add(&dump, output->data, output->length);
    buf_printf(&dump, " and then %.*s", (int)later.length, later.data);
    expect(!same || screens_look_alike(term_screen(term), term_screen(copy)), &dump);
    term_free(copy);
    buf_free(&dump);
    buf_free(&earlier);
    buf_free(&later);
    return same;
}

static bool stays_sound_when_resized(struct term *term, const struct buf *output, uint64_t *state)
{
    bool sound = true;
    for (int i = 0; i < 4; i++) {
        term_resize(term, (struct size){1 + (int)pick(state, 20), 1 + (int)pick(state, 8)});
        sound &= screen_is_sound(term_screen(term));
        term_write(term, 0, output->data, output->length);
        sound &= screen_is_sound(term_screen(term));
    }
    return sound;
}

#define PROPERTY(name)                                                                             \
    static void screen_##name(void **unused)                                                       \
    {                                                                                              \
        (void)unused;                                                                              \
        check(name);                                                                               \
    }

PROPERTY(is_same_when_split)
PROPERTY(is_same_from_ansi_view)
PROPERTY(is_same_from_echo)
PROPERTY(goes_on_alike_from_state)
PROPERTY(stays_sound_when_resized)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(screen_is_same_when_split),
        cmocka_unit_test(screen_is_same_from_ansi_view),
        cmocka_unit_test(screen_is_same_from_echo),
        cmocka_unit_test(screen_goes_on_alike_from_state),
        cmocka_unit_test(screen_stays_sound_when_resized),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
