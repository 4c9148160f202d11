/* Titles, colours, and the queries about them and about the window. */
#include <stdlib.h>

#include "formats/theme.h"
#include "replay/term/ansi.h"
#include "replay/term/state.h"

/* Leaves nothing of a longer title behind, as snapshots store all of it. */
static void store_title(struct title *title, const struct buf *text)
{
    size_t length = text->length;
    if (length > MAX_TITLE)
        length = MAX_TITLE - text_unfinished(text->data, MAX_TITLE);
    *title = (struct title){0};
    memcpy(title->text, text->data, length);
}

void strings_mask_title(struct term *term, struct title *title)
{
    if (!term->mask.text)
        return;
    struct buf text = {0};
    buf_add_string(&text, title->text);
    term->mask.text(term->mask.user, &text);
    buf_string(&text);
    store_title(title, &text);
    buf_free(&text);
}

static void tee_title(struct term *term)
{
    state_tee(term, "\033]2;%s\a", term->screen.title.text);
}

static void set_title(struct term *term, const char *text)
{
    struct buf *title = &term->scratch;
    title->length = 0;
    for (size_t at = 0, length = strlen(text); at < length;) {
        uint32_t code;
        at += text_decode(text + at, length - at, &code);
        if (code < 0x7f || code >= 0xa0)
            text_add_code(title, code);
    }
    observers_tell(&term->watch.observers,
                   &(struct term_event){TERM_TITLE, term->stamps.now, .title = buf_string(title)});
    store_title(&term->screen.title, title);
    strings_mask_title(term, &term->screen.title);
    tee_title(term);
}

void strings_set_link(struct term *term, const char *target)
{
    struct buf text = {0};
    text_add_valid(&text, target, strlen(target));
    if (term->mask.text && text.length > 0)
        term->mask.text(term->mask.user, &text);
    memset(term->link, 0, strlen(term->link));
    if (text.length <= MAX_LINK && text_is_one_line(buf_string(&text), text.length))
        memcpy(term->link, text.data, text.length);
    term->pen.link = 0;
    buf_free(&text);
}

static void begin_link(struct term *term, const char *target)
{
    if (*target)
        observers_tell(&term->watch.observers,
                       &(struct term_event){TERM_LINK, term->stamps.now, .title = target});
    strings_set_link(term, target);
    if (term->tee && term->audience.gets_links)
        ansi_write_link(term->tee, term->link);
}

static void pop_title(struct term *term)
{
    term->screen.title = term->title_stack[--term->title_depth];
    tee_title(term);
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
    if (term->tee && term->screen.colors[slot] != value)
        strings_write_color(slot, value, term->tee);
    term->screen.colors[slot] = value;
}

/* The answers describe the theme in which pictures will show the program. */
static void answer_color(struct term *term, int slot)
{
    const struct theme *theme = term->theme ? term->theme : theme_named("dark");
    rgb value = term->screen.colors[slot] ? term->screen.colors[slot]
                : slot < SLOT_FOREGROUND  ? theme_color(theme, slot)
                : slot == SLOT_BACKGROUND ? theme->bg
                                          : theme->fg;
    if (term->replies)
        write_definition(slot, value, 0x101, term->replies);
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

static void handle_osc(struct term *term, const char *text)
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
    } else if (number == 8 && *rest == ';' && strchr(rest + 1, ';')) {
        begin_link(term, strchr(rest + 1, ';') + 1);
    } else if (number == 104) {
        reset_palette(term, rest);
    } else if (number >= 110 && number <= 112) {
        store_color(term, SLOT_FOREGROUND + number - 110, COLOR_DEFAULT);
    }
}

/* Requests for capabilities get a prompt "unknown". */
static void handle_dcs(struct term *term, const char *text)
{
    if (text_starts_with(text, "$q"))
        answer_setting(term, text + 2);
    else if (text_starts_with(text, "+q"))
        state_reply(term, "\033P0+r\033\\");
}

bool strings_take_piece(struct term *term, struct string_piece piece)
{
    observers_tell(&term->watch.observers,
                   &(struct term_event){TERM_STRING, term->stamps.now, .string = piece});
    image_strings_take_piece(term, piece);
    if (piece.first && !piece.cancelled && piece.introducer == ']')
        marks_handle(term, piece);
    if (!piece.first || !piece.last || piece.cancelled)
        return false;
    if (piece.introducer == ']') {
        handle_osc(term, piece.text);
        sections_handle(term, piece.text);
    }
    if (piece.introducer == 'P')
        handle_dcs(term, piece.text);
    return piece.introducer == ']' || piece.introducer == 'P';
}

void strings_window(struct term *term, const struct sequence *csi)
{
    struct size size = {term->screen.grid->cols, term->screen.grid->rows};
    int request = sequence_param(csi, 0, 0);
    bool icon_only = sequence_param(csi, 1, 0) == 1;
    if (request == 14)
        state_reply(term, "\033[4;%d;%dt", size.rows * term->traits.cell.height,
                    size.cols * term->traits.cell.width);
    else if (request == 16)
        state_reply(term, "\033[6;%d;%dt", term->traits.cell.height, term->traits.cell.width);
    else if (request == 18 || request == 19)
        state_reply(term, "\033[%d;%d;%dt", request - 10, size.rows, size.cols);
    else if (request == 22 && !icon_only && term->title_depth < MAX_TITLE_STACK)
        term->title_stack[term->title_depth++] = term->screen.title;
    else if (request == 23 && !icon_only && term->title_depth > 0)
        pop_title(term);
}
