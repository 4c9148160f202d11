/* A seeded property: a terminal behind a backlog ends up as one that was given everything. */
#include "tests/unit/unit.h"

#include "replay/term/backlog.h"
#include "replay/term/state.h"
#include "tests/random_output.h"
#include "tests/screen_checks.h"

enum { SEEDS = 60, LINES = 6000 };

static void add_plain_line(struct buf *out, uint64_t *state, bool is_log, bool resets)
{
    /* clang-format off */
    static const char *const parts[] = {
        "word ", "x", "a much longer run of text, of which two or three do not fit a row", "\t", "é", "───", "\xff", "\033[1;32m",
        "\033[39;49m", "\033[44m", "\033[4:3m"};
    /* clang-format on */
    buf_add_string(out, pick(state, 4) ? "" : "漢 👍");
    for (unsigned count = pick(state, 5); count > 0; count--)
        buf_add_string(out, parts[pick(state, COUNT_OF(parts))]);
    buf_add_repeated(out, '.', pick(state, 4) ? 0 : pick(state, 200));
    buf_add_string(out, resets ? "\033[m" : "");
    buf_add_string(out, is_log && pick(state, 2) ? "\n" : pick(state, 9) ? "\r\n" : "\r\r\n");
}

/*
 * What the backlog must notice, or follow with care. A seed has a few kinds, as some exclude
 * others.
 */
static void add_oddity(struct buf *out, uint64_t *state, uint64_t seed)
{
    /* clang-format off */
    static const char *const oddities[] = {
        "me@host:~$ ", "me@host:~$ ls\r\n", "50%\rdone\r\n", "stair\n", "🇯🇵", "e\xcc\x81", "\033[8mhidden\033[m",
        "text\033[K", "\033[3m", "\033[9m", "\033[3\n1m", "\033]133;A\a$ \033]133;B\a", "\033]133;C\a", "\033[?2004h$ ", "\033[?2004l",
        "\033]8;;http://a\a", "\033]8;;\a", "\033[!p", "\033[?1049l\033[r\033[99B\r\n"};
    /* clang-format on */
    struct buf noise = random_output(state, pick(state, 9) == 0);
    buf_add(out, noise.data, noise.length);
    buf_add_string(out, oddities[(seed / 6 * 2 + pick(state, 3)) % COUNT_OF(oddities)]);
    buf_free(&noise);
}

static void expect_same(const struct term *a, const struct term *b)
{
    const struct grid *grid = a->screen.grid;
    assert_true(screens_are_same(&a->screen, &b->screen));
    for (int y = -grid->history_count; y < grid->rows; y++)
        assert_int_equal(grid_row(grid, y)->log_line, grid_row(b->screen.grid, y)->log_line);
    assert_int_equal(a->bytes, b->bytes);
    assert_int_equal(a->char_count, b->char_count);
    assert_int_equal(a->wrap_pending, b->wrap_pending);
    assert_true(style_equal(&a->pen, &b->pen));
    assert_int_equal(a->unmarked.phase, b->unmarked.phase);
    assert_int_equal(a->unmarked.chars_at_entry, b->unmarked.chars_at_entry);
    assert_int_equal(a->unmarked.start.step, b->unmarked.start.step);
    assert_string_equal(a->unmarked.typed, b->unmarked.typed);
}

/* Returns how many changes to rows the backlog has spared. */
static uint64_t compare_one(uint64_t seed)
{
    uint64_t state = seed;
    const bool is_log = seed % 3 == 0;
    const struct size size = {seed % 2 ? 1000 : 80 + (int)pick(&state, 9),
                              1 + (int)pick(&state, 9)};
    struct term *terms[] = {term_new(size), term_new(size)};
    struct backlog *backlog = backlog_new(NULL, NULL);
    struct buf output = {0};
    micros time = 0;
    long line = is_log;
    for (int i = 0; is_log && i < 2; i++)
        term_read_as_log(terms[i], false);
    for (int i = 0; i < LINES; i++) {
        bool is_odd = pick(&state, size.cols == 1000 ? 300 : 2500) == 0;
        if (is_odd)
            add_oddity(&output, &state, seed);
        else
            add_plain_line(&output, &state, is_log, seed % 5 == 0);
        if (!is_odd && pick(&state, 8))
            continue;
        size_t length = is_odd ? output.length : pick(&state, output.length + 1);
        time += pick(&state, 2) * SECOND;
        term_set_log_line(terms[0], line);
        term_write(terms[0], time, output.data, length);
        backlog_write(backlog, terms[1], time, line, output.data, length);
        line = terms[0]->stamps.log_line;
        buf_drop(&output, length);
        if (backlog_is_empty(backlog) && is_odd)
            expect_same(terms[0], terms[1]);
    }
    backlog_flush(backlog, terms[1]);
    expect_same(terms[0], terms[1]);
    uint64_t spared = terms[0]->stamps.last_revision - terms[1]->stamps.last_revision;
    backlog_free(backlog);
    buf_free(&output);
    term_free(terms[0]);
    term_free(terms[1]);
    return spared;
}

static void dropping_lines_changes_nothing(void **unused)
{
    (void)unused;
    int seeds_with_drops = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++)
        seeds_with_drops += compare_one(seed) > 0;
    assert_true(seeds_with_drops > SEEDS / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(dropping_lines_changes_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
