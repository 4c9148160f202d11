/* An image's bytes, as far as the terminal must understand them to give it its cells. */
#ifndef REPLAY_IMAGE_PAYLOAD_H
#define REPLAY_IMAGE_PAYLOAD_H

#include "replay/image/image_store.h"

/* These return 0, or an enum image_fault. */

/* From base64, which may come in padded pieces. */
unsigned payload_decode(const char *text, struct buf *out);

/* Appends what zlib data holds, if that is at most `max` bytes. */
unsigned payload_inflate(const struct buf *data, size_t max, struct buf *out);

/* Sets the format and the size from the header of a PNG, JPEG, GIF or plain TIFF file. */
unsigned payload_identify(struct image *image);

#endif
