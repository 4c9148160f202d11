/*
 * The file is the recording's path, the blobs, the table of segments and a trailer, all as
 * they lie in memory. Only the build that wrote it accepts it.
 */
#include "replay/index/stored_index.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>
#include <utf8proc.h>

#include "formats/os/os.h"
#include "formats/store/index_files.h"
#include "formats/store/prune.h"

enum { SMALLEST_INDEXED = 16000000 };

/* The longest that the clock of a file system with fine times stands still. */
#define FILE_CLOCK_TICK (20 * MILLISECOND)

/* Any write to a file changes its ctime. */
struct file_stamp {
    uint64_t device, inode, size, seconds, nanoseconds;
};

struct trailer {
    uint64_t build;
    struct file_stamp stamp;
    uint64_t stamp_is_settled;
    uint64_t count, table_length;
    uint64_t hash; /* of the table, and of the trailer up to here */
};

static uint64_t this_build(void)
{
    char *text = format_string("%s %s %zu", REPLAY_CHECKSUM, utf8proc_version(), sizeof(void *));
    uint64_t hash = mem_hash(text, strlen(text));
    free(text);
    return hash;
}

static struct file_stamp stamp_of(const struct stat *status)
{
    struct timespec changed = os_change_time(status);
    return (struct file_stamp){status->st_dev, status->st_ino, status->st_size, changed.tv_sec,
                               changed.tv_nsec};
}

static bool same_stamp(struct file_stamp a, struct file_stamp b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

/* A write within the same tick as the last one would go unnoticed, so the tick is waited out. */
static void take_status(struct stored_index *stored, int fd, bool is_live)
{
    fstat(fd, &stored->status);
    struct timespec changed = os_change_time(&stored->status);
    micros age = date_now() - (changed.tv_sec * SECOND + changed.tv_nsec / 1000);
    micros tick = changed.tv_nsec ? FILE_CLOCK_TICK : 2 * SECOND;
    stored->status_is_settled = age >= tick;
    if (age >= 0 && age < tick && tick == FILE_CLOCK_TICK && !is_live)
        stored->status_is_settled = os_poll(NULL, 0, FILE_CLOCK_TICK / MILLISECOND) == 0;
}

static bool read_table(int fd, struct trailer *trailer, struct buf *table)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || status.st_uid != geteuid() ||
        pread(fd, trailer, sizeof *trailer, status.st_size - (off_t)sizeof *trailer) !=
            sizeof *trailer ||
        trailer->build != this_build() || trailer->table_length > status.st_size - sizeof *trailer)
        return false;
    size_t length = trailer->table_length + sizeof *trailer;
    return pread(fd, buf_reserve(table, length), length, status.st_size - (off_t)length) ==
               (ssize_t)length &&
           mem_hash_bulk(table->data, length - sizeof trailer->hash) == trailer->hash;
}

static void take_buf(const char **from, struct buf *buf)
{
    size_t length = buf->length;
    *buf = (struct buf){0};
    buf_add(buf, *from, length);
    *from += length;
}

static void take_segments(struct index *index, const char *table, size_t count)
{
    index->segments = mem_grow(NULL, &index->capacity, count, sizeof *index->segments);
    for (; index->count < count; index->count++) {
        struct segment *segment = &index->segments[index->count];
        mem_take(&table, segment, sizeof *segment);
        take_buf(&table, &segment->summary.faults);
        take_buf(&table, &segment->summary.notes);
    }
}

static bool still_holds(const struct index *index, size_t segment)
{
    return index->segments[segment].end.position.offset < index->source->extent.length &&
           index_digest(index, segment) == index->segments[segment].digest;
}

/* A recorder only appends. Anything else may have changed any byte. */
static void drop_what_is_stale(struct index *index, bool is_being_recorded)
{
    if (is_being_recorded && index->count > 0 && still_holds(index, 0) &&
        still_holds(index, index->count - 1))
        return;
    size_t good = 0;
    while (good < index->count && still_holds(index, good))
        good++;
    index_truncate(index, good);
    index->has_changed = true;
}

