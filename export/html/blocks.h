/* A page's data lies in elements that hold JSON, deflated and in base64. */
#ifndef EXPORT_HTML_BLOCKS_H
#define EXPORT_HTML_BLOCKS_H

#include "formats/base/buf.h"

/* Writes blocks in order, and deflates them on all cores. */
struct block_writer;

struct block_writer *block_writer_new(FILE *file);

/* Takes over the JSON. Returns the bytes written so far, which the last few blocks are not in. */
int64_t block_writer_add(struct block_writer *writer, struct buf *json);

/* Writes the rest and frees it. Returns the bytes written in all. */
int64_t block_writer_close(struct block_writer *writer);

#endif
