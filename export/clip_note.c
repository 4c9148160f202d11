#include "export/clip_note.h"

#include <netinet/in.h>

#include "formats/base/text.h"

/* A GIF's comment is in blocks, each after its length as a byte. 126 is '~', which no note has. */
enum { BLOCK = '~', MAX_WRAPPING = 16, MAX_NOTE = 1 << 24 };

#define OPENING "ttyreel demo "

static const struct {
    const char *before, *after;
    int before_length, after_length;
    int replaced; /* bytes at the clip's end, which `after` has again */
} wrappings[] = {
    [NOTE_IN_GIF] = {"\x21\xfe", "\0;", 2, 2, 1},
    [NOTE_IN_MARKUP] = {"<!--", "-->\n", 4, 4, 0},
    [NOTE_IN_MP4] = {"SIZEfree", "", 8, 0, 0},
    [NOTE_AFTER_END] = {"", "", 0, 0, 0},
};

static size_t count_blocks(const char *note)
{
    return (strlen(OPENING) + strlen(note)) / BLOCK + 1;
}

int64_t clip_note_size(const char *note)
{
    return (int64_t)count_blocks(note) * (BLOCK + 1) + MAX_WRAPPING;
}

void clip_note_append(struct outfile *out, enum note_place place, const char *note)
{
    struct buf text = {0};
    struct buf bytes = {0};
    size_t blocks = count_blocks(note);
    buf_printf(&text, OPENING "%s%*s", note, BLOCK, "");
    buf_add(&bytes, wrappings[place].before, wrappings[place].before_length);
    for (size_t i = 0; i < blocks; i++)
        buf_printf(&bytes, "%c%.*s", BLOCK, BLOCK, text.data + i * BLOCK);
    buf_add(&bytes, wrappings[place].after, wrappings[place].after_length);
    uint32_t size = htonl(bytes.length);
    if (place == NOTE_IN_MP4)
        memcpy(buf_string(&bytes), &size, sizeof size);
    fseeko(out->file, outfile_size(out) - wrappings[place].replaced, SEEK_SET);
    buf_flush(&bytes, out->file);
    buf_free(&bytes);
    buf_free(&text);
}

int64_t clip_note_read(const char *path, struct buf *note)
{
    static const char opening[] = "~" OPENING;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return -1;
    struct buf tail = {0};
    int64_t size = fseeko(file, 0, SEEK_END) == 0 ? ftello(file) : 0;
    int64_t start = MAX(size - MAX_NOTE, 0);
    if (fseeko(file, start, SEEK_SET) == 0)
        tail.length = fread(buf_reserve(&tail, size - start), 1, size - start, file);
    fclose(file);
    const char *end = buf_string(&tail) + tail.length;
    const char *last = buf_find_last(&tail, opening);
    /* Recorded text could look like a note, but would not end the file. */
    const char *at = last;
    for (; at && end - at > BLOCK && *at == BLOCK; at += BLOCK + 1)
        buf_add(note, at + 1, BLOCK);
    int64_t offset = at && at > last && end - at < MAX_WRAPPING ? start + (last - tail.data) : -1;
    buf_drop(note, offset < 0 ? note->length : strlen(OPENING));
    text_trim_end(note, " ");
    buf_free(&tail);
    return offset;
}

bool clip_note_compare_rest(struct outfile *out, enum note_place place, struct error *err)
{
    struct buf note = {0};
    int64_t length = outfile_size(out) - wrappings[place].replaced;
    bool has_note =
        place && clip_note_read(out->name, &note) == length + wrappings[place].before_length;
    buf_free(&note);
    return stream_compare_start(out->file, out->name, has_note ? length : INT64_MAX, err);
}
