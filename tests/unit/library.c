/* The library, through its header alone. */
#include "tests/unit/unit.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "export/library/ttyreel.h"

#define TOKEN                                                                                      \
    "ghp_"                                                                                         \
    "aB3dE5gH7jK9mN1pQ3sT5vX7zA9cE1gJ3kM5"

enum { THREADS = 4 };

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

static int write_recording(void **unused)
{
    (void)unused;
    write_file("in.cast", "{\"version\":2,\"width\":50,\"height\":4}\n"
                          "[1,\"o\",\"\\u001b[1;31;48;2;1;2;3me\\u0301\\u001b[m漢\\u001b]8;;http://"
                          "a/\\u0007l\\u001b]8;;\\u0007\"]\n"
                          "[2,\"m\",\"half\"]\n"
                          "not an event\n"
                          "[3,\"o\",\"\\r\\n" TOKEN "\\r\\nerror: no such table\"]\n");
    return 0;
}

/* Frees the result. */
static bool has(char *result, const char *part)
{
    bool found = result && strstr(result, part);
    ttyreel_free(result);
    return found;
}

static void expect_refusal(void *result, const char *part)
{
    assert_null(result);
    assert_non_null(strstr(ttyreel_error(), part));
}

static void cells_follow_the_position(void **unused)
{
    (void)unused;
    ttyreel_recording *recording = ttyreel_open("in.cast", NULL);
    struct ttyreel_screen screen;
    struct ttyreel_cell cell;
    assert_int_equal(ttyreel_screen(recording, &screen), 0);
    assert_non_null(strstr(ttyreel_warnings(), "in.cast"));
    assert_true(screen.time == 3 && screen.cols == 50 && screen.rows == 4 && screen.cursor_y == 2);

    assert_int_equal(ttyreel_seek(recording, "marker:half"), 0);
    assert_string_equal(ttyreel_warnings(), "");
    assert_int_equal(ttyreel_seek(recording, "match:absent"), -1);
    assert_false(has(ttyreel_screen_text(recording), "error"));
    assert_string_equal(ttyreel_error(), "");
    assert_int_equal(ttyreel_cell(recording, 0, 0, &cell), 0);
    assert_string_equal(cell.text, "e\xcc\x81");
    assert_true(cell.foreground == (TTYREEL_INDEXED | 1) && cell.attributes == TTYREEL_BOLD &&
                cell.background == (TTYREEL_RGB | 0x010203) && !cell.link);
    const struct ttyreel_cell rest[] = {
        {"漢", .width = 2}, {"", .width = 0}, {"l", .width = 1}, {" ", .width = 1}};
    for (int x = 1; x <= 4; x++) {
        assert_int_equal(ttyreel_cell(recording, x, 0, &cell), 0);
        assert_string_equal(cell.text, rest[x - 1].text);
        assert_int_equal(cell.width, rest[x - 1].width);
        assert_string_equal(cell.link ? cell.link : "", x == 3 ? "http://a/" : "");
    }
    assert_int_equal(ttyreel_cell(recording, 50, 0, &cell), -1);
    assert_false(has(ttyreel_render(recording, "svg", NULL, NULL), "error"));
    assert_int_equal(ttyreel_seek(recording, "end"), 0);
    assert_true(has(ttyreel_render(recording, "svg", NULL, NULL), "error"));
    ttyreel_close(recording);
}

static void every_result_is_masked_unless_asked(void **unused)
{
    (void)unused;
    for (int masks = 0; masks < 2; masks++) {
        ttyreel_recording *recording =
            ttyreel_open("in.cast", masks ? NULL : "{\"redactSecrets\":false}");
        const char *wanted = masks ? "********" : TOKEN;
        struct ttyreel_cell cell;
        assert_true(has(ttyreel_screen_text(recording), wanted));
        assert_true(has(ttyreel_query(recording, "transcript", NULL), wanted));
        assert_true(has(ttyreel_query_text(recording, "screen", NULL), wanted));
        assert_true(has(ttyreel_render(recording, "txt", NULL, NULL), wanted));
        assert_int_equal(ttyreel_cell(recording, 9, 1, &cell), 0);
        assert_int_equal(*cell.text == '*', masks);
        ttyreel_close(recording);
    }
}

