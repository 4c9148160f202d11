/* Copies the parts of a masked recording that are kept, on a clock of its own. */
#ifndef EXPORT_EDIT_COPIER_H
#define EXPORT_EDIT_COPIER_H

#include "export/cast/temp_cast.h"
#include "export/edit/time_shifts.h"
#include "replay/excerpt.h"

/* It must not be moved. */
struct copier {
    struct excerpt *excerpt;
    struct player player;
    struct buf tee;
    struct term *shown; /* what the copy shows */
    struct temp_cast temp;
    struct time_shifts shifts;
    micros time; /* of the copy's last output */
};

/* Close it even if this fails. */
bool copier_open(struct copier *copier, struct excerpt *excerpt, enum scratch_name name,
                 struct error *err);

/* At the copier's time. */
void copier_write(struct copier *copier, const char *bytes, size_t length);

/* Writes the text and empties it. */
void copier_flush(struct copier *copier, struct buf *text);

/*
 * Plays and copies the readied event, which must not be one that prints. Typed keys are left out.
 */
void copier_pass_event(struct copier *copier);

/*
 * Copies the log's entries that `keeps` wants, or all if it is NULL, masked and at their new times.
 */
void copier_copy_log(struct copier *copier, bool (*keeps)(void *user, const cJSON *entry),
                     void *user);

/* As temp_cast_close. The caller may have taken the shifts. */
const char *copier_close(struct copier *copier, bool is_complete, struct error *err);

#endif
