#include "export/html/blocks.h"

#include <stdlib.h>
#include <zlib.h>

#include "formats/base/text.h"
#include "formats/base/thread_pool.h"
#include "formats/os/os.h"

/* A long page is worth a faster level than the default, though it comes out larger. */
enum { SLOTS = 8, CAREFUL_BLOCKS = 16, FAST_LEVEL = 3 };

struct block_writer {
    FILE *file;
    struct thread_pool *pool;
    struct buf slots[SLOTS]; /* the JSON, and then its element */
    size_t added, written;
    int64_t bytes;
};

static void *start_worker(void *user)
{
    (void)user;
    return mem_alloc(1, sizeof(struct buf));
}

static void end_worker(void *deflated)
{
    buf_free(deflated);
    free(deflated);
}

static void pack(void *user, void *deflated, size_t block)
{
    struct block_writer *writer = user;
    struct buf *slot = &writer->slots[block % SLOTS];
    uLongf length = compressBound(slot->length);
    char *bytes = buf_reserve(deflated, length);
    compress2((Bytef *)bytes, &length, (const Bytef *)slot->data, slot->length,
              block < CAREFUL_BLOCKS ? Z_DEFAULT_COMPRESSION : FAST_LEVEL);
    slot->length = 0;
    buf_add_string(slot, "<script type=\"application/octet-stream\">");
    text_add_base64(slot, bytes, length);
    buf_add_string(slot, "</script>\n");
}

struct block_writer *block_writer_new(FILE *file)
{
    struct block_writer *writer = mem_alloc(1, sizeof *writer);
    writer->file = file;
    writer->pool = thread_pool_new((struct pool_plan){MIN(os_core_count(), SLOTS) - 1, SLOTS, true,
                                                      writer, start_worker, end_worker, pack});
    return writer;
}

static void write_oldest(struct block_writer *writer)
{
    struct buf *slot = &writer->slots[writer->written++ % SLOTS];
    thread_pool_take(writer->pool);
    writer->bytes += (int64_t)slot->length;
    buf_flush(slot, writer->file);
    buf_free(slot);
}

int64_t block_writer_add(struct block_writer *writer, struct buf *json)
{
    if (writer->added - writer->written == SLOTS)
        write_oldest(writer);
    writer->slots[writer->added++ % SLOTS] = *json;
    *json = (struct buf){0};
    thread_pool_submit(writer->pool, false);
    return writer->bytes;
}

int64_t block_writer_close(struct block_writer *writer)
{
    while (writer->written < writer->added)
        write_oldest(writer);
    int64_t bytes = writer->bytes;
    thread_pool_free(writer->pool);
    free(writer);
    return bytes;
}
