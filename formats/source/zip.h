/* The files of a zip archive, through minizip. Nothing is unpacked to disk or held whole. */
#ifndef FORMATS_SOURCE_ZIP_H
#define FORMATS_SOURCE_ZIP_H

#include "formats/base/buf.h"
#include "formats/source/extent.h"

#define ZIP_MAGIC "PK\3\4"

enum { MAX_ZIP_FILES = 100000 };

struct zip;

/* The extent must have a length. A damaged archive shows when it is read or listed. */
struct zip *zip_open(struct extent extent);

/* Accepts NULL. */
void zip_close(struct zip *zip);

/* Appends some of the extent's members, each ending in a newline. False at the end or a fault. */
bool zip_read(struct zip *zip, struct buf *out, const char **fault);

/* Visits each file and folder. Returns why it could not, or NULL. */
const char *zip_list(struct zip *zip,
                     void (*visit)(void *user, const char *path, struct zip_member member),
                     void *user);

#endif