static void bad_input_is_named(void **unused)
{
    (void)unused;
    expect_refusal(ttyreel_open("missing.cast", NULL), "missing.cast");
    expect_refusal(ttyreel_open("-", NULL), "only once");
    expect_refusal(ttyreel_open("in.cast", "{\"redcat\":[]}"), "\"redact\"");
    expect_refusal(ttyreel_open("in.cast", "{\"redact\":[\"(\"]}"), "regular expression");
    ttyreel_recording *recording = ttyreel_open("in.cast", NULL);
    expect_refusal(ttyreel_query(recording, "send", NULL), "unknown query");
    expect_refusal(ttyreel_query(recording, "grep", "{"), "JSON object");
    expect_refusal(ttyreel_query(recording, "grep", NULL), "pattern");
    expect_refusal(ttyreel_query(recording, "why", "{\"pattern\":\"a\"}"), "does not apply");
    expect_refusal(ttyreel_render(recording, "gif", NULL, NULL), "png");
    expect_refusal(ttyreel_render(recording, "png", "{\"output\":\"a.png\"}", NULL), "output");
    expect_refusal(ttyreel_render(recording, "txt", "{\"theme\":\"light\"}", NULL), "theme");
    expect_refusal(ttyreel_screen_text(NULL), "NULL");
    expect_refusal(ttyreel_session_start("{\"command\":[\"no-such-program\"]}"), "no-such-program");
    expect_refusal(ttyreel_session_open("nobody"), "nobody");
    assert_true(
        has(ttyreel_query(recording, "grep", "{\"pattern\":\"absent\"}"), "\"matches\":[]"));
    ttyreel_close(recording);
}

/* Returns its argument if all went well, as cmocka's checks are for one thread. */
static void *use_everything(void *user)
{
    size_t size;
    ttyreel_session *session =
        ttyreel_session_start("{\"command\":[\"sh\",\"-c\",\"read a; echo got $a\"]}");
    ttyreel_recording *recording = ttyreel_open("in.cast", NULL);
    bool ok = session && has(ttyreel_query(recording, "why", NULL), "no such table") &&
              has(ttyreel_query(recording, "states", "{\"adapter\":\"python\"}"), "states") &&
              has(ttyreel_render(recording, "png", "{\"font-size\":20}", &size), "PNG") &&
              size > 1000 &&
              has(ttyreel_session_request(session, "send", "{\"data\":\"it\"}"), "{") &&
              has(ttyreel_session_request(session, "wait", "{\"exit\":true}"), "got it") &&
              has(ttyreel_session_request(session, "kill", NULL), "{") &&
              has(ttyreel_session_request(session, "read", NULL), "got it") &&
              has(ttyreel_session_request(NULL, "list", NULL), ttyreel_session_name(session)) &&
              !ttyreel_session_request(session, "subscribe", NULL);
    if (!ok)
        fprintf(stderr, "%s\n", ttyreel_error());
    ttyreel_close(recording);
    ttyreel_session_close(session);
    return ok ? user : NULL;
}

static atomic_int fork_count;

static void count_fork(void)
{
    fork_count++;
}

static void handles_work_on_threads_at_once(void **state)
{
    pthread_t threads[THREADS];
    pthread_atfork(count_fork, NULL, NULL);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, use_everything, (void *)state), 0);
    for (int i = 0; i < THREADS; i++) {
        void *result;
        pthread_join(threads[i], &result);
        assert_non_null(result);
    }
    /* A forked child hangs if another thread held one of the host's locks. */
    assert_int_equal(fork_count, 0);
}

static void a_host_may_ignore_its_children(void **state)
{
    signal(SIGCHLD, SIG_IGN);
    assert_non_null(use_everything((void *)state));
    expect_refusal(ttyreel_session_start("{\"command\":[\"no-such-program\"]}"), "no-such-program");
    assert_ptr_equal(signal(SIGCHLD, SIG_DFL), SIG_IGN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(handles_work_on_threads_at_once),
        cmocka_unit_test(cells_follow_the_position),
        cmocka_unit_test(every_result_is_masked_unless_asked),
        cmocka_unit_test(bad_input_is_named),
        cmocka_unit_test(a_host_may_ignore_its_children),
    };
    return cmocka_run_group_tests(tests, write_recording, NULL);
}
