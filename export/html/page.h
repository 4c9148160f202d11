/* What our pages share: their code and their head. */
#ifndef EXPORT_HTML_PAGE_H
#define EXPORT_HTML_PAGE_H

#include "formats/base/buf.h"

/*
 * Scripts or rules, up to a NULL, without comments and indentation. A blank line would end an embed
 * in Markdown, so those go too.
 */
void page_add_code(struct buf *out, const char *const *sources);

/* The rules of every page, and the scripts that every screen needs. */
void page_add_css(struct buf *css);
void page_add_scripts(struct buf *script, bool has_lists);

/*
 * Up to the end of the head. Its policy lets nothing run or apply but this script and these rules,
 * and nothing be fetched, unless `connects` lets it talk to its own server.
 */
void page_write_head(const char *title, struct buf *css, struct buf *script, bool connects,
                     struct buf *out);

#endif
