#include "record/session/input_queue.h"

#include <fcntl.h>
#include <termios.h>
#include <unistd.h>

#include "formats/os/os.h"

enum { MAX_RAW_EOFS = 8 };
#define FIRST_SILENT_RETRY (100 * MILLISECOND)
#define FIRST_EOF_INTERVAL (10 * MILLISECOND)

void input_queue_open(struct input_queue *input, struct child *child)
{
    *input = (struct input_queue){.child = child, .eof_due = NEVER};
    write_queue_open(&input->write_queue, fcntl(child->master, F_DUPFD_CLOEXEC, 3));
}

void input_queue_add(struct input_queue *input, const char *bytes, size_t length)
{
    buf_add(&input->write_queue.queue, bytes, length);
}

void input_queue_answer(struct input_queue *input, const char *bytes, size_t length)
{
    input_queue_add(input, bytes, length);
    input->answers += length;
}

void input_queue_end(struct input_queue *input)
{
    input->eof_interval = FIRST_EOF_INTERVAL;
    input->eof_due = monotonic_now() + input->eof_interval;
}

/* On an empty line it ends the input; otherwise it hands over the line so far. */
static bool press_eof(struct input_queue *input)
{
    struct termios modes;
    if (tcgetattr(input->child->slave, &modes) != 0 ||
        write(input->write_queue.fd, &modes.c_cc[VEOF], 1) != 1)
        return false;
    input->line_length = 0;
    input->last_fed = monotonic_now();
    return true;
}

static void write_queue(struct input_queue *input)
{
    struct write_queue *write_queue = &input->write_queue;
    size_t longest = os_longest_line();
    while (write_queue_pending(write_queue) > 0) {
        if (input->line_length >= longest && child_reads_lines(input->child) && !press_eof(input))
            return;
        input->line_length %= longest;
        const char *next = write_queue->queue.data + write_queue->sent;
        size_t length = MIN(write_queue_pending(write_queue), longest - input->line_length);
        size_t lines_end = length;
        while (lines_end > 0 && next[lines_end - 1] != '\n' && next[lines_end - 1] != '\r')
            lines_end--;
        size_t written = write_queue_flush_some(write_queue, length);
        input->line_length =
            lines_end && written >= lines_end ? written - lines_end : input->line_length + written;
        if (written > 0)
            input->last_fed = monotonic_now();
        if (written < length)
            return;
    }
}

/*
 * A terminal's end-of-file is used up by one read, and is lost if the command first switches to raw
 * mode, as readline does. So it is sent again whenever the input is empty. In raw mode it is only a
 * key, so it is sent just a few times, at growing intervals: a nested program may be slow to start
 * reading.
 */
static void offer_eof(struct input_queue *input, micros last_output)
{
    micros now = monotonic_now();
    bool reads_lines = child_reads_lines(input->child);
    bool was_answered = last_output > input->last_fed;
    bool is_overdue = now - input->last_fed >= FIRST_SILENT_RETRY << input->raw_eofs;
    bool wanted = reads_lines || input->raw_eofs == 0 ||
                  (input->raw_eofs < MAX_RAW_EOFS && (was_answered || is_overdue));
    input->eof_interval = MIN(2 * input->eof_interval, SECOND / 4);
    if (wanted && !input->expects_more && write_queue_pending(&input->write_queue) == 0 &&
        !child_has_unread_input(input->child) && press_eof(input)) {
        if (!reads_lines)
            input->raw_eofs++;
        input->eof_interval = FIRST_EOF_INTERVAL;
    }
    input->eof_due = now + input->eof_interval;
}

micros input_queue_flush(struct input_queue *input, micros last_output)
{
    if (!input->child->alive) {
        input->write_queue.sent = input->write_queue.queue.length;
        return NEVER;
    }
    if (write_queue_pending(&input->write_queue) > 0)
        child_resume(input->child);
    bool has_typed = write_queue_pending(&input->write_queue) > input->answers;
    write_queue(input);
    input->answers = MIN(input->answers, write_queue_pending(&input->write_queue));
    if (has_typed)
        input->last_typed = input->last_fed;
    if (input->eof_due != NEVER && monotonic_now() >= input->eof_due)
        offer_eof(input, last_output);
    return input->eof_due;
}
