#include "snap/svg/svg_ids.h"

#include <zlib.h>

#include "formats/base/units.h"

static struct label prefix_for(uint32_t checksum)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    struct label prefix = {{0}};
    for (int i = 0; i < SVG_ID_LENGTH; i++, checksum /= sizeof letters - 1)
        prefix.text[i] = letters[checksum % (sizeof letters - 1)];
    return prefix;
}

void svg_ids_replace(struct buf *document, const char *prefix)
{
    for (size_t i = 0; i < document->length; i++)
        if (document->data[i] >= SVG_ID[0] && document->data[i] < SVG_ID[0] + SVG_ID_LENGTH)
            document->data[i] = prefix[document->data[i] - SVG_ID[0]];
}

static uint32_t add_to_checksum(uint32_t checksum, const struct buf *bytes)
{
    return crc32_z(checksum, (const Bytef *)bytes->data, bytes->length);
}

void svg_ids_settle(struct buf *document)
{
    svg_ids_replace(document, prefix_for(add_to_checksum(0, document)).text);
}

static bool read_block(FILE *file, off_t offset, struct buf *block)
{
    block->length = 0;
    if (fseeko(file, offset, SEEK_SET) == 0)
        block->length = fread(buf_reserve(block, OUTPUT_BATCH), 1, OUTPUT_BATCH, file);
    return block->length > 0;
}

void svg_ids_settle_file(FILE *file)
{
    struct buf block = {0};
    uint32_t checksum = 0;
    for (off_t offset = 0; read_block(file, offset, &block); offset += OUTPUT_BATCH)
        checksum = add_to_checksum(checksum, &block);
    for (off_t offset = 0; read_block(file, offset, &block); offset += OUTPUT_BATCH) {
        svg_ids_replace(&block, prefix_for(checksum).text);
        if (fseeko(file, offset, SEEK_SET) == 0)
            buf_flush(&block, file);
    }
    fseeko(file, 0, SEEK_END);
    buf_free(&block);
}
