/* The lines that a program prints on the main screen from some point on, as plain text. */
#ifndef RECORD_SESSION_NEW_OUTPUT_H
#define RECORD_SESSION_NEW_OUTPUT_H

#include "replay/analysis/transcriber.h"

/* Zeroed can be freed. It must not be moved once it has begun. */
struct new_output {
    struct transcriber transcriber;
    struct buf text;
    bool is_truncated; /* at 64 MB */
    bool has_redrawn;  /* some of it lies above where the cursor was */
};

/* Forgets what it has, and starts after that many characters. */
void new_output_begin(struct new_output *output, struct term *term, uint64_t char_count);

/* Adds the lines that are still on the screen, after which `text` is complete. */
void new_output_end(struct new_output *output);

/* Takes out the first lines, as far as they end as the lines of that text do. */
void new_output_drop_echo(struct new_output *output, const char *typed);

void new_output_free(struct new_output *output);

#endif
