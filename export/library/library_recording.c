/* The library's recordings: their queries, screens and pictures. */
#include <stdlib.h>

#include "export/library/library_call.h"
#include "formats/base/text.h"
#include "formats/config/arguments.h"
#include "replay/position.h"
#include "snap/still_request.h"

_Static_assert((int)TTYREEL_INDEXED == COLOR_INDEXED && (int)TTYREEL_RGB == COLOR_RGB &&
                   (int)TTYREEL_OVERLINE == ATTR_OVERLINE,
               "a cell's colours and attributes are given as they are");
_Static_assert(sizeof((struct ttyreel_cell *)0)->text > (size_t)MAX_CLUSTER_CODES * UTF8_MAX,
               "any cluster fits a cell's text");

struct ttyreel_recording {
    char *path; /* as a name may come to mean a later run */
    cJSON *options;
    struct input_options input; /* borrows from the options */

    /* Open once a screen has been asked for, as finding the secrets takes a pass. */
    struct excerpt excerpt;
    struct player player;
    char *position; /* NULL until it is moved */
    struct moment moment;
};

static bool read_options(ttyreel_recording *handle, const char *options, struct error *err)
{
    struct input_options *input = &handle->input;
    input->redact.secrets = true;
    handle->options = library_parse_object(options, err);
    return handle->options &&
           fields_check_known((const struct field *[]){recording_fields, redact_fields, NULL},
                              handle->options, err) &&
           fields_read_json(recording_fields, &input->recording, handle->options, err) &&
           fields_read_json(redact_fields, &input->redact, handle->options, err) &&
           excerpt_check(&(struct excerpt_plan){0}, input, err);
}

static bool find_file(ttyreel_recording *handle, const char *which, struct error *err)
{
    if (which && !recording_can_be_read_twice(which))
        return fail(err, "%s can be read only once; save it to a file first", which);
    struct recording recording;
    if (recording_open(&recording, which, &handle->input.recording, false, err))
        handle->path = realpath(recording.source.path, NULL);
    recording_close(&recording);
    return handle->path != NULL;
}

ttyreel_recording *ttyreel_open(const char *recording, const char *options)
{
    struct library_call call;
    library_call_begin(&call);
    ttyreel_recording *handle = mem_alloc(1, sizeof *handle);
    handle->moment = MOMENT_END;
    if (library_call_end(&call, read_options(handle, options, &call.err) &&
                                    find_file(handle, recording, &call.err)))
        return handle;
    ttyreel_close(handle);
    return NULL;
}

void ttyreel_close(ttyreel_recording *recording)
{
    if (!recording)
        return;
    player_close(&recording->player);
    excerpt_close(&recording->excerpt);
    redact_options_free(&recording->input.redact);
    cJSON_Delete(recording->options);
    free(recording->position);
    free(recording->path);
    free(recording);
}

static bool add_handle(cJSON *params, const ttyreel_recording *handle, struct error *err)
{
    const cJSON *option;
    if (json_get(params, "name"))
        return fail(err, "\"name\" is not a parameter: the handle names the recording");
    json_add_text(params, "name", handle->path);
    cJSON_ArrayForEach (option, handle->options) {
        if (json_get(params, option->string))
            return fail(err, "\"%s\" was already given to ttyreel_open", option->string);
        json_add_copy(params, option->string, option);
    }
    return true;
}

static char *ask(const ttyreel_recording *handle, const char *name, const char *text,
                 enum reply_form form)
{
    struct library_call call;
    library_call_begin(&call);
    const struct op *op = op_named(name);
    cJSON *params = library_parse_object(text, &call.err);
    bool ok = params &&
              ((op && op->query) || fail(&call.err, "unknown query '%s'", name ? name : "")) &&
              (!handle || add_handle(params, handle, &call.err));
    char *result = ok ? library_dispatch(op, params, form, &call.err) : NULL;
    cJSON_Delete(params);
    library_call_end(&call, result != NULL);
    return result;
}

char *ttyreel_query(ttyreel_recording *recording, const char *query, const char *params)
{
    return ask(recording, query, params, AS_JSON);
}

char *ttyreel_query_text(ttyreel_recording *recording, const char *query, const char *params)
{
    return ask(recording, query, params, AS_TEXT);
}

static bool open_player(ttyreel_recording *handle, struct error *err)
{
    if (!handle)
        return fail(err, "the recording is NULL");
    if (handle->player.term)
        return true;
    const struct excerpt_plan plan = {handle->path, .shown = SHOWS_ANY, .several_passes = true};
    if (!excerpt_open(&handle->excerpt, &plan, &handle->input, err)) {
        excerpt_close(&handle->excerpt);
        handle->excerpt = (struct excerpt){0};
        return false;
    }
    player_open(&handle->player, &handle->excerpt.recording, PLAYER_MASKED);
    return true;
}

/* NULL on failure. */
static const struct screen *current_screen(ttyreel_recording *handle, struct error *err)
{
    bool ok = open_player(handle, err) && player_seek(&handle->player, handle->moment, err);
    return ok ? term_screen(handle->player.term) : NULL;
}

static bool seek(ttyreel_recording *handle, const char *position, struct error *err)
{
    struct recording *recording = &handle->excerpt.recording;
    struct moment moment;
    bool ok = position_find(recording, position, MOMENT_START, &moment, err) &&
              player_seek(&handle->player, moment, err);
    excerpt_warn(&handle->excerpt);
    recording->latest_asked = 0;
    recording->latest_position = NULL;
    if (ok) {
        free(handle->position);
        handle->position = mem_string(position);
        handle->moment = moment;
    }
    return ok;
}

