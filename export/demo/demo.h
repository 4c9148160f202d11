/* A demo as its file has it: the options of the recorder and of the pictures, and the steps. */
#ifndef EXPORT_DEMO_DEMO_H
#define EXPORT_DEMO_DEMO_H

#include "export/options.h"
#include "record/launch_options.h"
#include "record/script/script.h"
#include "snap/still_request.h"

/* A `screenshot` line, with only the options that it gives itself. */
struct screenshot_plan {
    const char *where;
    struct still_request request;
    struct words given;
};

/* A moment of the recording that becomes a still, or with no plan a part of the text outputs. */
struct screenshot {
    const struct screenshot_plan *plan;
    micros time;
    int scrolled_back;
    bool has_lost_top; /* of the output since the last Enter */
};

/* A moment between two steps, whose screen --check-content compares. */
struct step_end {
    const char *where; /* of the step before it */
    micros real_time;
    struct moment moment; /* in the finished recording */
    bool is_at_rest;      /* only input can change the screen */
};

struct demo {
    const char *name; /* for messages */
    bool is_tape;
    struct launch_options launch;
    struct export_options clip;
    struct redact_options redact;
    struct words given;    /* the names of the options that are set */
    struct words required; /* in pairs: a program, and where that is said */
    const char *shell;
    bool has_real_clock, needs_marks, checks_content;
    bool has_theme; /* that no option names */
    struct theme theme;
    struct script script;
    const char *status; /* that its commands are expected to have; NULL for 0 */
    struct screenshot_plan *plans;
    size_t plan_count, plan_capacity;

    /* For a picture of a page. */
    const char *picture;
    const char *line; /* if it is a still of one command, with no steps */
    bool hides_command;

    /* What the steps leave as they run. */
    struct cues cues;
    struct screenshot *screenshots;
    size_t screenshot_count, screenshot_capacity;
    int scrolled_back;
    struct step_end *step_ends;
    size_t step_end_count, step_end_capacity;

    struct words owned;
    size_t files_read, bytes_read;
};

void demo_init(struct demo *demo);
void demo_free(struct demo *demo);

/* Takes over a string that is to last as long as the demo. */
char *demo_own(struct demo *demo, char *text);

/* The text of a file that is part of the demo, which owns it, without any BOM; or NULL. */
char *demo_read_text(struct demo *demo, const char *path, struct error *err);

/* Sets an option by its long name. The values are borrowed. */
bool demo_set(struct demo *demo, const char *name, const char *const *values, size_t count,
              struct error *err);

/* The value of an option as text, to see if it changes. */
void demo_describe_option(struct demo *demo, const char *name, struct buf *out);

/* It is borrowed until the next is added. */
struct screenshot_plan *demo_add_screenshot(struct demo *demo, const char *where, const char *path);

/* Does nothing if it has that one. */
void demo_add_output(struct demo *demo, const char *path);

#endif
