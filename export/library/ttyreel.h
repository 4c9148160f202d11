/*
 * libttyreel: read terminal recordings and logs, ask about them, picture them, and drive programs.
 *
 *     cc why.c $(pkg-config --cflags --libs ttyreel)
 *
 * Text is UTF-8. Parameters and results that have parts are JSON objects, as text, and are those
 * of the JSON-RPC methods in docs/json-rpc.md. NULL stands for no parameters.
 *
 * Failure. A function that fails returns NULL or -1, and ttyreel_error() says why. The library
 * prints nothing and sets no signal handler. Only running out of memory ends the program.
 *
 * Ownership. A result of type `char *` or `void *` is yours, to give to ttyreel_free(). One of type
 * `const char *` is borrowed, for as long as its function says.
 *
 * Threads. Use a handle from one thread at a time. Different handles work on different threads at
 * once. A call may start threads of its own, and may use the store that the tools use.
 *
 * Secrets. Well-known kinds of credentials are masked with `*` in every result, unless the options
 * or the parameters have "redactSecrets": false.
 */
#ifndef TTYREEL_H
#define TTYREEL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* Such as "0.3.0". It is borrowed for ever. */
const char *ttyreel_version(void);

/*
 * Why this thread's last call failed, or "" if it did not; and that call's warnings and notes, one
 * a line. Both are borrowed until the thread's next call that can fail.
 */
const char *ttyreel_error(void);
const char *ttyreel_warnings(void);

/* Accepts NULL. */
void ttyreel_free(void *result);

/* ---- Recordings */

typedef struct ttyreel_recording ttyreel_recording;

/*
 * Opens whatever reel-replay reads: the path of a cast or a log, a run's name in the store, or NULL
 * for the newest run. It cannot be a pipe, as it is read more than once.
 *
 * The options hold for all that is done with the handle: "job" and "raw" as in reel-replay,
 * "redactSecrets", and the arrays of regular expressions "redact" and "noRedact".
 */
ttyreel_recording *ttyreel_open(const char *recording, const char *options);

/* Accepts NULL. */
void ttyreel_close(ttyreel_recording *recording);

/*
 * Puts a query, and returns its result as a JSON object. The queries are "why", "report", "grep",
 * "commands", "transcript", "screen", "diff", "events", "states", "secrets" and "runs":
 *
 *     ttyreel_query(recording, "grep", "{\"pattern\": \"error\", \"context\": 1}")
 *
 * A query reads the whole recording as it is now, wherever the handle has been moved to. Finding
 * nothing is no failure. `recording` is NULL for "runs", and for a query with "all": true.
 */
char *ttyreel_query(ttyreel_recording *recording, const char *query, const char *params);

/* The same, and the result is the text that reel-replay prints. */
char *ttyreel_query_text(ttyreel_recording *recording, const char *query, const char *params);

/* ---- The screen. A handle stands at the end of its recording until it is moved. */

/*
 * Moves to a POS of reel-replay, such as "1.5", "50%", "marker:deploy", "match:error" or "end".
 * Returns 0, or -1 and stays. Moving forward plays only what lies between. The screens are those of
 * the file as it was when the first of them was asked for.
 */
int ttyreel_seek(ttyreel_recording *recording, const char *position);

struct ttyreel_screen {
    double time; /* in seconds since the start */
    int cols, rows;
    int cursor_x, cursor_y; /* counted from 0 */
    int cursor_is_visible;
    int is_alternate;  /* as it is in a full-screen program */
    const char *title; /* borrowed until the handle is moved or closed */
};

/* Fills in `screen`, and returns 0. */
int ttyreel_screen(ttyreel_recording *recording, struct ttyreel_screen *screen);

/* The screen as lines of text, as reel-replay prints it. */
char *ttyreel_screen_text(ttyreel_recording *recording);

/* A colour is the default, TTYREEL_INDEXED | 0..255, or TTYREEL_RGB | 0xRRGGBB. */
enum { TTYREEL_DEFAULT_COLOR = 0, TTYREEL_INDEXED = 1 << 24, TTYREEL_RGB = 1 << 25 };

enum {
    TTYREEL_BOLD = 1 << 0,
    TTYREEL_DIM = 1 << 1,
    TTYREEL_ITALIC = 1 << 2,
    TTYREEL_UNDERLINE = 1 << 3,
    TTYREEL_BLINK = 1 << 4,
    TTYREEL_REVERSE = 1 << 5,
    TTYREEL_CONCEAL = 1 << 6,
    TTYREEL_STRIKE = 1 << 7,
    TTYREEL_OVERLINE = 1 << 8
};

struct ttyreel_cell {
    char text[68]; /* one character with its accents; " " if it is blank */
    int width;     /* 1 or 2; 0, with no text, in the right half of a wide character */
    uint32_t foreground, background;
    uint32_t attributes;
    const char *link; /* its target or NULL, borrowed until the handle is moved or closed */
};

/* Fills in `cell`, and returns 0. Columns and rows are counted from 0. */
int ttyreel_cell(ttyreel_recording *recording, int x, int y, struct ttyreel_cell *cell);

/*
 * Pictures the screen as "png", "svg", "html" or "txt". Returns the file's bytes, with a NUL after
 * them, and sets *size unless it is NULL. The options are those of reel-snap for the picture and
 * its look, without their dashes. No configuration file is read.
 *
 *     ttyreel_render(recording, "png", "{\"theme\": \"light\", \"font-size\": 20}", &size)
 *     ttyreel_render(recording, "svg", "{\"why\": true}", NULL)
 */
void *ttyreel_render(ttyreel_recording *recording, const char *format, const char *options,
                     size_t *size);

/* ---- Sessions */

typedef struct ttyreel_session ttyreel_session;

/*
 * Starts a command in a recorded terminal. "command" is an array of its words; "name", "size",
 * "cwd", "env", "timeout", "adapter", "policy", "semantic" and "keep" are optional:
 *
 *     ttyreel_session_start("{\"command\": [\"python3\"], \"size\": \"80x24\"}")
 *
 * Each session is a process of reel-record, and so is the adapter of a query. That program is taken
 * from the installation of the shared library, or else from the PATH.
 */
ttyreel_session *ttyreel_session_start(const char *params);

/* A handle on a session that anyone has started. It may have ended. */
ttyreel_session *ttyreel_session_open(const char *name);

/* Borrowed until the handle is closed. ttyreel_open() reads the recording by this name. */
const char *ttyreel_session_name(const ttyreel_session *session);

/*
 * Sends a request, blocks until it is answered, and returns the reply as a JSON object. The
 * requests are the verbs of reel-ctl, such as "run", "send", "keys", "wait", "read" and "kill":
 *
 *     ttyreel_session_request(session, "wait", "{\"pattern\": \"ready\", \"timeoutMs\": 5000}")
 *
 * A wait that times out is no failure: its reply has "met": false. Queries, "snap" and "export"
 * work too, on the session's recording. "attach" and "subscribe" do not, as they never end.
 * `session` is NULL for "list".
 */
char *ttyreel_session_request(ttyreel_session *session, const char *request, const char *params);

/* Frees the handle, and leaves the program running: the request "kill" ends it. Accepts NULL. */
void ttyreel_session_close(ttyreel_session *session);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
