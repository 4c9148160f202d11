#include "formats/cast.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/base/mem.h"
#include "formats/json/json_string.h"

#define EXPORTER "reel-export"
#define LAST_SECOND_OF_9999 253402300799.0

enum { LARGEST_CELL = 1000 };

bool cast_header_from_json(struct cast_header *header, const cJSON *object, struct error *err)
{
    int version = json_integer(object, "version", -1);
    if (version < 1 || version > 3)
        return fail(err, "asciicast version %d is not supported (1, 2 and 3 are)", version);
    const cJSON *term = version == 3 ? json_get(object, "term") : object;
    const char *cols = version == 3 ? "cols" : "width";
    const char *rows = version == 3 ? "rows" : "height";
    struct size size = {json_integer(term, cols, -1), json_integer(term, rows, -1)};
    if (size.cols < 0 || size.rows < 0)
        return fail(err, "the asciicast header needs \"%s\" and \"%s\" as positive numbers", cols,
                    rows);

    const cJSON *env = json_get(object, "env");
    const char *type = version == 3 ? json_text(term, "type") : NULL;
    double date = json_number(object, "timestamp", 0);
    *header = (struct cast_header){
        .version = version,
        .size = size,
        .date = date > 0 && date <= LAST_SECOND_OF_9999 ? llround(date * SECOND) : 0,
        .idle_limit = json_seconds(object, "idle_time_limit"),
        .command = mem_string(json_text(object, "command")),
        .title = mem_string(json_text(object, "title")),
        .term = mem_string(type ? type : json_text(env, "TERM")),
        .shell = mem_string(json_text(env, "SHELL")),
        .cast_error = mem_string(json_text(object, "cast_error")),
    };
    const char *generator = json_text(object, "generator");
    header->is_export = generator && strcmp(generator, EXPORTER) == 0;
    const cJSON *cell = json_get(object, "cell_pixels");
    struct pixels pixels = {json_integer(cell, "width", 0), json_integer(cell, "height", 0)};
    if (MIN(pixels.width, pixels.height) > 0 && MAX(pixels.width, pixels.height) <= LARGEST_CELL)
        header->traits.cell = pixels;
    header->traits.has_narrow_emoji = json_flag(object, "narrow_emoji");
    struct error ignored;
    header->has_theme = theme_from_json(&header->theme, json_get(term, "theme"), &ignored);
    return true;
}

static void add_if_known(cJSON *object, const char *key, const char *text)
{
    if (text)
        json_add_text(object, key, text);
}

/* As version 2 or 3. */
static cJSON *cast_header_to_json(const struct cast_header *header)
{
    bool v3 = header->version == 3;
    cJSON *object = cJSON_CreateObject();
    json_add_count(object, "version", header->version);
    cJSON *term = v3 ? cJSON_AddObjectToObject(object, "term") : object;
    json_add_count(term, v3 ? "cols" : "width", header->size.cols);
    json_add_count(term, v3 ? "rows" : "height", header->size.rows);
    if (header->has_theme)
        cJSON_AddItemToObject(term, "theme", theme_to_json(&header->theme));
    if (header->date)
        json_add_count(object, "timestamp", header->date / SECOND);
    if (header->idle_limit)
        json_add_seconds(object, "idle_time_limit", header->idle_limit);
    add_if_known(object, "command", header->command);
    add_if_known(object, "title", header->title);
    add_if_known(object, "generator", header->is_export ? EXPORTER : NULL);
    add_if_known(object, "cast_error", header->cast_error);
    if (header->traits.cell.width) {
        cJSON *cell = cJSON_AddObjectToObject(object, "cell_pixels");
        json_add_count(cell, "width", header->traits.cell.width);
        json_add_count(cell, "height", header->traits.cell.height);
    }
    if (header->traits.has_narrow_emoji)
        cJSON_AddTrueToObject(object, "narrow_emoji");
    cJSON *env = cJSON_AddObjectToObject(object, "env");
    add_if_known(env, "SHELL", header->shell);
    add_if_known(v3 ? term : env, v3 ? "type" : "TERM", header->term);
    return object;
}

void cast_header_copy(struct cast_header *copy, const struct cast_header *header)
{
    *copy = *header;
    copy->command = mem_string(header->command);
    copy->title = mem_string(header->title);
    copy->term = mem_string(header->term);
    copy->shell = mem_string(header->shell);
    copy->cast_error = mem_string(header->cast_error);
}

void cast_header_free(struct cast_header *header)
{
    free(header->command);
    free(header->title);
    free(header->term);
    free(header->shell);
    free(header->cast_error);
    *header = (struct cast_header){0};
}

void cast_writer_start(struct cast_writer *writer, struct buf *out,
                       const struct cast_header *header)
{
    *writer = (struct cast_writer){.out = out, .version = header->version};
    cJSON *object = cast_header_to_json(header);
    json_write_line(out, object);
    cJSON_Delete(object);
}

void cast_writer_event(struct cast_writer *writer, micros time, enum cast_code code,
                       const char *data, size_t length)
{
    time = MAX(time, writer->previous);
    micros stamp = writer->version == 3 ? time - writer->previous : time;
    writer->previous = time;
    buf_printf(writer->out, "[%" PRId64 ".%06d, \"%c\", ", stamp / SECOND, (int)(stamp % SECOND),
               code);
    json_string_write(writer->out, data, length);
    buf_add_string(writer->out, "]\n");
}

void cast_writer_resize(struct cast_writer *writer, micros time, struct size size)
{
    char text[32];
    int length = snprintf(text, sizeof text, "%dx%d", size.cols, size.rows);
    cast_writer_event(writer, time, CAST_RESIZE, text, length);
}
