#include "export/edit/copier.h"

#include <stdlib.h>

#include "formats/source/log_reader.h"

bool copier_open(struct copier *copier, struct excerpt *excerpt, enum scratch_name name,
                 struct error *err)
{
    const struct cast_header *header = &excerpt->recording.header;
    *copier = (struct copier){excerpt, .shown = term_new(header->size)};
    term_set_traits(copier->shown, header->traits);
    player_open(&copier->player, &excerpt->recording, PLAYER_MASKED);
    term_tee_to(copier->player.term, &copier->tee, CAST_AUDIENCE);
    return temp_cast_open(&copier->temp, name, *header, err);
}

void copier_write(struct copier *copier, const char *bytes, size_t length)
{
    if (length == 0)
        return;
    term_write(copier->shown, 0, bytes, length);
    temp_cast_add_output(&copier->temp, copier->time, bytes, length);
}

void copier_flush(struct copier *copier, struct buf *text)
{
    copier_write(copier, text->data, text->length);
    text->length = 0;
}

void copier_pass_event(struct copier *copier)
{
    const struct cast_event *event = &copier->player.event;
    micros time = time_shifts_apply(&copier->shifts, event->time);
    if (event->code == CAST_RESIZE) {
        term_resize(copier->shown, event->size);
        temp_cast_add_resize(&copier->temp, time, event->size);
    } else if (event->code == CAST_MARKER) {
        char *label = recording_mask_text(&copier->excerpt->recording, event->data);
        temp_cast_add_event(&copier->temp, time, CAST_MARKER, label, strlen(label));
        free(label);
    } else if (event->code == CAST_EXIT || event->code == CAST_OUTPUT) {
        temp_cast_add_event(&copier->temp, time, event->code, event->data, event->length);
    }
    player_play(&copier->player, MOMENT_END);
}

void copier_copy_log(struct copier *copier, bool (*keeps)(void *user, const cJSON *entry),
                     void *user)
{
    const struct recording *recording = &copier->excerpt->recording;
    struct log_reader log;
    bool has_log = log_reader_open(&log, recording->source.path, &recording->source.header);
    for (cJSON *entry; has_log && (entry = log_reader_next(&log)); cJSON_Delete(entry)) {
        if (keeps && !keeps(user, entry))
            continue;
        cJSON *type = cJSON_DetachItemFromObjectCaseSensitive(entry, "type");
        if (copier->excerpt->redactor)
            redactor_mask_json(copier->excerpt->redactor, entry);
        if (recording->mask.text)
            json_change_strings(entry, recording->mask.text, recording->mask.user);
        cJSON_AddItemToObject(entry, "type", type);
        temp_cast_add_entry(&copier->temp, time_shifts_apply(&copier->shifts, eventlog_time(entry)),
                            entry);
    }
    log_reader_close(&log);
}

const char *copier_close(struct copier *copier, bool is_complete, struct error *err)
{
    player_close(&copier->player);
    term_free(copier->shown);
    buf_free(&copier->tee);
    free(copier->shifts.items);
    return temp_cast_close(&copier->temp, is_complete, err);
}