int ttyreel_seek(ttyreel_recording *recording, const char *position)
{
    struct library_call call;
    library_call_begin(&call);
    bool ok = (position || fail(&call.err, "the position is NULL")) &&
              open_player(recording, &call.err) && seek(recording, position, &call.err);
    return library_call_end(&call, ok) ? 0 : -1;
}

int ttyreel_screen(ttyreel_recording *recording, struct ttyreel_screen *screen)
{
    struct library_call call;
    library_call_begin(&call);
    const struct screen *ours = current_screen(recording, &call.err);
    if (ours)
        *screen = (struct ttyreel_screen){
            .time = (double)player_time_at(&recording->player, recording->moment) / SECOND,
            .cols = ours->grid->cols,
            .rows = ours->grid->rows,
            .cursor_x = ours->cursor.x,
            .cursor_y = ours->cursor.y,
            .cursor_is_visible = ours->cursor_visible,
            .is_alternate = ours->alternate,
            .title = ours->title.text,
        };
    return library_call_end(&call, ours != NULL) ? 0 : -1;
}

char *ttyreel_screen_text(ttyreel_recording *recording)
{
    struct library_call call;
    struct buf text = {0};
    library_call_begin(&call);
    const struct screen *screen = current_screen(recording, &call.err);
    if (screen)
        screen_view_write(&(struct screen_view){.format = VIEW_TEXT}, screen, &text);
    return library_call_end(&call, screen != NULL) ? buf_string(&text) : NULL;
}

static bool read_cell(const struct grid *grid, int x, int y, struct ttyreel_cell *cell,
                      struct error *err)
{
    if (x < 0 || y < 0 || x >= grid->cols || y >= grid->rows)
        return fail(err, "cell %d,%d is not on the screen of %dx%d", x, y, grid->cols, grid->rows);
    const struct row *row = grid->screen[y];
    struct style style = row_style(row, x);
    struct buf text = {0};
    *cell =
        (struct ttyreel_cell){.width = row_text(row, x) == CELL_TAIL ? 0 : row_cell_width(row, x),
                              .foreground = style.fg,
                              .background = style.bg,
                              .attributes = style.attrs,
                              .link = row_link(row, x)};
    row_write_text(row, x, x + 1, &text);
    memcpy(cell->text, buf_string(&text), text.length);
    buf_free(&text);
    return true;
}

int ttyreel_cell(ttyreel_recording *recording, int x, int y, struct ttyreel_cell *cell)
{
    struct library_call call;
    library_call_begin(&call);
    const struct screen *screen = current_screen(recording, &call.err);
    bool ok = screen && read_cell(screen->grid, x, y, cell, &call.err);
    return library_call_end(&call, ok) ? 0 : -1;
}

/* `given` gets their names. */
static bool read_still_options(struct still_request *request, const cJSON *options,
                               struct words *given, struct error *err)
{
    const struct option_group groups[] = {{NULL, still_fields, .values = request},
                                          {NULL, look_fields, .values = &request->still.look},
                                          {0}};
    const cJSON *option;
    cJSON_ArrayForEach (option, options) {
        const struct option_group *group;
        const struct field *field = options_find(groups, option->string, &group);
        if (!field || text_choice("output|format|check|check-content|list-themes|no-config",
                                  field->name) >= 0)
            return fail(err, "\"%s\" is no option of a picture (see reel-snap --help-all)",
                        option->string);
        if (!field_read_json(field, (char *)group->values + field->offset, option, err))
            return false;
        words_add(given, field->name);
    }
    request->still.look.has_font_size = words_have(given, "font-size");
    return true;
}

static bool render(const ttyreel_recording *handle, struct still_request *request,
                   struct error *err)
{
    struct excerpt excerpt;
    if (!request->at && !request->command && !request->why)
        request->at = handle->position;
    bool ok = still_request_open(request, handle->path, NULL, &excerpt, err) &&
              still_request_make(request, &excerpt, excerpt.range.to, &(size_t){0}, err);
    excerpt_warn(&excerpt);
    excerpt_close(&excerpt);
    return ok;
}

void *ttyreel_render(ttyreel_recording *recording, const char *format, const char *options,
                     size_t *size)
{
    struct library_call call;
    struct error *err = &call.err;
    library_call_begin(&call);
    char *bytes = NULL;
    size_t length = 0;
    struct words given = {0};
    struct still_request request = DEFAULT_STILL_REQUEST;
    request.still.output = "-";
    request.still.format = text_choice(STILL_FORMATS, format ? format : "");
    request.still.stream = mem_checked(open_memstream(&bytes, &length));
    if (recording)
        request.input = recording->input;
    cJSON *object = library_parse_object(options, err);
    bool ok =
        object && (recording || fail(err, "the recording is NULL")) &&
        (request.still.format >= 0 || fail(err, "the format must be one of " STILL_FORMATS)) &&
        read_still_options(&request, object, &given, err) && still_request_check(&request, err) &&
        still_request_choose_format(&request, &given, err) && render(recording, &request, err);
    fclose(request.still.stream);
    cJSON_Delete(object);
    words_free(&given);
    if (size)
        *size = ok ? length : 0;
    if (library_call_end(&call, ok))
        return bytes;
    free(bytes);
    return NULL;
}
