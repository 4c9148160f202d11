#include "replay/query/screen_view.h"

#include "formats/theme.h"
#include "replay/term/ansi.h"

/* In the order of their bits. */
static const char *const attribute_names[] = {"bold",    "dim",     "italic", "underline", "blink",
                                              "reverse", "conceal", "strike", "overline"};
static const char *const underline_names[] = {"single", "double", "curly", "dotted", "dashed"};

/* A run of cells in one style that is not the default. */
struct styled_run {
    int x, y, width;
    struct style style;
    struct buf text;
};

/* Moves to the run after this one, which starts out zeroed. Frees the text after the last. */
static bool next_run(const struct grid *grid, struct styled_run *run)
{
    for (run->x += run->width; run->y < grid->rows; run->y++, run->x = 0) {
        const struct row *row = grid->screen[run->y];
        for (int end = row_styled_end(row, grid->cols); run->x < end; run->x += run->width) {
            run->style = row_style(row, run->x);
            for (run->width = 1; run->x + run->width < end; run->width++) {
                struct style next = row_style(row, run->x + run->width);
                if (!style_equal(&next, &run->style))
                    break;
            }
            if (style_is_default(&run->style))
                continue;
            run->text.length = 0;
            row_write_text(row, run->x, run->x + run->width, &run->text);
            return true;
        }
    }
    buf_free(&run->text);
    return false;
}

static void add_color(cJSON *object, const char *key, color value)
{
    if (value & COLOR_INDEXED)
        json_add_count(object, key, value & COLOR_VALUE);
    else
        json_add_text(object, key, value ? rgb_format(value).text : NULL);
}

static void add_spans(const struct grid *grid, cJSON *spans)
{
    for (struct styled_run run = {0}; next_run(grid, &run);) {
        cJSON *span = json_push_object(spans);
        json_add_count(span, "x", run.x);
        json_add_count(span, "y", run.y);
        json_add_count(span, "width", run.width);
        json_add_text(span, "text", buf_string(&run.text));
        add_color(span, "fg", run.style.fg);
        add_color(span, "bg", run.style.bg);
        cJSON *attrs = cJSON_AddArrayToObject(span, "attrs");
        for (size_t bit = 0; bit < COUNT_OF(attribute_names); bit++)
            if (run.style.attrs >> bit & 1)
                cJSON_AddItemToArray(attrs, cJSON_CreateString(attribute_names[bit]));
        if (run.style.underline_shape != UNDERLINE_SINGLE)
            json_add_text(span, "underline", underline_names[run.style.underline_shape]);
        if (run.style.underline_color)
            add_color(span, "underlineColor", run.style.underline_color);
    }
}

