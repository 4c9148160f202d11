/* Puts text into Markdown as code, so that it can never become markup. */
#ifndef FORMATS_BASE_MARKDOWN_H
#define FORMATS_BASE_MARKDOWN_H

#include "formats/base/buf.h"

/* Between backticks, on one line. */
void markdown_add_code(struct buf *out, const char *text);

/* Lines that each end in a newline, between fences. */
void markdown_add_block(struct buf *out, const char *lines);

/* For a block that is written in parts: the length of a fence that this text cannot end. */
size_t markdown_fence_for(const char *text);
void markdown_add_fence(struct buf *out, size_t length);

#endif
