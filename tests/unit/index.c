/* A seeded property: starting from any snapshot is the same as replaying from the start. */
#include "tests/unit/unit.h"

#include <inttypes.h>
#include <stdlib.h>

#include "formats/json/json_string.h"
#include "replay/query/search.h"
#include "replay/redact/secret_scan.h"
#include "tests/random_output.h"
#include "tests/screen_checks.h"

enum { FILE_BYTES = 17000000, TOKENS = 40, MIN_SEGMENTS = 8 };

static const char path[] = "random.cast";
static const struct redact_options built_in = {.secrets = true};

static void add_random_text(struct buf *out, uint64_t *state, int length)
{
    static const char letters[] = "ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz0123456789";
    while (length-- > 0)
        buf_add_char(out, letters[pick(state, strlen(letters))]);
}

static void add_output(struct buf *out, uint64_t *state)
{
    uint64_t token = pick(state, TOKENS);
    switch (pick(state, 12)) {
    case 0:
        buf_add_string(out, "\r\nghp_");
        /* fall through */
    case 1:
        add_random_text(out, &token, 8 + (int)pick(state, 40));
        break;
    case 2:
        buf_printf(out, "\r\nerror %u\r\n", pick(state, 30));
        break;
    case 3:
        buf_printf(out, "\r\n-----%s PRIVATE KEY-----\r\n", token % 2 ? "BEGIN" : "END");
        add_random_text(out, &token, 24);
        buf_add_string(out, "\r\n");
        break;
    default: {
        struct buf output = random_output(state, 20);
        buf_add(out, output.data, output.length);
        buf_free(&output);
    }
    }
}

/* Events end anywhere, and input, which plays no part, makes the file large enough. */
static void write_recording(void)
{
    uint64_t state = 1;
    struct buf file = {0};
    struct buf output = {0};
    buf_add_string(&file, "{\"version\":2,\"width\":40,\"height\":8}\n");
    for (unsigned time = 0; file.length < FILE_BYTES; time += pick(&state, 2)) {
        add_output(&output, &state);
        size_t length = pick(&state, output.length + 1);
        buf_printf(&file, "[%u,\"o\",", time);
        json_string_write(&file, output.data, length);
        buf_drop(&output, length);
        buf_printf(&file, "]\n[%u,\"i\",\"%2000s\"]\n", time, "");
        if (pick(&state, 100) == 0)
            buf_printf(&file, "[%u,\"r\",\"%ux%u\"]\n", time, 30 + pick(&state, 20),
                       4 + pick(&state, 8));
    }
    FILE *stream = fopen(path, "w");
    assert_non_null(stream);
    buf_flush(&file, stream);
    assert_int_equal(fclose(stream), 0);
    buf_free(&file);
    buf_free(&output);
}

struct opened {
    struct recording recording;
    struct redactor *redactor;
};

static void open_masked(struct opened *opened, const char *index_setting)
{
    struct error err;
    struct recording *recording = &opened->recording;
    setenv("TTYREEL_INDEX", index_setting, 1);
    assert_true(recording_open(recording, path, &(struct recording_options){0}, true, &err));
    recording->index.grows &= recording->index.is_kept;
    opened->redactor = redactor_new(&built_in, &err);
    assert_true(secret_scan_find(opened->redactor, &built_in, recording, MOMENT_END, &err));
    assert_true(
        secret_scan_pieces(opened->redactor, recording, (struct range){.to = MOMENT_END}, &err));
    recording->mask = redactor_mask(opened->redactor);
}

static void close_masked(struct opened *opened)
{
    recording_close(&opened->recording);
    redactor_free(opened->redactor);
}

static void expect_same_masks(const struct redactor *a, const struct redactor *b)
{
    assert_true(a->masked.count > TOKENS);
    assert_int_equal(a->masked.count, b->masked.count);
    assert_memory_equal(a->masked.ranges, b->masked.ranges,
                        a->masked.count * sizeof *a->masked.ranges);
    assert_int_equal(secrets_total(&a->secrets), secrets_total(&b->secrets));
}

