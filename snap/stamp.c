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

enum stamp_match { UNREADABLE, UNSTAMPED, OTHER_CONTENT, OTHER_FONTS, SAME_STAMP };

/* The stamp comes after all recorded text, which could look like one. */
static const char *find_last_stamp(const struct buf *file)
{
    const char *last = NULL;
    for (const char *at = file->data;
         (at = memmem(at, file->data + file->length - at, OPENING, strlen(OPENING))); at++)
        last = at;
    return last;
}

static enum stamp_match compare(const struct picture *picture, const char *path, struct error *err)
{
    struct stamp ours = stamp_of(picture);
    struct buf file = {0};
    enum stamp_match stamp_match = UNREADABLE;
    if (buf_read_file(&file, path, LARGEST_STILL, err)) {
        buf_string(&file);
        const char *theirs = find_last_stamp(&file);
        if (!theirs)
            stamp_match = UNSTAMPED;
        else if (strncmp(theirs, ours.text, CONTENT_END) != 0)
            stamp_match = OTHER_CONTENT;
        else
            stamp_match = strncmp(theirs, ours.text, strlen(ours.text)) ? OTHER_FONTS : SAME_STAMP;
    }
    buf_free(&file);
    return stamp_match;
}

bool stamp_compare(const struct picture *picture, const char *path, struct error *err)
{
    enum stamp_match stamp_match = compare(picture, path, err);
    if (stamp_match == UNSTAMPED)
        return fail_with(err, STATUS_NO_MATCH,
                         "%s is out of date: it has no note of its content, which an optimiser may "
                         "have stripped; make it again",
                         path);
    if (stamp_match == OTHER_CONTENT)
        return fail_with(err, STATUS_NO_MATCH,
                         "%s is out of date: its cells, their styles or its look differ", path);
    return stamp_match != UNREADABLE;
}

void stamp_explain(const struct picture *picture, const char *path, struct error *err)
{
    struct error difference = *err;
    enum stamp_match stamp_match = compare(picture, path, &(struct error){0});
    if (stamp_match >= OTHER_FONTS)
        error_set(err, difference.status, "%s; it shows the same, but %s (--check-content passes)",
                  difference.message,
                  stamp_match == OTHER_FONTS
                      ? "was drawn with other fonts, or other versions of them"
                      : "was drawn otherwise, or changed since");
}
