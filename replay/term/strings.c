/* Titles, colours, and the queries about them and about the window. */
#include <stdlib.h>

#include "formats/theme.h"
#include "replay/term/internal.h"

/* A picture's cell at the default font size. */
enum { CELL_PIXELS_WIDE = 10, CELL_PIXELS_HIGH = 21 };

static void show_title(struct term *term, char *title)
{
    free(term->screen.title);
    term->screen.title = title;
    term_echo(term, "\033]2;%s\a", title);
}

static void set_title(struct term *term, const char *text)
{
    struct buf title = {0};
    for (size_t at = 0, length = strlen(text); at < length;) {
        uint32_t code;
        at += text_decode(text + at, length - at, &code);
        if (code < 0x7f || code >= 0xa0)
            text_add_code(&title, code);
    }
    if (term->hooks.mask_text)
        term->hooks.mask_text(term->hooks.masker, &title);
    if (title.length > MAX_TITLE)
        title.length = MAX_TITLE - text_unfinished(title.data, MAX_TITLE);
    show_title(term, buf_string(&title));
}

static void write_slot_name(int slot, int reset_offset, struct buf *out)
{
    if (slot < SLOT_FOREGROUND)
        buf_printf(out, "\033]%d;%d", 4 + reset_offset, slot);
    else
        buf_printf(out, "\033]%d", 10 + reset_offset + slot - SLOT_FOREGROUND);
}

static void write_definition(int slot, rgb value, int repeat, struct buf *out)
{
    int digits = repeat == 1 ? 2 : 4;
    write_slot_name(slot, 0, out);
    buf_printf(out, ";rgb:%0*x/%0*x/%0*x\033\\", digits, (value >> 16 & 255) * repeat, digits,
               (value >> 8 & 255) * repeat, digits, (value & 255) * repeat);
}

void strings_write_color(int slot, color value, struct buf *out)
{
    if (value != COLOR_DEFAULT) {
        write_definition(slot, value, 1, out);
        return;
    }
    write_slot_name(slot, 100, out);
    buf_add_string(out, "\033\\");
}

static void store_color(struct term *term, int slot, color value)
{
    if (term->hooks.echo && term->screen.colors[slot] != value)
        strings_write_color(slot, value, term->hooks.echo);
    term->screen.colors[slot] = value;
}

/* The answers describe the default theme, in which pictures will show the program. */
static void answer_color(struct term *term, int slot)
{
    const struct theme *theme = theme_named("dark");
    rgb value = term->screen.colors[slot] ? term->screen.colors[slot]
                : slot < SLOT_FOREGROUND  ? theme_color(theme, slot)
                : slot == SLOT_BACKGROUND ? theme->bg
                                          : theme->fg;
    if (term->hooks.replies)
        write_definition(slot, value, 0x101, term->hooks.replies);
}

/* Copies the next ';'-separated field, and returns false if there is none. */
static bool take_field(const char **text, struct label *field)
{
    if (**text != ';')
        return false;
    size_t length = strcspn(++*text, ";");
    snprintf(field->text, sizeof field->text, "%.*s", (int)length, *text);
    *text += length;
    return true;
}

static bool take_index(const char **text, int64_t *index)
{
    struct label field;
    return take_field(text, &field) && parse_integer(field.text, 0, 255, index);
}

static bool take_color(struct term *term, const char **text, int slot)
{
    struct label field;
    rgb value;
    if (!take_field(text, &field))
        return false;
    if (strcmp(field.text, "?") == 0)
        answer_color(term, slot);
    else if (rgb_parse(field.text, &value))
        store_color(term, slot, COLOR_RGB | value);
    return true;
}

static void reset_palette(struct term *term, const char *rest)
{
    for (int slot = 0; strlen(rest) <= 1 && slot < SLOT_FOREGROUND; slot++)
        store_color(term, slot, COLOR_DEFAULT);
    for (int64_t index; take_index(&rest, &index);)
        store_color(term, (int)index, COLOR_DEFAULT);
}

void strings_osc(struct term *term, const char *text)
{
    size_t digits = strspn(text, "0123456789");
    int number = digits >= 1 && digits <= 3 ? (int)strtol(text, NULL, 10) : -1;
    const char *rest = text + digits;
    if ((number == 0 || number == 2) && *rest == ';') {
        set_title(term, rest + 1);
    } else if (number == 4) {
        for (int64_t index; take_index(&rest, &index);)
            take_color(term, &rest, (int)index);
    } else if (number >= 10 && number <= 12) {
        for (int slot = SLOT_FOREGROUND + number - 10; slot < COLOR_SLOTS; slot++)
            take_color(term, &rest, slot);
    } else if (number == 104) {
        reset_palette(term, rest);
    } else if (number >= 110 && number <= 112) {
        store_color(term, SLOT_FOREGROUND + number - 110, COLOR_DEFAULT);
    }
}

/* Requests for settings and capabilities get a prompt "unknown". */
void strings_dcs(struct term *term, const char *text)
{
    if (text_starts_with(text, "$q") || text_starts_with(text, "+q"))
        term_reply(term, "\033P0%cr\033\\", text[0]);
}

void strings_window(struct term *term, const struct sequence *csi)
{
    struct size size = term_size(term);
    int request = sequence_param(csi, 0, 0);
    bool icon_only = sequence_param(csi, 1, 0) == 1;
    if (request == 14)
        term_reply(term, "\033[4;%d;%dt", size.rows * CELL_PIXELS_HIGH,
                   size.cols * CELL_PIXELS_WIDE);
    else if (request == 16)
        term_reply(term, "\033[6;%d;%dt", CELL_PIXELS_HIGH, CELL_PIXELS_WIDE);
    else if (request == 18 || request == 19)
        term_reply(term, "\033[%d;%d;%dt", request - 10, size.rows, size.cols);
    else if (request == 22 && !icon_only && term->title_depth < MAX_TITLE_STACK)
        term->title_stack[term->title_depth++] = mem_string(term->screen.title);
    else if (request == 23 && !icon_only && term->title_depth > 0)
        show_title(term, term->title_stack[--term->title_depth]);
}
