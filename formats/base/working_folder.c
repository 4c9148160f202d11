#include "formats/base/working_folder.h"

#include <stdlib.h>

#include "formats/base/outfile.h"
#include "formats/base/text.h"

/* Goes from a resolved path to one of its entries. */
static void descend(struct buf *path, const char *name)
{
    if (strcmp(name, "..") == 0) {
        const char *slash = strrchr(buf_string(path), '/');
        path->length = slash ? (size_t)(slash - path->data) : 0;
    } else if (*name && strcmp(name, ".") != 0) {
        buf_printf(path, "/%s", name);
    }
    char *real = realpath(buf_string(path), NULL);
    if (real) {
        path->length = 0;
        buf_add_string(path, strcmp(real, "/") == 0 ? "" : real);
    }
    free(real);
}

char *working_folder_locate(const char *path)
{
    char *here = realpath(".", NULL);
    if (!here)
        return NULL;
    const char *root = strcmp(here, "/") == 0 ? "" : here;
    char *target = follow_dangling_links(path);
    struct buf resolved = {0};
    buf_add_string(&resolved, *target == '/' ? "" : root);
    for (char *rest = target; rest;)
        descend(&resolved, strsep(&rest, "/"));
    char *inside = mem_string(text_after(text_after(buf_string(&resolved), root), "/"));
    buf_free(&resolved);
    free(target);
    free(here);
    return inside;
}
