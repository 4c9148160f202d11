/* ttyrec and BSD `script -r`: frames of output, each after its date and length in binary. */
#include "formats/base/text.h"
#include "formats/source/records.h"

enum { TTYREC_HEAD = 12, BSD_HEAD = 24 };

struct frame {
    uint64_t length, seconds, fraction;
    char direction; /* 'o' for output, 'i' for input; 's' and 'e' start and end */
};

static uint64_t read_unsigned(const char *bytes, int size, bool big_endian)
{
    uint64_t value = 0;
    for (int i = 0; i < size; i++)
        value = value << 8 | (unsigned char)bytes[big_endian ? i : size - 1 - i];
    return value;
}

static struct frame read_ttyrec_head(const char *head)
{
    return (struct frame){read_unsigned(head + 8, 4, false), read_unsigned(head, 4, false),
                          read_unsigned(head + 4, 4, false), 'o'};
}

/* It is in the byte order of the machine that wrote it, which its direction gives away. */
static struct frame read_bsd_head(const char *head)
{
    bool big_endian = head[20] == 0;
    uint64_t direction = read_unsigned(head + 20, 4, big_endian);
    return (struct frame){
        read_unsigned(head, 8, big_endian), read_unsigned(head + 8, 8, big_endian),
        read_unsigned(head + 16, 4, big_endian), (char)(direction < 0x80 ? direction : 0)};
}

static bool is_sound(struct frame frame)
{
    return frame.length <= MAX_EVENT_BYTES && frame.seconds <= UINT32_MAX &&
           frame.fraction <= SECOND && is_among(frame.direction, "oise");
}

static micros date_of(struct frame frame)
{
    return (micros)(frame.seconds * SECOND + frame.fraction);
}

static void read_frame(struct reader *reader, size_t head_size,
                       struct frame (*read_head)(const char *head))
{
    struct input *input = &reader->input;
    size_t available = input_fill(input, head_size);
    reader->position.line++;
    if (available == 0) {
        give_end(reader);
        return;
    }
    struct frame frame =
        available < head_size ? (struct frame){.direction = 'o'} : read_head(input_next(input));
    if (!is_sound(frame)) {
        give_up(reader, "damaged, or over the limit of 64 MB; the frames before it are used");
    } else if (input_fill(input, head_size + frame.length) < head_size + frame.length) {
        give_up(reader, "cut short; the frames before it are used");
    } else {
        note_date(reader, date_of(frame));
        if (frame.direction == 'o')
            give_output(reader, input_next(input) + head_size, frame.length);
        input->at += head_size + frame.length;
    }
}

/* Some recorders begin with the sequence that asks a terminal for their size. */
static void read_asked_size(const char *output, struct size *size)
{
    int64_t rows;
    int64_t cols;
    const char *end = scan_pair(text_after(output, "\033[8;"), ";", &rows, &cols);
    if (text_after(end, "t") && MAX(rows, cols) <= MAX_SCREEN_SIDE)
        *size = (struct size){(int)cols, (int)rows};
}

/* A ttyrec has no signature, so it is known only by its name or by --input-format. */
static enum header_result read_ttyrec_header(struct reader *reader, struct cast_header *header,
                                             struct error *err)
{
    enum { MAX_QUESTION_LENGTH = 16 };
    (void)err;
    struct input *input = &reader->input;
    if (!reader->is_forced || input_fill(input, TTYREC_HEAD + MAX_QUESTION_LENGTH) < TTYREC_HEAD ||
        !is_sound(read_ttyrec_head(input_next(input))))
        return HEADER_OF_ANOTHER_FORMAT;
    header->date = date_of(read_ttyrec_head(input_next(input)));
    read_asked_size(input_next(input) + TTYREC_HEAD, &header->size);
    return HEADER_READ;
}

static enum header_result read_bsd_header(struct reader *reader, struct cast_header *header,
                                          struct error *err)
{
    (void)err;
    if (input_fill(&reader->input, BSD_HEAD) < BSD_HEAD)
        return HEADER_OF_ANOTHER_FORMAT;
    struct frame first = read_bsd_head(input_next(&reader->input));
    if (!is_sound(first) || first.direction != 's')
        return HEADER_OF_ANOTHER_FORMAT;
    header->date = date_of(first);
    return HEADER_READ;
}

static void read_ttyrec_frame(struct reader *reader)
{
    read_frame(reader, TTYREC_HEAD, read_ttyrec_head);
}

static void read_bsd_frame(struct reader *reader)
{
    read_frame(reader, BSD_HEAD, read_bsd_head);
}

const struct source_format ttyrec_format = {"ttyrec", "frame", FORMAT_IS_BINARY, read_ttyrec_header,
                                            .read_record = read_ttyrec_frame};
const struct source_format bsd_script_format = {"script", "frame", FORMAT_IS_BINARY,
                                                read_bsd_header, .read_record = read_bsd_frame};
