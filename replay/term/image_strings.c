/* Gathers the control strings of images, which come in pieces and may be sent in chunks. */
#include <math.h>
#include <stdlib.h>

#include "replay/image/payload.h"
#include "replay/image/sixel.h"
#include "replay/term/state.h"

/* iTerm2's inline files. */
/* Of "a=1;b=2:data"; "" if it has none. */
static const char *value_of(const char *text, const char *key_and_sign)
{
    while (*text && *text != ':' && !text_starts_with(text, key_and_sign)) {
        text += strcspn(text, ";:");
        text += *text == ';';
    }
    return text_starts_with(text, key_and_sign) ? text + strlen(key_and_sign) : "";
}

/* In cells, pixels or hundredths of the screen. Returns pixels, or 0 for the image's own. */
static double read_length(const char *text, int cell, int cells)
{
    char *unit;
    double number = (double)strtol(text, &unit, 10);
    number *= text_starts_with(unit, "px") ? 1 : *unit == '%' ? cell * cells / 100.0 : cell;
    return fmin(fmax(number, 0), (double)cell * MAX_SCREEN_SIDE);
}

static struct rect fit(const struct term *term, const char *text, struct pixels size)
{
    const struct grid *grid = term->screen.grid;
    struct pixels cell = term->traits.cell;
    double width = read_length(value_of(text, "width="), cell.width, grid->cols);
    double height = read_length(value_of(text, "height="), cell.height, grid->rows);
    if (width < 1 || height < 1 || *value_of(text, "preserveAspectRatio=") != '0') {
        double room = (grid->cols - term->screen.cursor.x) * cell.width;
        double scale = fmin(width < 1 ? INFINITY : width / size.width,
                            height < 1 ? INFINITY : height / size.height);
        scale = fmin(isinf(scale) ? 1 : scale, room / size.width);
        width = size.width * scale;
        height = fmin(size.height * scale, INT32_MAX / 2.0);
    }
    return (struct rect){0, 0, (int)fmax(round(width), 1), (int)fmax(round(height), 1)};
}

static bool tees_images(const struct term *term)
{
    return term->tee && term->audience.gets_images;
}

/* Without its file's name. */
static void tee_iterm(struct term *term, const char *text, const char *data)
{
    static const char *const keys[] = {
        "width=", "height=", "preserveAspectRatio=", "doNotMoveCursor="};
    buf_add_string(term->tee, "\033]1337;File=inline=1");
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const char *value = value_of(text, keys[i]);
        if (*value)
            buf_printf(term->tee, ";%s%.*s", keys[i], (int)strspn(value, "0123456789%pxauto"),
                       value);
    }
    buf_printf(term->tee, "%s\a", data);
}

static void iterm_handle(struct term *term, const char *text)
{
    /* Any other file is a download. */
    if (*value_of(text, "inline=") != '1')
        return;
    struct image image = {0};
    const char *data = strchr(text, ':');
    unsigned fault = data ? payload_decode(data + 1, &image.data) : IMAGE_DAMAGED;
    fault = fault ? fault : payload_identify(&image);
    term->image_store.faults |= fault;
    if (fault) {
        buf_free(&image.data);
        return;
    }
    const struct placement placement = {.image = image_store_add_image(&term->image_store, image),
                                        .geometry = {{0, 0, image.size.width, image.size.height},
                                                     .box = fit(term, text, image.size)}};
    if (tees_images(term))
        tee_iterm(term, text, data);
    bool stays = *value_of(text, "doNotMoveCursor=") == '1';
    placing_show(term, placement,
                 PLACED_IN_CELLS | PLACED_INSTEAD_OF_TEXT |
                     (stays ? PLACED_WITHOUT_MOVING : PLACED_BEFORE_CURSOR));
}

/* Room for the largest image in Base64. */
enum { LONGEST_TEXT = MAX_IMAGE_BYTES / 3 * 4 + MAX_STRING };

#define SIXEL_PARAMETERS "0123456789;"

static bool is_of_image(struct string_piece piece)
{
    if (piece.introducer == 'P')
        return piece.text[strspn(piece.text, SIXEL_PARAMETERS)] == 'q';
    if (piece.introducer == '_')
        return piece.text[0] == 'G';
    return piece.introducer == ']' && (text_starts_with(piece.text, "1337;File") ||
                                       text_starts_with(piece.text, "1337;MultipartFile="));
}

/* gnuplot and older versions of chafa count on that to put the cursor below the image. */
static bool ends_in_newline(const char *sixels)
{
    const char *last = strrchr(sixels, '-');
    return last && !last[1 + strspn(last + 1, "\r\n")];
}

