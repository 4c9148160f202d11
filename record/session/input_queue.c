#include "record/session/input_queue.h"

#include <fcntl.h>
#include <termios.h>
#include <unistd.h>

/* In canonical mode the kernel drops the rest of a line longer than its buffer. */
#ifdef __linux__
enum { MAX_LINE = 4000 };
#else
enum { MAX_LINE = 1000 };
#endif

enum { MAX_RAW_EOFS = 8 };
#define FIRST_EOF_INTERVAL (10 * MILLISECOND)

void feeder_open(struct feeder *feeder, const struct child *child)
{
    *feeder = (struct feeder){.child = child, .eof_due = NEVER};
    outlet_open(&feeder->outlet, fcntl(child->master, F_DUPFD_CLOEXEC, 3));
}

void feeder_add(struct feeder *feeder, const char *bytes, size_t length)
{
    buf_add(&feeder->outlet.queue, bytes, length);
}

void feeder_end(struct feeder *feeder)
{
    feeder->eof_interval = FIRST_EOF_INTERVAL;
    feeder->eof_due = monotonic_now() + feeder->eof_interval;
}

/* On an empty line it ends the input; otherwise it hands over the line so far. */
static bool press_eof(struct feeder *feeder)
{
    struct termios modes;
    if (tcgetattr(feeder->child->slave, &modes) != 0 ||
        write(feeder->outlet.fd, &modes.c_cc[VEOF], 1) != 1)
        return false;
    feeder->line_length = 0;
    feeder->last_fed = monotonic_now();
    return true;
}

static void write_queue(struct feeder *feeder)
{
    struct outlet *outlet = &feeder->outlet;
    while (outlet_pending(outlet) > 0) {
        if (feeder->line_length >= MAX_LINE && child_reads_lines(feeder->child) &&
            !press_eof(feeder))
            return;
        feeder->line_length %= MAX_LINE;
        const char *next = outlet->queue.data + outlet->sent;
        size_t length = LESSER(outlet_pending(outlet), MAX_LINE - feeder->line_length);
        size_t lines_end = length;
        while (lines_end > 0 && next[lines_end - 1] != '\n' && next[lines_end - 1] != '\r')
            lines_end--;
        size_t written = outlet_flush_some(outlet, length);
        feeder->line_length =
            lines_end && written >= lines_end ? written - lines_end : feeder->line_length + written;
        if (written > 0)
            feeder->last_fed = monotonic_now();
        if (written < length)
            return;
    }
}

/*
 * A terminal's end-of-file is used up by one read, and is lost if the command
 * switches to raw mode first, as readline does. So it is offered again whenever
 * the input is empty: in raw mode, where it is only a key, just a few times.
 */
static void offer_eof(struct feeder *feeder, micros last_output)
{
    micros now = monotonic_now();
    bool reads_lines = child_reads_lines(feeder->child);
    bool wanted = reads_lines || feeder->raw_eofs == 0 ||
                  (feeder->raw_eofs < MAX_RAW_EOFS && last_output > feeder->last_fed);
    feeder->eof_interval = LESSER(2 * feeder->eof_interval, SECOND / 4);
    if (wanted && outlet_pending(&feeder->outlet) == 0 && !child_has_unread_input(feeder->child) &&
        press_eof(feeder)) {
        feeder->raw_eofs += !reads_lines;
        feeder->eof_interval = FIRST_EOF_INTERVAL;
    }
    feeder->eof_due = now + feeder->eof_interval;
}

micros feeder_flush(struct feeder *feeder, micros last_output)
{
    if (!feeder->child->alive) {
        feeder->outlet.sent = feeder->outlet.queue.length;
        return NEVER;
    }
    write_queue(feeder);
    if (feeder->eof_due != NEVER && monotonic_now() >= feeder->eof_due)
        offer_eof(feeder, last_output);
    return feeder->eof_due;
}
