/*
 * A line of ASCII at the end of a clip, where players ignore it. A demo's clips carry checksums of
 * their screens in it. It is no part of the bytes that --check compares.
 */
#ifndef EXPORT_CLIP_NOTE_H
#define EXPORT_CLIP_NOTE_H

#include "formats/base/buf.h"
#include "formats/base/outfile.h"

/* Where a format has room for one. */
enum note_place { NOTE_NOWHERE, NOTE_IN_GIF, NOTE_IN_MARKUP, NOTE_IN_MP4, NOTE_AFTER_END };

/* The most bytes that it adds. */
int64_t clip_note_size(const char *note);

/* For a finished clip. A failure shows in outfile_check. */
void clip_note_append(struct outfile *out, enum note_place place, const char *note);

/* Appends the file's note, and returns where it begins; -1 if it has none. */
int64_t clip_note_read(const char *path, struct buf *note);

/* As stream_compare, for a clip without its note and a file that may have one. */
bool clip_note_compare_rest(struct outfile *out, enum note_place place, struct error *err);

#endif
