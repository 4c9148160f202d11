#include "snap/html/fragment.h"

#include <inttypes.h>

#include "formats/base/markup.h"
#include "formats/os/linked_file.h"
#include "snap/html/text_runs.h"

LINK_FILE(screen_css, "snap/html/screen.css");

static uint32_t class_of(const char *declarations)
{
    return (uint32_t)mem_hash(declarations, strlen(declarations));
}

static void write_rule(const char *declarations, struct buf *css)
{
    buf_printf(css, ".tr-%x.tr-%x{%s}\n", class_of(declarations), class_of(declarations),
               declarations);
}

static void char_run(const struct run_style *style, const char *text, size_t length,
                     struct buf *html)
{
    if (style)
        buf_printf(html, "<%s class=\"%s%str-%x", style->link ? "a" : "span",
                   run_kind_class(style->kind), style->kind == RUN_TEXT ? "" : " ",
                   class_of(style->declarations));
    if (style && style->link) {
        buf_add_string(html, "\" rel=\"noopener noreferrer\" href=\"");
        html_add_string(html, style->link);
    }
    buf_add_string(html, style ? "\">" : "");
    markup_add_text(html, IN_HTML, text, length);
    if (style)
        buf_add_string(html, style->link ? "</a>" : "</span>");
}

static void write_rows(struct style_table *table, const struct screen *screen, struct rect view,
                       struct buf *html)
{
    struct row_runs runs = {0};
    int back = MIN(table->look->options.scrolled_back, screen->grid->history_count);
    for (int y = view.top; y < view.bottom; y++) {
        row_runs_fill(&runs, table, screen, grid_row(screen->grid, y - back), view.left,
                      view.right);
        buf_add_string(html, "<span class=\"tr-row\">");
        const char *text = buf_string(&runs.text);
        for (size_t i = 0; i < runs.count; text += runs.runs[i++].bytes)
            char_run(runs.runs[i].style ? &table->styles[runs.runs[i].style - 1] : NULL, text,
                     runs.runs[i].bytes, html);
        buf_add_string(html, "</span>\n");
    }
    row_runs_free(&runs);
}

void fragment_write(struct look *look, const struct screen *screen, struct rect view,
                    struct buf *css, struct buf *html)
{
    struct style_table table = {.look = look};
    struct buf rows = {0};
    struct buf ground = {0};
    write_rows(&table, screen, view, &rows);
    style_table_write_ground(&table, screen, &ground);
    buf_printf(&ground, "width:%dch;font-size:%gpx;", view.right - view.left,
               look->options.type.font_size);
    for (size_t i = 0; i < table.image_count; i++)
        buf_printf(&ground, "--i%" PRIx64 ":url(data:image/png;base64,%s);", table.images[i].key,
                   buf_string(&table.images[i].base64));
    write_rule(buf_string(&ground), css);
    for (size_t i = 0; i < table.count; i++)
        write_rule(table.styles[i].declarations, css);
    buf_printf(html, "<pre class=\"tr-screen tr-%x\" tabindex=\"0\" role=\"group\" aria-label=\"",
               class_of(buf_string(&ground)));
    html_add_string(html, look->options.alt ? look->options.alt : "Terminal screen");
    buf_printf(html, "\">%s</pre>\n", buf_string(&rows));
    buf_free(&rows);
    buf_free(&ground);
    style_table_empty(&table);
}