static void expect_same_screens(struct recording *plain, struct recording *indexed)
{
    struct error err;
    struct player walker;
    struct player jumper;
    player_open(&walker, plain, PLAYER_MASKED);
    player_open(&jumper, indexed, PLAYER_MASKED);
    for (size_t i = 0; i < indexed->index.count; i++) {
        const struct checkpoint *end = &indexed->index.segments[i].end;
        assert_true(player_jump(&jumper, i + 1, &err));
        assert_int_equal(term_bytes(jumper.term), end->bytes);
        for (uint64_t later = 0; later < 3000; later += 701) {
            struct moment moment = {end->last_output + (micros)(1 + later / 100) * SECOND,
                                    end->bytes + end->resizes + later};
            assert_true(player_run_to(&walker, moment, &err));
            assert_true(player_run_to(&jumper, moment, &err));
            assert_true(screens_are_same(term_screen(walker.term), term_screen(jumper.term)));
        }
    }
    player_close(&walker);
    player_close(&jumper);
}

static void add_hit(void *user, const struct hit *hit)
{
    buf_printf(user, "%" PRId64 " %" PRId64 " %" PRIu64 " %d ", hit->first, hit->last, hit->bytes,
               hit->needs_bytes);
    buf_add(user, hit->before.data, hit->before.length);
    buf_add(user, hit->text.data, hit->text.length);
    buf_add(user, hit->after.data, hit->after.length);
}

static void expect_same_hits(struct recording *plain, struct recording *indexed)
{
    const struct search_plan plans[] = {{"error \\d|\\*{9}|ghp_", .read = add_hit},
                                        {"error 1", .before = 2, 2, add_hit},
                                        {"error 1", .after = 40, add_hit}};
    const struct range ranges[] = {{.to = MOMENT_END},
                                   {{1500 * SECOND, ANY_STEP}, .to = {3500 * SECOND, ANY_STEP}}};
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        struct error err;
        struct buf hits[2] = {0};
        for (int side = 0; side < 2; side++) {
            struct search_plan plan = plans[i];
            plan.user = &hits[side];
            struct search *search = search_new(plan, &err);
            assert_true(search_run(search, side ? indexed : plain, ranges[i % COUNT_OF(ranges)],
                                   NULL, &err));
            search_free(search);
        }
        assert_string_equal(buf_string(&hits[0]), buf_string(&hits[1]));
        buf_free(&hits[0]);
        buf_free(&hits[1]);
    }
}

static void index_without_findings(void)
{
    struct error err;
    struct recording recording;
    struct player player;
    setenv("TTYREEL_HOME", "other-store", 1);
    assert_true(recording_open(&recording, path, &(struct recording_options){0}, false, &err));
    player_open(&player, &recording, PLAYER_UNMASKED);
    assert_true(player_seek(&player, MOMENT_END, &err));
    player_close(&player);
    recording_close(&recording);
}

static void any_snapshot_gives_what_the_start_gives(void **unused)
{
    (void)unused;
    struct opened plain;
    write_recording();
    open_masked(&plain, "0");
    assert_int_equal(plain.recording.index.count, 0);
    /* While the index is made, with it stored, and with the findings of all cores. */
    for (int round = 0; round < 3; round++) {
        struct opened indexed;
        if (round == 2)
            index_without_findings();
        open_masked(&indexed, "1");
        assert_true(indexed.recording.index.count >= MIN_SEGMENTS);
        expect_same_masks(plain.redactor, indexed.redactor);
        expect_same_screens(&plain.recording, &indexed.recording);
        expect_same_hits(&plain.recording, &indexed.recording);
        close_masked(&indexed);
    }
    close_masked(&plain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_snapshot_gives_what_the_start_gives)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
