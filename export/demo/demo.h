/* A demo as its file has it: the options of the recorder and of the pictures, and the steps. */
#ifndef EXPORT_DEMO_DEMO_H
#define EXPORT_DEMO_DEMO_H

#include "export/options.h"
#include "record/launch_options.h"
#include "record/script/script.h"

/* A moment of the recording that becomes a still, or with no path a part of the text outputs. */
struct screenshot {
    const char *path;
    micros time;
    int scrolled_back;
};

struct demo {
    bool is_tape;
    struct launch_options launch;
    struct export_options clip;
    struct redact_options redact;
    struct words given;    /* the names of the options that are set */
    struct words required; /* in pairs: a program, and where that is said */
    const char *shell;
    bool has_real_clock, needs_marks;
    bool has_theme; /* that no option names */
    struct theme theme;
    struct script script;

    /* What the steps leave as they run. */
    struct cues cues;
    struct screenshot *screenshots;
    size_t screenshot_count, screenshot_capacity;
    int scrolled_back;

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

/* Does nothing if it has that one. */
void demo_add_output(struct demo *demo, const char *path);

#endif
