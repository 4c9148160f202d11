/* Seeded properties of the emulator, on random mixes of text and sequences. */
#include "tests/unit/unit.h"

#include "formats/json/json_string.h"
#include "replay/query/screen_view.h"
#include "replay/term/dump.h"
#include "replay/term/snapshot.h"
#include "tests/random_output.h"
#include "tests/screen_checks.h"

enum { ROUNDS = 1500, PIECES = 50 };

static const struct size size = {12, 5};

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
        length = 1 + pick(state, MIN(output->length - at, 5));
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
    term_read_as_log(copy, true);
    term_write(copy, 0, ansi.data, ansi.length - (ansi.length > 0));
    bool same = grids_look_alike(term_screen(term)->grid, term_screen(copy)->grid);
    term_free(copy);
    buf_free(&ansi);
    return same;
}

static bool is_same_from_tee(struct term *term, const struct buf *output, uint64_t *state)
{
    (void)state;
    struct buf tee = {0};
    struct term *source = term_new(size);
    term_tee_to(source, &tee, (struct audience){0});
    term_write(source, 0, output->data, output->length);
    struct term *copy = play(&tee);
    bool same = screens_look_alike(term_screen(term), term_screen(copy));
    term_free(source);
    term_free(copy);
    buf_free(&tee);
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

/* It may be cut anywhere, also inside a sequence or a character. */
static bool is_same_from_snapshot(struct term *term, const struct buf *output, uint64_t *state)
{
    size_t cut = pick(state, output->length);
    struct buf saved = {0};
    struct buf earlier = random_output(state, 10);
    struct term *terms[] = {term, play(&earlier)};
    term_write(term, 1, output->data, cut);
    term_save(term, &saved);
    term_restore(terms[1], saved.data);
    bool same = screens_are_same(term_screen(term), term_screen(terms[1]));
    struct size other = {1 + (int)pick(state, 20), 1 + (int)pick(state, 8)};
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        term_write(terms[i], 2, output->data + cut, output->length - cut);
        term_resize(terms[i], other);
        term_write(terms[i], 3, earlier.data, earlier.length);
    }
    same &= screens_are_same(term_screen(term), term_screen(terms[1])) &&
            term_steps(term) == term_steps(terms[1]) &&
            term_char_count(term) == term_char_count(terms[1]);
    term_free(terms[1]);
    buf_free(&saved);
    buf_free(&earlier);
    return same;
}

static bool is_not_changed_by_reading(struct term *term, const struct buf *output, uint64_t *state)
{
    (void)state;
    struct term *unread = play(output);
    struct buf ignored = {0};
    term_write_state(term, (struct audience){0}, &ignored);
    term_save(term, &ignored);
    term_write(term, 1, output->data, output->length);
    term_write(unread, 1, output->data, output->length);
    bool same = screens_are_same(term_screen(term), term_screen(unread));
    term_free(unread);
    buf_free(&ignored);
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
PROPERTY(is_same_from_tee)
PROPERTY(goes_on_alike_from_state)
PROPERTY(is_same_from_snapshot)
PROPERTY(is_not_changed_by_reading)
PROPERTY(stays_sound_when_resized)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(screen_is_same_when_split),
        cmocka_unit_test(screen_is_same_from_ansi_view),
        cmocka_unit_test(screen_is_same_from_tee),
        cmocka_unit_test(screen_goes_on_alike_from_state),
        cmocka_unit_test(screen_is_same_from_snapshot),
        cmocka_unit_test(screen_is_not_changed_by_reading),
        cmocka_unit_test(screen_stays_sound_when_resized),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