static void load(const struct stored_index *stored, struct index *index, bool is_live)
{
    struct trailer trailer;
    struct buf table = {0};
    index->stored_fd = open(stored->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (index->stored_fd >= 0 && read_table(index->stored_fd, &trailer, &table)) {
        struct file_stamp stamp = stamp_of(&stored->status);
        take_segments(index, table.data, trailer.count);
        if (!trailer.stamp_is_settled || !same_stamp(trailer.stamp, stamp) ||
            stored->status.st_size != index->source->extent.length)
            drop_what_is_stale(index, is_live && trailer.stamp.inode == stamp.inode);
        futimens(index->stored_fd, NULL);
    }
    buf_free(&table);
}

void stored_index_open(struct stored_index *stored, struct index *index)
{
    const struct source *source = index->source;
    const char *setting = store_setting("TTYREEL_INDEX");
    struct error ignored;
    *stored = (struct stored_index){0};
    if (!source->is_plain_file || source->extent.length <= SMALLEST_INDEXED ||
        (setting && strcmp(setting, "0") == 0))
        return;
    stored->recording = realpath(source->path, NULL);
    char *folder = stored->recording ? store_make_folder("index", &ignored) : NULL;
    if (!folder)
        return;
    /* The same file gives other screens if it is read in another format, or at another size. */
    struct size size = {source->header.size.cols,
                        source->has_known_size ? source->header.size.rows : 0};
    stored->path = format_string("%s/%016" PRIx64 "-%s-%dx%d", folder,
                                 mem_hash(stored->recording, strlen(stored->recording)),
                                 source->format->name, size.cols, size.rows);
    bool is_live = file_is_live(source->path);
    take_status(stored, source->extent.fd, is_live);
    load(stored, index, is_live);
    bool is_writable = access(folder, W_OK) == 0;
    index->is_kept = is_writable || index->count > 0;
    index->grows |= is_writable;
    free(folder);
}

static bool copy_blob(const struct index *index, struct blob *blob, FILE *file, struct buf *spare)
{
    if (blob->length == 0)
        return true;
    bool ok = index_read_packed(index, *blob, spare);
    blob->offset = ftello(file);
    blob->is_new = false;
    buf_flush(spare, file);
    return ok;
}

static bool write_index(const struct stored_index *stored, const struct index *index, FILE *file)
{
    struct buf table = {0};
    struct buf spare = {0};
    bool ok = fwrite(stored->recording, strlen(stored->recording) + 1, 1, file) == 1;
    for (size_t i = 0; ok && i < index->count; i++) {
        struct segment segment = index->segments[i];
        ok = copy_blob(index, &segment.snapshot, file, &spare);
        for (size_t kind = 0; ok && kind < EXTRA_KINDS; kind++)
            ok = copy_blob(index, &segment.extras[kind], file, &spare);
        buf_add(&table, &segment, sizeof segment);
        buf_add(&table, segment.summary.faults.data, segment.summary.faults.length);
        buf_add(&table, segment.summary.notes.data, segment.summary.notes.length);
    }
    struct trailer trailer = {this_build(),
                              stamp_of(&stored->status),
                              stored->status_is_settled,
                              index->count,
                              table.length,
                              0};
    buf_add(&table, &trailer, offsetof(struct trailer, hash));
    buf_add(&table, &(uint64_t){mem_hash_bulk(table.data, table.length)}, sizeof trailer.hash);
    buf_flush(&table, file);
    buf_free(&table);
    buf_free(&spare);
    return ok && !ferror(file);
}

/* If so, the snapshots may be of other bytes than the digests. */
static bool was_rewritten_meanwhile(const struct stored_index *stored, int fd)
{
    struct stat now;
    return fstat(fd, &now) != 0 || (now.st_size <= stored->status.st_size &&
                                    !same_stamp(stamp_of(&now), stamp_of(&stored->status)));
}

static void publish(const struct stored_index *stored, const struct index *index)
{
    char *unfinished = format_string("%s" INDEX_UNFINISHED "XXXXXX", stored->path);
    int fd = mkstemp(unfinished);
    if (fd >= 0) {
        FILE *file = mem_checked(fdopen(fd, "wb"));
        bool written = write_index(stored, index, file);
        if (fclose(file) != 0 || !written || rename(unfinished, stored->path) != 0)
            unlink(unfinished);
    }
    free(unfinished);
    struct store_limits limits;
    struct error ignored;
    if (store_read_limits(&limits, &ignored))
        store_prune_indexes(&limits, stored->recording);
}

void stored_index_close(struct stored_index *stored, const struct index *index)
{
    if (stored->path && (index->is_damaged || (index->has_changed && index->count == 0)))
        unlink(stored->path);
    else if (stored->path && index->is_kept && index->has_changed &&
             !was_rewritten_meanwhile(stored, index->source->extent.fd))
        publish(stored, index);
    free(stored->path);
    free(stored->recording);
    *stored = (struct stored_index){0};
}
