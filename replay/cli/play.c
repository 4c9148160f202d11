#include "replay/cli/play.h"

#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <unistd.h>

#include "formats/base/loop.h"
#include "formats/base/message.h"
#include "formats/base/text.h"
#include "formats/base/tty.h"
#include "formats/cli/signals.h"
#include "formats/os/os.h"
#include "replay/term/dump.h"

struct play_options play_options = {1, -1, false};

#define FIELD(name) .offset = offsetof(struct play_options, name)
const struct field play_fields[] = {
    {"speed", "X", "for --play (1)", FIELD_NUMBER, FIELD(speed), 0, 0.01, 1000},
    {"idle-limit", "TIME", "for --play: the longest pause", FIELD_TIME, FIELD(idle_limit)},
    {"loop", NULL, "for --play: start again at the end", FIELD_FLAG, FIELD(loops)},
    {0}};

#define HOLD (2 * SECOND)
#define SEEK_STEP (5 * SECOND)

#define VIEWER ((struct audience){.keeps_input_modes = true, .keeps_scrollback = true})

struct playback {
    const struct query_request *request;
    struct player player;
    struct buf out;
    int keys, signals;
    double speed;
    micros idle_limit;
    micros clock; /* the recording's time that the viewer has reached */
    bool paused, quit;
    int fatal_signal;
};

static void show(struct playback *playback)
{
    buf_flush(&playback->out, stdout);
    playback->quit |= fflush(stdout) != 0;
}

static void repaint(struct playback *playback)
{
    term_tee_to(playback->player.term, &playback->out, VIEWER);
    term_write_state(playback->player.term, VIEWER, &playback->out);
    show(playback);
}

static bool seek(struct playback *playback, struct moment to, struct error *err)
{
    const struct range *range = &playback->request->excerpt->range;
    struct player *player = &playback->player;
    to = moment_before(to, range->from) ? range->from
         : moment_before(range->to, to) ? range->to
                                        : to;
    term_tee_to(player->term, NULL, VIEWER);
    bool ok = player_seek(player, to, err);
    playback->clock = player_time_at(player, to);
    repaint(playback);
    return ok;
}

/* Plays without waiting, through the next event of this kind. */
static bool skip_to(struct playback *playback, enum cast_code code, struct error *err)
{
    struct player *player = &playback->player;
    enum cast_step step;
    while ((step = player_peek(player, playback->request->excerpt->range.to, err)) ==
           CAST_GOT_EVENT) {
        player_play(player, playback->request->excerpt->range.to);
        playback->clock = player->time;
        show(playback);
        if (player->event.code == code)
            break;
    }
    return step != CAST_FAILED;
}

static bool handle_key(struct playback *playback, char key, struct error *err)
{
    switch (key) {
    case ' ':
        playback->paused = !playback->paused;
        break;
    case '.':
        playback->paused = true;
        return skip_to(playback, CAST_OUTPUT, err);
    case ']':
        return skip_to(playback, CAST_MARKER, err);
    case 'l':
        return seek(playback, (struct moment){playback->clock + SEEK_STEP, ANY_STEP}, err);
    case 'h':
        return seek(playback, (struct moment){playback->clock - SEEK_STEP, ANY_STEP}, err);
    case '+':
    case '=':
        playback->speed = fmin(playback->speed * 2, 1000);
        break;
    case '-':
        playback->speed = fmax(playback->speed / 2, 0.01);
        break;
    case 'q':
    case '\003':
        playback->quit = true;
        break;
    default:
        break;
    }
    return true;
}

static bool read_keys(struct playback *playback, struct error *err)
{
    char keys[64] = {0};
    ssize_t count = read(playback->keys, keys, sizeof keys - 3);
    playback->quit |= count <= 0;
    bool ok = true;
    for (ssize_t i = 0; ok && i < count; i++) {
        char key = keys[i];
        if (key == '\033' && (keys[i + 1] == '[' || keys[i + 1] == 'O')) {
            i += 2;
            key = (char)(keys[i] == 'C' ? 'l' : keys[i] == 'D' ? 'h' : 0);
        }
        ok = handle_key(playback, key, err);
    }
    return ok;
}

