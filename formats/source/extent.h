/* The part of an open file that is read, and how its content is decoded. */
#ifndef FORMATS_SOURCE_EXTENT_H
#define FORMATS_SOURCE_EXTENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Where a zip's directory has a file. */
struct zip_member {
    uint64_t position, number;
};

/* Any number of inputs can read one that has a length. */
struct extent {
    int fd;
    int64_t start;
    int64_t length; /* -1 for a stream, which is read to its end, once */

    const struct zip_member *members; /* of a zip: its content is theirs, joined; borrowed */
    size_t member_count;
    int64_t content_end; /* where a job ends that others follow; else 0 */
    bool is_utf16;
    bool cr_ends_lines; /* each CR of the content reads as a line feed */
};

#endif
