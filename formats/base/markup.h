/* Text in HTML. */
#ifndef FORMATS_BASE_MARKUP_H
#define FORMATS_BASE_MARKUP_H

#include "formats/base/buf.h"

/* Fit for an element or a quoted attribute, and in ASCII, so that a page's charset does not matter.
 */
void html_add_text(struct buf *out, const char *text, size_t length);

/* The same for a string, which may be NULL. */
void html_add_string(struct buf *out, const char *text);

#endif
