#include "formats/source/input.h"

#include <errno.h>

enum { BLOCK = 1 << 16 };

void input_open(struct input *input, int fd)
{
    *input = (struct input){.file = mem_checked(gzdopen(fd, "rb"))};
    buf_string(&input->bytes);
}

void input_close(struct input *input)
{
    gzclose(input->file);
    buf_free(&input->bytes);
}

static void read_block(struct input *input)
{
    buf_drop(&input->bytes, input->at);
    input->at = 0;
    int length = gzread(input->file, buf_reserve(&input->bytes, BLOCK), BLOCK);
    input->bytes.length += GREATER(length, 0);
    buf_string(&input->bytes);
    if (length == BLOCK)
        return;
    int code;
    gzerror(input->file, &code);
    input->at_end = true;
    input->cut_short = code == Z_BUF_ERROR;
    if (code != Z_OK && !input->cut_short)
        input->fault = code == Z_ERRNO ? strerror(errno) : "its gzip data is damaged";
}

size_t input_fill(struct input *input, size_t wanted)
{
    while (input->bytes.length - input->at < wanted && !input->at_end)
        read_block(input);
    return input->bytes.length - input->at;
}

size_t input_measure_line(struct input *input, size_t limit)
{
    for (size_t searched = 0;;) {
        size_t available = input_fill(input, searched + 1);
        const char *newline = memchr(input_next(input) + searched, '\n', available - searched);
        if (newline)
            return newline + 1 - input_next(input);
        if (available == searched || available > limit)
            return available;
        searched = available;
    }
}

bool input_skip_nuls(struct input *input)
{
    bool any = false;
    for (; input_fill(input, 1) > 0 && *input_next(input) == '\0'; any = true)
        input->at++;
    return any;
}
