/* Escapes text for HTML and SVG, so that it can never become markup. */
#ifndef FORMATS_BASE_MARKUP_H
#define FORMATS_BASE_MARKUP_H

#include "formats/base/buf.h"

enum markup {
    IN_HTML, /* an element or a quoted attribute; ASCII, so the page's charset does not matter */
    IN_SVG,  /* an element */
    IN_SVG_ATTRIBUTE, /* between double quotes */
};

/* A character that the language does not allow becomes U+FFFD. */
void markup_add_text(struct buf *out, enum markup where, const char *text, size_t length);

/* The same for a string in HTML. NULL adds nothing. */
void html_add_string(struct buf *out, const char *text);

/* Appends the text of markup that we wrote, without its tags. */
void markup_read_text(struct buf *out, const char *markup);

#endif
