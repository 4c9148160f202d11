/* A run as one HTML file: its report, with a player. */
#ifndef EXPORT_HTML_HTML_CLIP_H
#define EXPORT_HTML_HTML_CLIP_H

#include "export/options.h"
#include "formats/base/outfile.h"
#include "snap/scene/look.h"

bool html_clip_write(struct excerpt *excerpt, const struct timeline *timeline, struct look *look,
                     const struct export_options *options, struct outfile *out, struct error *err);

#endif
