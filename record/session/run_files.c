#include "record/session/run_files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/base/message.h"
#include "formats/base/signals.h"
#include "formats/eventlog.h"
#include "formats/store/store.h"

void tape_init(struct tape *tape)
{
    *tape = (struct tape){.writer.out = &tape->cast.outlet.queue};
    outlet_open(&tape->cast.outlet, -1);
    outlet_open(&tape->log.outlet, -1);
}

static bool open_track(struct track *track, char *path, bool overwrite, struct error *err)
{
    track->path = path;
    int fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    track->created = fd >= 0;
    struct stat status;
    if (fd < 0 && errno == EEXIST) {
        bool regular = stat(path, &status) != 0 || S_ISREG(status.st_mode);
        if (regular && !overwrite)
            return fail(err, "%s exists; --overwrite replaces it", path);
        fd = open(path, (regular ? O_RDWR | O_CREAT : O_WRONLY) | O_NOCTTY | O_CLOEXEC, 0600);
    }
    if (fd < 0)
        return fail(err, "cannot write %s: %s", path, strerror(errno));
    outlet_open(&track->outlet, fd);
    fd_make_pollable(fd);
    track->regular = fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
    if (track->regular && !file_mark_live(fd) && (errno == EAGAIN || errno == EACCES))
        return fail(err, "%s is being recorded to", path);
    return true;
}

bool tape_open(struct tape *tape, const char *cast_path, bool overwrite, struct error *err)
{
    if (strcmp(cast_path, "-") == 0) {
        outlet_open_shared(&tape->cast.outlet, STDOUT_FILENO);
        return true;
    }
    return open_track(&tape->cast, mem_string(cast_path), overwrite, err) &&
           (!tape->cast.regular ||
            open_track(&tape->log, eventlog_path(cast_path), overwrite, err));
}

static void empty_track(struct track *track)
{
    if (!track->regular)
        return;
    (void)fchmod(track->outlet.fd, 0600);
    if (ftruncate(track->outlet.fd, 0) != 0)
        track->outlet.failure = errno;
}

void tape_begin(struct tape *tape, const struct cast_header *header)
{
    empty_track(&tape->cast);
    empty_track(&tape->log);
    tape->size = header->size;
    tape->date = header->date;
    tape->origin = monotonic_now();
    cast_writer_start(&tape->writer, &tape->cast.outlet.queue, header);
}

micros tape_time(const struct tape *tape)
{
    return (tape->paused_at ? tape->paused_at : monotonic_now()) - tape->origin;
}

static bool is_rolling(const struct tape *tape)
{
    return !tape->paused_at && !tape->frozen && !tape->cast.outlet.failure;
}

void tape_output(struct tape *tape, micros time, const char *bytes, size_t length)
{
    if (!is_rolling(tape))
        return;
    struct buf *held = &tape->unfinished;
    buf_add(held, bytes, length);
    size_t whole = held->length - text_unfinished(held->data, held->length);
    if (whole > 0)
        cast_writer_event(&tape->writer, time, CAST_OUTPUT, held->data, whole);
    buf_drop(held, whole);
}

void tape_freeze(struct tape *tape)
{
    if (is_rolling(tape) && tape->unfinished.length > 0)
        cast_writer_event(&tape->writer, tape_time(tape), CAST_OUTPUT, tape->unfinished.data,
                          tape->unfinished.length);
    tape->frozen = true;
}

cJSON *tape_entry(const struct tape *tape, const char *type, const char *source)
{
    return eventlog_entry(date_now(), tape_time(tape), type, source);
}

void tape_log(struct tape *tape, cJSON *entry)
{
    if (!tape->finished &&
        (!tape->paused_at || text_choice("mark|kill|exit", json_text(entry, "type")) >= 0))
        json_write_line(&tape->log.outlet.queue, entry);
    cJSON_Delete(entry);
}

void tape_finish(struct tape *tape, int exit_code, const char *signal)
{
    cJSON *entry = tape_entry(tape, "exit", NULL);
    json_add_count(entry, "exitCode", exit_code);
    json_add_text(entry, "signal", signal);
    tape_log(tape, entry);
    tape->finished = true;
}

void tape_resize(struct tape *tape, struct size size, const char *source)
{
    if (!is_rolling(tape) || (size.cols == tape->size.cols && size.rows == tape->size.rows))
        return;
    tape->size = size;
    cJSON *entry = tape_entry(tape, "resize", source);
    json_add_count(entry, "cols", size.cols);
    json_add_count(entry, "rows", size.rows);
    cast_writer_resize(&tape->writer, eventlog_time(entry), size);
    tape_log(tape, entry);
}

void tape_mark(struct tape *tape, const char *label, const char *source)
{
    cJSON *entry = tape_entry(tape, "mark", source);
    json_add_text(entry, "label", label);
    cast_writer_event(&tape->writer, eventlog_time(entry), CAST_MARKER, label, strlen(label));
    tape_log(tape, entry);
}

void tape_pause(struct tape *tape, const char *source)
{
    if (tape->paused_at)
        return;
    tape_log(tape, tape_entry(tape, "pause", source));
    tape->paused_at = monotonic_now();
    tape->unfinished.length = 0;
}

void tape_resume(struct tape *tape, struct size size, const struct buf *screen, const char *source)
{
    if (!tape->paused_at)
        return;
    /* One tick on, so that a mark made before the pause keeps its own screen. */
    tape->origin += monotonic_now() - tape->paused_at - 1;
    tape->paused_at = 0;
    tape_log(tape, tape_entry(tape, "resume", source));
    tape_resize(tape, size, source);
    tape_output(tape, tape_time(tape), screen->data, screen->length);
}

static void flush_track(struct track *track)
{
    bool failed_before = track->outlet.failure;
    size_t written = outlet_flush_some(&track->outlet, SIZE_MAX);
    if (!track->outlet.failure || failed_before || !track->regular) {
        track->whole_length += (off_t)written;
        return;
    }
    char *tail = mem_alloc(written, 1);
    ssize_t kept = pread(track->outlet.fd, tail, written, track->whole_length);
    while (kept > 0 && tail[kept - 1] != '\n')
        kept--;
    free(tail);
    /* If this fails too, readers skip the torn line. */
    (void)!ftruncate(track->outlet.fd, track->whole_length + GREATER(kept, 0));
}

void tape_flush(struct tape *tape)
{
    flush_track(&tape->cast);
    flush_track(&tape->log);
}

static void tell_failure(struct track *track)
{
    if (track->outlet.failure && !track->failure_told)
        warn("cannot write %s: %s; it ends early, but the command was not disturbed",
             track->path ? track->path : "the cast to stdout", strerror(track->outlet.failure));
    track->failure_told = track->outlet.failure;
}

void tape_tell_failures(struct tape *tape)
{
    tell_failure(&tape->cast);
    tell_failure(&tape->log);
}

static void close_track(struct track *track, bool began)
{
    if (track->created && !began)
        unlink(track->path);
    outlet_close(&track->outlet);
    free(track->path);
    *track = (struct track){.outlet = track->outlet};
}

void tape_close(struct tape *tape)
{
    close_track(&tape->cast, tape->origin);
    close_track(&tape->log, tape->origin);
    buf_free(&tape->unfinished);
}
