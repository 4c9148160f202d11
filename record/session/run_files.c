#include "record/session/run_files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/base/loop.h"
#include "formats/base/message.h"
#include "formats/base/outfile.h"
#include "formats/eventlog.h"
#include "formats/store/store.h"
#include "replay/term/dump.h"
#include "replay/term/snapshot.h"

void run_files_init(struct run_files *files)
{
    *files = (struct run_files){.writer.out = &files->lines, .masked.writer = &files->writer};
    write_queue_open(&files->cast.write_queue, -1);
    write_queue_open(&files->log.write_queue, -1);
}

static bool open_file(struct run_file *file, char *path, bool overwrite, struct error *err)
{
    file->path = path;
    char *target = follow_dangling_links(path);
    int fd = open(target, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    file->created = fd >= 0 ? target : NULL;
    if (fd < 0)
        free(target);
    struct stat status;
    if (fd < 0 && errno == EEXIST) {
        bool regular = stat(path, &status) != 0 || S_ISREG(status.st_mode);
        if (regular && !overwrite)
            return fail(err, "%s exists; --overwrite replaces it", path);
        fd = open(path, (regular ? O_RDWR | O_CREAT : O_WRONLY) | O_NOCTTY | O_CLOEXEC, 0600);
    }
    if (fd < 0)
        return fail(err, "cannot write %s: %s", path, strerror(errno));
    write_queue_open(&file->write_queue, fd);
    fd_make_pollable(fd);
    file->regular = fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
    file->real_path = file->regular ? realpath(path, NULL) : NULL;
    if (file->regular && !file_mark_live(fd) && (errno == EAGAIN || errno == EACCES))
        return fail(err, "%s is being recorded to", path);
    return true;
}

bool run_files_open(struct run_files *files, const char *cast_path, bool overwrite,
                    struct error *err)
{
    if (strcmp(cast_path, "-") == 0) {
        write_queue_open_shared(&files->cast.write_queue, STDOUT_FILENO);
        return true;
    }
    return open_file(&files->cast, mem_string(cast_path), overwrite, err) &&
           (!files->cast.regular ||
            open_file(&files->log, eventlog_path(cast_path), overwrite, err));
}

static void flush_file(struct run_file *file)
{
    bool failed_before = file->write_queue.failure;
    size_t written = write_queue_flush_some(&file->write_queue, SIZE_MAX);
    if (!file->write_queue.failure || failed_before || !file->regular) {
        file->whole_length += (off_t)written;
        return;
    }
    char *tail = mem_alloc(written, 1);
    ssize_t kept = pread(file->write_queue.fd, tail, written, file->whole_length);
    while (kept > 0 && tail[kept - 1] != '\n')
        kept--;
    free(tail);
    /* If this fails too, readers skip the torn line. */
    (void)!ftruncate(file->write_queue.fd, file->whole_length + MAX(kept, 0));
}

static void flush_cast(struct run_files *files)
{
    struct buf *lines = &files->lines;
    off_t open_line = files->cast.regular ? -1 : masked_cast_first_open_line(&files->masked);
    size_t ready = open_line < 0 ? lines->length : (size_t)(open_line - files->lines_position);
    buf_add(&files->cast.write_queue.queue, lines->data, ready);
    buf_drop(lines, ready);
    files->lines_position += (off_t)ready;
    flush_file(&files->cast);
}

static void empty_file(struct run_file *file)
{
    if (!file->regular)
        return;
    (void)fchmod(file->write_queue.fd, 0600);
    if (ftruncate(file->write_queue.fd, 0) != 0)
        file->write_queue.failure = errno;
}

void run_files_begin(struct run_files *files, const struct cast_header *header, bool expects_theme)
{
    enum { THEME_ROOM = 192 };
    struct buf *line = &files->lines;
    empty_file(&files->cast);
    empty_file(&files->log);
    cast_header_copy(&files->header, header);
    files->size = header->size;
    files->origin = monotonic_now();
    cast_writer_start(&files->writer, line, header);
    /*
     * Output cannot wait for the terminal's colours, so the header is padded to make room for them.
     */
    if (expects_theme && files->cast.regular) {
        line->length--;
        buf_add_repeated(line, ' ', THEME_ROOM);
        files->header_room = line->length;
        buf_add_char(line, '\n');
    }
    flush_cast(files);
}

void run_files_set_theme(struct run_files *files, const struct theme *theme)
{
    struct buf line = {0};
    files->header.has_theme = true;
    files->header.theme = *theme;
    cast_writer_start(&(struct cast_writer){0}, &line, &files->header);
    if (--line.length <= files->header_room && !files->cast.write_queue.failure) {
        buf_add_repeated(&line, ' ', files->header_room - line.length);
        (void)!pwrite(files->cast.write_queue.fd, line.data, line.length, 0);
    }
    buf_free(&line);
}

micros run_files_time(const struct run_files *files)
{
    return (files->paused_at ? files->paused_at : monotonic_now()) - files->origin;
}

static bool is_rolling(const struct run_files *files)
{
    return !files->paused_at && !files->frozen && !files->cast.write_queue.failure;
}

void run_files_output(struct run_files *files, micros time, const char *bytes, size_t length)
{
    if (!is_rolling(files))
        return;
    struct buf *held = &files->unfinished;
    buf_add(held, bytes, length);
    size_t whole = held->length - text_unfinished(held->data, held->length);
    const struct cast_target target = {files->cast.regular ? files->cast.write_queue.fd : -1,
                                       files->lines_position};
    if (whole > 0)
        masked_cast_output(&files->masked, target, time, held->data, whole);
    buf_drop(held, whole);
    flush_cast(files);
}

/* Brings the recording to the terminal's state. */
static void output_screen(struct run_files *files, micros time, const struct term *before)
{
    struct buf screen = {0};
    term_write_shown(files->term, before, &screen);
    term_write_unfinished(files->term, &screen);
    files->owes_main_screen = term_screen(files->term)->alternate;
    files->unfinished.length = 0;
    run_files_output(files, time, screen.data, screen.length);
    buf_free(&screen);
}

void run_files_note_screen(struct run_files *files, micros time)
{
    if (files->owes_main_screen && is_rolling(files) && !term_screen(files->term)->alternate)
        output_screen(files, time, files->term);
}

void run_files_hold(struct run_files *files)
{
    cast_writer_event(&files->writer, run_files_time(files), CAST_OUTPUT, "", 0);
}

void run_files_freeze(struct run_files *files)
{
    if (is_rolling(files) && files->unfinished.length > 0)
        cast_writer_event(&files->writer, run_files_time(files), CAST_OUTPUT,
                          files->unfinished.data, files->unfinished.length);
    masked_cast_settle(&files->masked);
    files->frozen = true;
}

cJSON *run_files_entry(const struct run_files *files, const char *type, const char *source)
{
    return eventlog_entry(date_now(), run_files_time(files), type, source);
}

static void write_entry(struct run_files *files, cJSON *entry)
{
    known_secrets_mask_entry(&files->masked.known, entry);
    json_write_line(&files->log.write_queue.queue, entry);
    cJSON_Delete(entry);
}

static void release_entries(struct run_files *files, bool gives_up)
{
    for (cJSON *entry; (entry = sent_text_release(&files->sent, gives_up));)
        write_entry(files, entry);
}

static bool outlasts_pause(const cJSON *entry)
{
    return text_choice("mark|log|kill|castError|exit", json_text(entry, "type")) >= 0 &&
           !json_is(entry, "source", "app");
}

void run_files_log_if_shown(struct run_files *files, cJSON *entry, const char *key,
                            const char *text)
{
    if (files->finished || (files->paused_at && !outlasts_pause(entry)))
        cJSON_Delete(entry);
    else if (text || files->sent.first)
        sent_text_hold(&files->sent, files->term, entry, key, text);
    else
        write_entry(files, entry);
}

void run_files_log(struct run_files *files, cJSON *entry)
{
    run_files_log_if_shown(files, entry, NULL, NULL);
}

static void log_cast_failure(struct run_files *files)
{
    struct run_file *cast = &files->cast;
    if (!cast->write_queue.failure || cast->failure_logged)
        return;
    cast->failure_logged = true;
    cJSON *entry = run_files_entry(files, "castError", NULL);
    json_add_text(entry, "castError", strerror(cast->write_queue.failure));
    run_files_log(files, entry);
}

void run_files_finish(struct run_files *files, const struct child *child)
{
    flush_cast(files);
    release_entries(files, true);
    log_cast_failure(files);
    cJSON *entry = run_files_entry(files, "exit", NULL);
    json_add_count(entry, "exitCode", child->exit_code);
    json_add_text(entry, "signal", signal_name(child->signal));
    json_add_count(entry, "cpuMs", child->cpu_millis);
    json_add_count(entry, "maxRssKb", child->max_rss_kb);
    if (files->cast.write_queue.failure)
        json_add_text(entry, "castError", strerror(files->cast.write_queue.failure));
    run_files_log(files, entry);
    files->finished = true;
}

void run_files_resize(struct run_files *files, struct size size, const char *source)
{
    if (!is_rolling(files) || (size.cols == files->size.cols && size.rows == files->size.rows))
        return;
    files->size = size;
    cJSON *entry = run_files_entry(files, "resize", source);
    json_add_count(entry, "cols", size.cols);
    json_add_count(entry, "rows", size.rows);
    cast_writer_resize(&files->writer, eventlog_time(entry), size);
    run_files_log(files, entry);
}

void run_files_mark(struct run_files *files, const char *label, const char *source)
{
    cJSON *entry = run_files_entry(files, "mark", source);
    json_add_text(entry, "label", label);
    char *masked = known_secrets_mask_text(&files->masked.known, label);
    cast_writer_event(&files->writer, eventlog_time(entry), CAST_MARKER, masked, strlen(masked));
    free(masked);
    run_files_log(files, entry);
}

void run_files_pause(struct run_files *files, const char *source)
{
    if (files->paused_at)
        return;
    release_entries(files, true);
    run_files_log(files, run_files_entry(files, "pause", source));
    files->before_pause = term_copy(files->term);
    masked_cast_settle(&files->masked);
    files->paused_at = monotonic_now();
    files->unfinished.length = 0;
}

void run_files_resume(struct run_files *files, const char *source)
{
    if (!files->paused_at)
        return;
    /* Advance by one microsecond, so that a mark made before the pause keeps its own screen. */
    files->origin += monotonic_now() - files->paused_at - 1;
    files->paused_at = 0;
    run_files_log(files, run_files_entry(files, "resume", source));
    struct size size = term_size(files->term);
    run_files_resize(files, size, source);
    term_resize(files->before_pause, size);
    output_screen(files, run_files_time(files), files->before_pause);
    term_free(files->before_pause);
    files->before_pause = NULL;
}

micros run_files_flush(struct run_files *files)
{
    flush_cast(files);
    log_cast_failure(files);
    release_entries(files, false);
    flush_file(&files->log);
    return sent_text_due(&files->sent);
}

static void tell_failure(struct run_file *file)
{
    if (file->write_queue.failure && !file->failure_told)
        warn("cannot write %s: %s; it ends early, but the command was not disturbed",
             file->path ? file->path : "the cast to stdout", strerror(file->write_queue.failure));
    file->failure_told = file->write_queue.failure;
}

void run_files_tell_failures(struct run_files *files)
{
    tell_failure(&files->cast);
    tell_failure(&files->log);
}

static void close_file(struct run_file *file, bool began)
{
    if (file->created && !began)
        unlink(file->created);
    free(file->created);
    write_queue_close(&file->write_queue);
    free(file->path);
    free(file->real_path);
    *file = (struct run_file){.write_queue = file->write_queue};
}

void run_files_unmark_live(const struct run_files *files)
{
    if (files->finished && files->cast.regular)
        file_unmark_live(files->cast.write_queue.fd);
    if (files->finished && files->log.regular)
        file_unmark_live(files->log.write_queue.fd);
}

void run_files_close(struct run_files *files)
{
    release_entries(files, true);
    close_file(&files->cast, files->origin);
    close_file(&files->log, files->origin);
    buf_free(&files->unfinished);
    buf_free(&files->lines);
    masked_cast_free(&files->masked);
    cast_header_free(&files->header);
    term_free(files->before_pause);
    files->before_pause = NULL;
}