static void tee_sixel(struct term *term, const char *text)
{
    bool is_at_home = term->modes & MODE_SIXEL_AT_HOME;
    bool is_before_cursor = term->modes & MODE_SIXEL_BEFORE_CURSOR;
    buf_printf(term->tee, "%s%s\033P%s\033\\%s%s", is_at_home ? "\033[?80h" : "",
               is_before_cursor ? "\033[?8452h" : "", text, is_at_home ? "\033[?80l" : "",
               is_before_cursor ? "\033[?8452l" : "");
}

static void handle_sixel(struct term *term, const char *text)
{
    const char *data = strchr(text, 'q') + 1;
    const char *second = text_after(text + strspn(text, "0123456789"), ";");
    bool is_transparent = second && strtol(second, NULL, 10) == 1;
    struct image image = {.format = IMAGE_SIXEL};
    unsigned fault = sixel_measure(data, &image.size);
    term->image_store.faults |= fault;
    if (fault || image.size.width == 0 || image.size.height == 0)
        return;
    buf_add_string(&image.data, data);
    if (tees_images(term))
        tee_sixel(term, text);
    struct rect whole = {0, 0, image.size.width, image.size.height};
    placing_show(term,
                 (struct placement){.image = image_store_add_image(&term->image_store, image),
                                    .geometry = {whole, .box = whole}},
                 PLACED_IN_CELLS | (is_transparent ? 0 : PLACED_INSTEAD_OF_TEXT) |
                     (term->modes & MODE_SIXEL_AT_HOME ? PLACED_AT_HOME : 0) |
                     (term->modes & MODE_SIXEL_BEFORE_CURSOR ? PLACED_BEFORE_CURSOR : 0) |
                     (ends_in_newline(data) ? PLACED_ABOVE_CURSOR : 0));
}

/* Once the string is over the limit, the rest is dropped. */
static void gather(struct buf *gathered, const char *text, size_t length)
{
    buf_add(gathered, text, MIN(length, LONGEST_TEXT + 1 - gathered->length));
}

/* Empties what was gathered. */
static void handle_gathered(struct term *term, struct buf *gathered,
                            void (*handle)(struct term *, const char *))
{
    if (gathered->length > LONGEST_TEXT)
        term->image_store.faults |= IMAGE_OVERSIZED;
    else
        handle(term, buf_string(gathered));
    buf_free(gathered);
}

/*
 * Later chunks have only the keys m and q, or repeat those of the first, as ranger's do. Anything
 * else means that the rest will never come.
 */
static bool continues_chunks(const char *first, const char *text)
{
    if (kitty_repeats_keys(first, text))
        return true;
    for (size_t i = 0; text[i] && text[i] != ';'; i++)
        if (text[i + 1] == '=' && is_among(text[i], "fsvd"))
            return false;
    return true;
}

static void take_kitty_chunk(struct term *term, const char *text)
{
    struct buf *chunks = &term->image_chunks;
    const char *payload = strchr(text, ';');
    if (chunks->length > 0 && !continues_chunks(buf_string(chunks), text)) {
        term->image_store.faults |= IMAGE_DAMAGED;
        chunks->length = 0;
    }
    if (chunks->length == 0) {
        gather(chunks, text, strcspn(text, ";"));
        gather(chunks, ";", 1);
    }
    if (payload)
        gather(chunks, payload + 1, strlen(payload + 1));
    if (!kitty_goes_on(text))
        handle_gathered(term, chunks, kitty_handle);
}

static void take_iterm_string(struct term *term, const char *text)
{
    struct buf *chunks = &term->image_chunks;
    const char *rest;
    if ((rest = text_after(text, "File="))) {
        iterm_handle(term, rest);
    } else if ((rest = text_after(text, "MultipartFile="))) {
        chunks->length = 0;
        gather(chunks, rest, strlen(rest));
        gather(chunks, ":", 1);
    } else if (chunks->length > 0 && (rest = text_after(text, "FilePart="))) {
        gather(chunks, rest, strlen(rest));
    } else if (strcmp(text, "FileEnd") == 0) {
        handle_gathered(term, chunks, iterm_handle);
    }
}

static void handle_string(struct term *term, const char *text)
{
    if (text[0] == 'P')
        handle_sixel(term, text + 1);
    else if (text[0] == '_')
        take_kitty_chunk(term, text + strlen("_G"));
    else
        take_iterm_string(term, text + strlen("]1337;"));
}

void image_strings_take_piece(struct term *term, struct string_piece piece)
{
    struct buf *string = &term->image_string;
    if (piece.first && is_of_image(piece))
        buf_add_char(string, piece.introducer);
    if (string->length == 0)
        return;
    gather(string, piece.text, piece.length);
    if (piece.cancelled)
        buf_free(string);
    else if (piece.last)
        handle_gathered(term, string, handle_string);
}
