/*
 * What the logs of CI services share. Their stamps become the clock. Their sections become
 * markers, and marks in the output (see SECTION_OSC), so that they are read like commands.
 */
#ifndef FORMATS_SOURCE_CI_LOG_H
#define FORMATS_SOURCE_CI_LOG_H

#include "formats/base/text.h"
#include "formats/source/records.h"

/* Some bytes of the input. A NUL follows the line that they are part of. */
struct text_range {
    const char *start, *end;
};

/* The first lines of the file, with a NUL after them. */
const char *ci_head(struct reader *reader);

/* The first of them that begins with this, or NULL. */
const char *ci_find_line(const char *head, const char *start);

/* For the end of a read_header. A date of 0 is unknown. */
enum header_result ci_accept(struct reader *reader, struct cast_header *header, micros date);

/* Passes the next line, without its LF and any CR before that, to `read_line`; or gives the end. */
void ci_read_record(struct reader *reader, bool keeps_returns,
                    void (*read_line)(struct reader *reader, struct text_range line));

/* Outputs text on the open line, or a new one. */
void ci_print(struct reader *reader, struct text_range text);
void ci_print_line(struct reader *reader, struct text_range text);
void ci_end_line(struct reader *reader);

/* For `read_line`: what follows its line, as far as CI_LOOKAHEAD bytes. No NUL need end it. */
enum { CI_LOOKAHEAD = 1 << 15 };
struct text_range ci_following(const struct reader *reader);

/* The open line, if any, is its heading. A branch runs beside the branches before it. */
void ci_begin_section(struct reader *reader, struct text_range name);
void ci_begin_branch(struct reader *reader, struct text_range name);

/* Ends the innermost section of that name, or of any if it is empty. */
void ci_end_section(struct reader *reader, struct text_range name);

/* Names a moment, and begins no section. */
void ci_mark(struct reader *reader, struct text_range name);

/* For sections that last until the next: call before the clock moves on to that one's date. */
void ci_end_step(struct reader *reader, micros next_date);

/* Prints the heading in bold. */
void ci_begin_step(struct reader *reader, struct text_range heading);

/* Exempts the innermost section from being blamed for a later failure. */
void ci_spare_section(struct reader *reader);

/* The result of a section, as SECTION_OSC chooses it. A negative status is not known. */
void ci_give_result(struct reader *reader, enum outcome outcome, int64_t status,
                    struct text_range name);

/* The job's own. Of several failures it keeps the first status; a pass overrules them. */
void ci_note_outcome(struct reader *reader, enum outcome outcome, int64_t status);

/* Both of those, for a failure. */
void ci_fail(struct reader *reader, enum outcome outcome, int64_t status);

/* The number after those words, wherever they are in the text; else -1. */
int64_t ci_find_status(const char *text, const char *words);

/* The text after any colours and erases at its start. */
const char *ci_skip_styles(const char *text);

static inline struct text_range text_range_of(const char *text)
{
    return (struct text_range){text, text + strlen(text)};
}

#define NO_NAME text_range_of("")

#endif