static bool is_same_link(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

/* Most screens have none, and then no list. */
static void add_links(const struct grid *grid, cJSON *object)
{
    cJSON *links = NULL;
    struct buf text = {0};
    for (int y = 0; y < grid->rows; y++) {
        const struct row *row = grid->screen[y];
        for (int x = 0, end = 0; row->extras && x < row->length; x = end) {
            while (end < row->length && is_same_link(row_link(row, end), row_link(row, x)))
                end++;
            if (!row_link(row, x))
                continue;
            links = links ? links : cJSON_AddArrayToObject(object, "links");
            cJSON *link = json_push_object(links);
            text.length = 0;
            row_write_text(row, x, end, &text);
            json_add_count(link, "x", x);
            json_add_count(link, "y", y);
            json_add_count(link, "width", end - x);
            json_add_text(link, "text", buf_string(&text));
            json_add_text(link, "url", row_link(row, x));
        }
    }
    buf_free(&text);
}

static void add_lines(const struct grid *grid, int from, int to, cJSON *lines)
{
    struct buf text = {0};
    for (int y = from; y < to; y++) {
        text.length = 0;
        row_write_text(grid_row(grid, y), 0, row_text_end(grid_row(grid, y)), &text);
        cJSON_AddItemToArray(lines, cJSON_CreateString(buf_string(&text)));
    }
    buf_free(&text);
}

void screen_view_add_json(const struct screen_view *view, const struct screen *screen,
                          cJSON *object)
{
    const struct grid *grid = screen->grid;
    json_add_count(object, "cols", grid->cols);
    json_add_count(object, "rows", grid->rows);
    json_add_seconds(object, "time", view->time);
    json_add_text(object, "title", screen->title.text);
    cJSON_AddBoolToObject(object, "alternate", screen->alternate);
    cJSON *cursor = cJSON_AddObjectToObject(object, "cursor");
    json_add_count(cursor, "x", screen->cursor.x);
    json_add_count(cursor, "y", screen->cursor.y);
    cJSON_AddBoolToObject(cursor, "visible", screen->cursor_visible);
    add_lines(grid, 0, grid->rows, cJSON_AddArrayToObject(object, "lines"));
    add_spans(grid, cJSON_AddArrayToObject(object, "spans"));
    add_links(grid, object);
    if (view->scrollback)
        add_lines(grid, -grid->history_count, 0, cJSON_AddArrayToObject(object, "scrollback"));
}

static void write_rows(const struct screen_view *view, const struct grid *grid, struct buf *out)
{
    struct ansi_writer writer = {.out = out};
    size_t last_content = out->length;
    for (int y = view->scrollback ? -grid->history_count : 0; y < grid->rows; y++) {
        const struct row *row = grid_row(grid, y);
        int end = view->format == VIEW_ANSI ? row_styled_end(row, grid->cols) : row_text_end(row);
        if (view->format == VIEW_ANSI)
            ansi_write_cells(&writer, row, 0, end);
        else
            row_write_text(row, 0, end, out);
        ansi_set_pen(&writer, &(struct style){0});
        buf_add_char(out, '\n');
        if (end > 0)
            last_content = out->length;
    }
    out->length = last_content;
}

static void write_color_words(struct buf *out, const char *role, color value)
{
    static const char *const names[] = {"black", "red",     "green", "yellow",
                                        "blue",  "magenta", "cyan",  "white"};
    unsigned number = value & COLOR_VALUE;
    if (value & COLOR_RGB)
        buf_printf(out, " %s=%s", role, rgb_format(number).text);
    else if (value && number < 16)
        buf_printf(out, " %s=%s%s", role, number >= 8 ? "bright-" : "", names[number % 8]);
    else if (value)
        buf_printf(out, " %s=%u", role, number);
}

static void write_attrs(const struct screen_view *view, const struct screen *screen,
                        struct buf *out)
{
    buf_printf(out, "%dx%d, cursor at x=%d y=%d (%s), %s screen\n", screen->grid->cols,
               screen->grid->rows, screen->cursor.x, screen->cursor.y,
               screen->cursor_visible ? "visible" : "hidden",
               screen->alternate ? "alternate" : "main");
    write_rows(view, screen->grid, out);
    const char *gap = "\n";
    for (struct styled_run run = {0}; next_run(screen->grid, &run); gap = "") {
        buf_printf(out, "%sy=%d x=%d-%d \"%s\":", gap, run.y, run.x, run.x + run.width - 1,
                   buf_string(&run.text));
        for (size_t bit = 0; bit < COUNT_OF(attribute_names); bit++)
            if (run.style.attrs >> bit & 1)
                buf_printf(out, " %s", attribute_names[bit]);
        if (run.style.underline_shape != UNDERLINE_SINGLE)
            buf_printf(out, " shape=%s", underline_names[run.style.underline_shape]);
        write_color_words(out, "fg", run.style.fg);
        write_color_words(out, "bg", run.style.bg);
        write_color_words(out, "underline", run.style.underline_color);
        buf_add_char(out, '\n');
    }
}

void screen_view_write(const struct screen_view *view, const struct screen *screen, struct buf *out)
{
    if (view->format == VIEW_JSON) {
        cJSON *object = cJSON_CreateObject();
        screen_view_add_json(view, screen, object);
        json_write_line(out, object);
        cJSON_Delete(object);
    } else if (view->format == VIEW_ATTRS) {
        write_attrs(view, screen, out);
    } else {
        write_rows(view, screen->grid, out);
    }
}