/* Waits for the readied event and plays it, unless a key or a signal comes first. */
static bool advance(struct playback *playback, struct error *err)
{
    struct player *player = &playback->player;
    micros due = player->event.time;
    if (playback->idle_limit > 0 && due - player->time > playback->idle_limit)
        playback->clock = MAX(playback->clock, due - playback->idle_limit);
    micros began = monotonic_now();
    micros deadline = began + (micros)((double)(due - playback->clock) / playback->speed);
    struct pollfd fds[] = {{playback->keys, POLLIN, 0}, {playback->signals, POLLIN, 0}};
    int ready = os_poll(fds, COUNT_OF(fds), poll_timeout(playback->paused ? NEVER : deadline));
    /* The clock may run ahead of the event, so that lateness never adds up. */
    if (!playback->paused)
        playback->clock += (micros)((double)(monotonic_now() - began) * playback->speed);
    playback->fatal_signal = signals_next();
    playback->quit |= playback->fatal_signal != 0;
    if (fds[0].revents)
        return read_keys(playback, err);
    if (ready == 0) {
        player_play(player, playback->request->excerpt->range.to);
        show(playback);
    }
    return true;
}

static bool start_again(struct playback *playback, struct error *err)
{
    struct pollfd fds[] = {{playback->keys, POLLIN, 0}, {playback->signals, POLLIN, 0}};
    int ready = os_poll(fds, COUNT_OF(fds),
                        poll_timeout(playback->paused ? NEVER : monotonic_now() + HOLD));
    playback->fatal_signal = signals_next();
    playback->quit |= playback->fatal_signal != 0;
    if (ready == 0)
        return seek(playback, playback->request->excerpt->range.from, err);
    return !fds[0].revents || read_keys(playback, err);
}

static void check_size(struct size needed)
{
    struct size size;
    if (tty_size(STDOUT_FILENO, &size) && (size.cols < needed.cols || size.rows < needed.rows))
        warn("the recording is %dx%d and this terminal only %dx%d", needed.cols, needed.rows,
             size.cols, size.rows);
}

static bool play(const struct query_request *request, struct error *err)
{
    const struct cast_header *header = &request->excerpt->recording.header;
    struct playback playback = {
        .request = request,
        .speed = play_options.speed,
        .idle_limit = play_options.idle_limit < 0 ? header->idle_limit : play_options.idle_limit,
        .keys = isatty(STDOUT_FILENO) ? open("/dev/tty", O_RDWR | O_CLOEXEC) : -1,
        .signals = signals_catch((const int[]){SIGINT, SIGTERM, SIGHUP, SIGQUIT, 0}),
    };
    if (playback.keys >= 0 && !tty_make_raw(playback.keys)) {
        close(playback.keys);
        playback.keys = -1;
    }
    player_open(&playback.player, &request->excerpt->recording, PLAYER_MASKED);
    buf_add_string(&playback.out, TERM_BORROW);
    bool ok = seek(&playback, request->excerpt->range.from, err);
    enum cast_step step = CAST_AT_END;
    while (ok && !playback.quit) {
        step = player_peek(&playback.player, request->excerpt->range.to, err);
        if (step != CAST_GOT_EVENT && !(step == CAST_AT_END && play_options.loops))
            break;
        ok = (step == CAST_GOT_EVENT ? advance : start_again)(&playback, err);
    }
    term_write_release(playback.player.term, VIEWER, &playback.out);
    if (term_screen(playback.player.term)->cursor.x > 0)
        buf_add_string(&playback.out, "\r\n");
    show(&playback);
    tty_restore();
    check_size(header->size);
    player_close(&playback.player);
    buf_free(&playback.out);
    if (playback.fatal_signal) {
        signal(playback.fatal_signal, SIG_DFL);
        raise(playback.fatal_signal);
    }
    return ok && step != CAST_FAILED;
}

const struct query play_query = {.option = "play",
                                 .help = "Play here; keys: space . ] left right + - q",
                                 .options = "from|to|speed|idle-limit|loop",
                                 .formats = "text|ansi",
                                 .shown = SHOWS_RANGE,
                                 .run = play,
                                 .traits = QUERY_SEEKS};
