#include "replay/index/index.h"

#include <stdlib.h>
#include <unistd.h>
#include <zstd.h>

#include "formats/base/outfile.h"
#include "formats/base/temp_files.h"

enum {
    /* The largest text filter is under 3% of this. */
    SHORTEST_KEPT_SEGMENT = 9 << 16,
    SHORTEST_PASSING_SEGMENT = 1 << 21,
    /* The index stays under 2% of the recording, and 5% with its text filters. */
    MIN_RATIO = 51,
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
        summary_free(&index->segments[--index->count].summary);
}

void index_free(struct index *index)
{
    index_truncate(index, 0);
    free(index->segments);
    if (index->source && index->stored_fd >= 0)
        close(index->stored_fd);
    if (index->scratch)
        fclose(index->scratch);
}

struct checkpoint index_start_of(const struct index *index, size_t segment)
{
    if (segment > 0)
        return index->segments[segment - 1].end;
    return (struct checkpoint){.position = index->source->first,
                               .size = index->source->header.size};
}

bool index_wants(const struct index *index, int64_t offset)
{
    int64_t start = index_start_of(index, index->count).position.offset;
    /* Later passes most often go to the end, so the segments get shorter again towards it. */
    int64_t rest = index->source->is_plain_file ? index->source->extent.length - start : start;
    int64_t shortest = MAX(SHORTEST_PASSING_SEGMENT, MIN(start, rest) / 2);
    if (index->is_kept) {
        int64_t last = index->count ? index->segments[index->count - 1].snapshot.length : 0;
        /* A little more, so that a snapshot that has grown still fits. */
        shortest = MAX(SHORTEST_KEPT_SEGMENT, last * (SNAPSHOT_RATIO + 3));
    }
    return index->grows && offset >= MAX(start + shortest, index->next_attempt);
}

static struct blob pack(const struct buf *plain, struct buf *packed)
{
    size_t room = ZSTD_compressBound(plain->length);
    size_t length = ZSTD_compress(buf_reserve(packed, room), room, plain->data, plain->length,
                                  COMPRESSION_LEVEL);
    packed->length = ZSTD_isError(length) || plain->length > LARGEST_BLOB ? 0 : length;
    return (struct blob){.length = packed->length,
                         .plain_length = plain->length,
                         .hash = mem_hash_bulk(packed->data, packed->length),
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

static int64_t room_in(const struct index *index, size_t number, const struct segment *segment)
{
    int64_t length = segment->end.position.offset - index_start_of(index, number).position.offset;
    size_t taken = sizeof *segment + segment->snapshot.length + segment->summary.faults.length +
                   segment->summary.notes.length;
    for (size_t kind = 0; kind < EXTRA_KINDS; kind++)
        taken += kind == EXTRA_TEXT_FILTER ? 0 : segment->extras[kind].length;
    return length / MIN_RATIO - (int64_t)taken;
}

bool index_add(struct index *index, struct checkpoint end, const struct buf *snapshot,
               struct segment_summary *summary)
{
    struct buf packed = {0};
    struct segment segment = {.end = end, .snapshot = pack(snapshot, &packed), .summary = *summary};
    int64_t start = index_start_of(index, index->count).position.offset;
    int64_t needed = (int64_t)(packed.length + summary->faults.length) * SNAPSHOT_RATIO;
    bool fits = !index->is_kept || end.position.offset - start >= needed;
    if (!fits)
        index->next_attempt = start + needed + needed / 8;
    bool added = fits && store(index, &segment.snapshot, &packed);
    buf_free(&packed);
    if (!added)
        return false;
    *summary = (struct segment_summary){0};
    if (room_in(index, index->count, &segment) < 0)
        summary_omit_notes(&segment.summary);
    index->segments = mem_grow(index->segments, &index->capacity, index->count + 1, sizeof segment);
    index->segments[index->count++] = segment;
    if (index->is_kept)
        index->segments[index->count - 1].digest = index_digest(index, index->count - 1);
    return true;
}

void index_add_extra(struct index *index, size_t number, enum extra_kind kind,
                     const struct buf *extra)
{
    struct segment *segment = &index->segments[number];
    if (!index->grows || segment->has_extra[kind])
        return;
    struct buf packed = {0};
    struct blob blob = extra->length > 0 ? pack(extra, &packed) : (struct blob){0};
    bool fits = kind == EXTRA_TEXT_FILTER || blob.length <= room_in(index, number, segment);
    if (extra->length == 0 || (fits && store(index, &blob, &packed))) {
        segment->extras[kind] = blob;
        segment->has_extra[kind] = index->has_changed = true;
    }
    buf_free(&packed);
}

bool index_read_extra(struct index *index, size_t segment, enum extra_kind kind, struct buf *out)
{
    struct blob blob = index->segments[segment].extras[kind];
    out->length = 0;
    return index->segments[segment].has_extra[kind] &&
           (blob.length == 0 || index_read(index, blob, out));
}

bool index_read_packed(const struct index *index, struct blob blob, struct buf *out)
{
    out->length = 0;
    if (blob.length == 0)
        return false;
    int fd = blob.is_new ? fileno(index->scratch) : index->stored_fd;
    ssize_t length = pread(fd, buf_reserve(out, blob.length), blob.length, blob.offset);
    out->length = MAX(length, 0);
    return out->length == blob.length;
}

bool index_read(struct index *index, struct blob blob, struct buf *out)
{
    struct buf packed = {0};
    out->length = 0;
    bool ok = index_read_packed(index, blob, &packed) &&
              mem_hash_bulk(packed.data, packed.length) == blob.hash &&
              ZSTD_decompress(buf_reserve(out, blob.plain_length), blob.plain_length, packed.data,
                              packed.length) == blob.plain_length;
    buf_free(&packed);
    if (ok)
        out->length = blob.plain_length;
    else if (blob.length > 0)
        index->is_damaged = true;
    return ok;
}

uint64_t index_digest(const struct index *index, size_t segment)
{
    const struct extent *extent = &index->source->extent;
    char block[DIGEST_BLOCK];
    uint64_t hashes[2] = {0};
    int64_t end = index->segments[segment].end.position.offset;
    /* The first segment's digest covers the header too. */
    for (int64_t at = segment ? index_start_of(index, segment).position.offset : 0; at < end;
         at += DIGEST_BLOCK) {
        ssize_t length = pread(extent->fd, block, MIN(DIGEST_BLOCK, end - at), extent->start + at);
        hashes[1] = mem_hash_bulk(block, MAX(length, 0));
        hashes[0] = mem_hash(hashes, sizeof hashes);
    }
    return hashes[0];
}
