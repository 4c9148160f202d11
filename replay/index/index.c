#include "replay/index/index.h"

#include <stdlib.h>
#include <unistd.h>
#include <zstd.h>

#include "formats/base/outfile.h"
#include "formats/base/temp_files.h"

enum {
    SHORTEST_KEPT_STRETCH = 1 << 19,
    SHORTEST_PASSING_STRETCH = 1 << 21,
    /* A stretch is at least this many times what is stored of it, which keeps under 2%. */
    LEAST_RATIO = 51,
    /* The same for a snapshot alone, which leaves room for notes and extras. */
    SNAPSHOT_RATIO = 60,
    LARGEST_BLOB = 1 << 26,
    DIGEST_BLOCK = 1 << 16,
    COMPRESSION_LEVEL = 1,
};

void index_init(struct index *index, const struct source *source, bool grows)
{
    *index = (struct index){.source = source, .grows = grows, .stored_fd = -1};
}

void index_truncate(struct index *index, size_t count)
{
    while (index->count > count)
        outline_free(&index->stretches[--index->count].outline);
}

void index_free(struct index *index)
{
    index_truncate(index, 0);
    free(index->stretches);
    if (index->source && index->stored_fd >= 0)
        close(index->stored_fd);
    if (index->scratch)
        fclose(index->scratch);
}

struct checkpoint index_start_of(const struct index *index, size_t stretch)
{
    if (stretch > 0)
        return index->stretches[stretch - 1].end;
    return (struct checkpoint){.place = index->source->first, .size = index->source->header.size};
}

bool index_wants(const struct index *index, int64_t offset)
{
    int64_t start = index_start_of(index, index->count).place.offset;
    int64_t shortest = GREATER(SHORTEST_PASSING_STRETCH, start / 2);
    if (index->is_kept) {
        int64_t last = index->count ? index->stretches[index->count - 1].snapshot.length : 0;
        /* A little more, so that a snapshot that has grown still fits. */
        shortest = GREATER(SHORTEST_KEPT_STRETCH, last * (SNAPSHOT_RATIO + 3));
    }
    return index->grows && offset >= GREATER(start + shortest, index->next_attempt);
}

static struct blob pack(const struct buf *plain, struct buf *packed)
{
    size_t room = ZSTD_compressBound(plain->length);
    size_t length = ZSTD_compress(buf_reserve(packed, room), room, plain->data, plain->length,
                                  COMPRESSION_LEVEL);
    packed->length = ZSTD_isError(length) || plain->length > LARGEST_BLOB ? 0 : length;
    return (struct blob){.length = packed->length,
                         .plain_length = plain->length,
                         .hash = mem_hash(packed->data, packed->length),
                         .is_new = true};
}

/* If it cannot be written, the index stays as it is from then on. */
static bool store(struct index *index, struct blob *blob, const struct buf *packed)
{
    struct error ignored;
    if (!index->scratch)
        index->scratch = scratch_file(&ignored);
    blob->offset = index->scratch_length;
    index->grows = index->scratch && packed->length > 0 &&
                   pwrite(fileno(index->scratch), packed->data, packed->length, blob->offset) ==
                       (ssize_t)packed->length;
    index->scratch_length += blob->length;
    index->has_changed |= index->grows;
    return index->grows;
}

static int64_t room_in(const struct index *index, size_t number, const struct stretch *stretch)
{
    int64_t length = stretch->end.place.offset - index_start_of(index, number).place.offset;
    size_t taken = sizeof *stretch + stretch->snapshot.length + stretch->outline.faults.length +
                   stretch->outline.notes.length;
    for (size_t kind = 0; kind < EXTRA_KINDS; kind++)
        taken += stretch->extras[kind].length;
    return length / LEAST_RATIO - (int64_t)taken;
}

bool index_add(struct index *index, struct checkpoint end, const struct buf *snapshot,
               struct outline *outline)
{
    struct buf packed = {0};
    struct stretch stretch = {.end = end, .snapshot = pack(snapshot, &packed), .outline = *outline};
    int64_t start = index_start_of(index, index->count).place.offset;
    int64_t needed = (int64_t)(packed.length + outline->faults.length) * SNAPSHOT_RATIO;
    bool fits = !index->is_kept || end.place.offset - start >= needed;
    if (!fits)
        index->next_attempt = start + needed + needed / 8;
    bool added = fits && store(index, &stretch.snapshot, &packed);
    buf_free(&packed);
    if (!added)
        return false;
    *outline = (struct outline){0};
    if (room_in(index, index->count, &stretch) < 0)
        outline_omit_notes(&stretch.outline);
    index->stretches =
        mem_grow(index->stretches, &index->capacity, index->count + 1, sizeof stretch);
    index->stretches[index->count++] = stretch;
    if (index->is_kept)
        index->stretches[index->count - 1].digest = index_digest(index, index->count - 1);
    return true;
}

void index_add_extra(struct index *index, size_t number, enum extra_kind kind,
                     const struct buf *extra)
{
    struct stretch *stretch = &index->stretches[number];
    if (!index->grows || stretch->has_extra[kind])
        return;
    struct buf packed = {0};
    struct blob blob = extra->length > 0 ? pack(extra, &packed) : (struct blob){0};
    if (extra->length == 0 ||
        (blob.length <= room_in(index, number, stretch) && store(index, &blob, &packed))) {
        stretch->extras[kind] = blob;
        stretch->has_extra[kind] = index->has_changed = true;
    }
    buf_free(&packed);
}

bool index_read_extra(struct index *index, size_t stretch, enum extra_kind kind, struct buf *out)
{
    struct blob blob = index->stretches[stretch].extras[kind];
    out->length = 0;
    return index->stretches[stretch].has_extra[kind] &&
           (blob.length == 0 || index_read(index, blob, out));
}

bool index_read_packed(const struct index *index, struct blob blob, struct buf *out)
{
    out->length = 0;
    if (blob.length == 0)
        return false;
    int fd = blob.is_new ? fileno(index->scratch) : index->stored_fd;
    ssize_t length = pread(fd, buf_reserve(out, blob.length), blob.length, blob.offset);
    out->length = GREATER(length, 0);
    return out->length == blob.length;
}

bool index_read(struct index *index, struct blob blob, struct buf *out)
{
    struct buf packed = {0};
    out->length = 0;
    bool ok = index_read_packed(index, blob, &packed) &&
              mem_hash(packed.data, packed.length) == blob.hash &&
              ZSTD_decompress(buf_reserve(out, blob.plain_length), blob.plain_length, packed.data,
                              packed.length) == blob.plain_length;
    buf_free(&packed);
    if (ok)
        out->length = blob.plain_length;
    else if (blob.length > 0)
        index->is_damaged = true;
    return ok;
}

uint64_t index_digest(const struct index *index, size_t stretch)
{
    const struct extent *extent = &index->source->extent;
    char block[DIGEST_BLOCK];
    uint64_t hashes[2] = {0};
    int64_t end = index->stretches[stretch].end.place.offset;
    /* The first one vouches for the header too. */
    for (int64_t at = stretch ? index_start_of(index, stretch).place.offset : 0; at < end;
         at += DIGEST_BLOCK) {
        ssize_t length =
            pread(extent->fd, block, LESSER(DIGEST_BLOCK, end - at), extent->start + at);
        hashes[1] = mem_hash_bulk(block, GREATER(length, 0));
        hashes[0] = mem_hash(hashes, sizeof hashes);
    }
    return hashes[0];
}
