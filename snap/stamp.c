#include "snap/stamp.h"

#define OPENING "ttyreel content "

enum { CONTENT_END = sizeof OPENING - 1 + 8, LARGEST_STILL = 1000000000 };

struct stamp stamp_of(const struct picture *picture)
{
    struct stamp stamp;
    snprintf(stamp.text, sizeof stamp.text, OPENING "%08x fonts %08x", picture->content,
             picture->scenes[0].scene.look->glyphs.fonts.stamp);
    return stamp;
}

enum likeness { UNREADABLE, UNSTAMPED, OTHER_CONTENT, OTHER_FONTS, SAME_STAMP };

/* The stamp comes after all recorded text, which could look like one. */
static const char *find_last_stamp(const struct buf *file)
{
    const char *last = NULL;
    for (const char *at = file->data;
         (at = memmem(at, file->data + file->length - at, OPENING, strlen(OPENING))); at++)
        last = at;
    return last;
}

static enum likeness compare(const struct picture *picture, const char *path, struct error *err)
{
    struct stamp ours = stamp_of(picture);
    struct buf file = {0};
    enum likeness likeness = UNREADABLE;
    if (buf_read_file(&file, path, LARGEST_STILL, err)) {
        buf_string(&file);
        const char *theirs = find_last_stamp(&file);
        if (!theirs)
            likeness = UNSTAMPED;
        else if (strncmp(theirs, ours.text, CONTENT_END) != 0)
            likeness = OTHER_CONTENT;
        else
            likeness = strncmp(theirs, ours.text, strlen(ours.text)) ? OTHER_FONTS : SAME_STAMP;
    }
    buf_free(&file);
    return likeness;
}

bool stamp_compare(const struct picture *picture, const char *path, struct error *err)
{
    enum likeness likeness = compare(picture, path, err);
    if (likeness == UNSTAMPED)
        return fail_with(err, STATUS_NO_MATCH,
                         "%s is out of date: it has no note of its content, which an optimiser may "
                         "have stripped; make it again",
                         path);
    if (likeness == OTHER_CONTENT)
        return fail_with(err, STATUS_NO_MATCH,
                         "%s is out of date: its cells, their styles or its look differ", path);
    return likeness != UNREADABLE;
}

void stamp_explain(const struct picture *picture, const char *path, struct error *err)
{
    struct error difference = *err;
    enum likeness likeness = compare(picture, path, &(struct error){0});
    if (likeness >= OTHER_FONTS)
        error_set(err, difference.status, "%s; it shows the same, but %s (--check-content passes)",
                  difference.message,
                  likeness == OTHER_FONTS ? "was drawn with other fonts, or other versions of them"
                                          : "was drawn otherwise, or changed since");
}
