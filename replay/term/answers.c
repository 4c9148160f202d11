/* What the program is told of the terminal's state, when no real terminal is there to tell it. */
#include "replay/term/pen.h"
#include "replay/term/state.h"

/* libvterm gives the position on the screen, also in origin mode. */
static void report_position(struct term *term, bool is_private)
{
    struct point origin = cursor_origin(term);
    state_reply(term, is_private ? "\033[?%d;%d;1R" : "\033[%d;%dR",
                term->screen.cursor.y - origin.y + 1, term->screen.cursor.x - origin.x + 1);
}

void answer_status(struct term *term, const struct sequence *csi)
{
    /* No printer, keys unlocked, an American keyboard, no locator, and so on. */
    static const char *const devices[] = {
        [15] = "13",   [25] = "20", [26] = "27;1;0;0", [55] = "53",
        [56] = "57;0", [75] = "70", [85] = "83"};
    size_t request = sequence_param(csi, 0, 0);
    if (request == 5)
        state_reply(term, csi->leader ? "\033[?0n" : "\033[0n");
    else if (request == 6)
        report_position(term, csi->leader);
    else if (csi->leader && request < COUNT_OF(devices) && devices[request])
        state_reply(term, "\033[?%sn", devices[request]);
}

/* As a VT400 does: the negated sum of the characters. */
void answer_checksum(struct term *term, const struct sequence *csi)
{
    struct rect area = rectangle_named(term, csi, 2);
    uint32_t sum = 0;
    for (int y = area.top; term->replies && y < area.bottom; y++) {
        for (int x = area.left; x < area.right; x++) {
            struct cluster text;
            row_read_cluster(term->screen.grid->screen[y], x, &text);
            sum += text.codes[0];
        }
    }
    state_reply(term, "\033P%d!~%04X\033\\", sequence_param(csi, 0, 0), -sum & 0xffff);
}

static bool write_setting(const struct term *term, const char *name, struct buf *out)
{
    struct rect margins = term->margins;
    if (strcmp(name, "m") == 0) {
        pen_write(&term->pen, out);
        buf_drop(out, strlen("\033["));
    } else if (strcmp(name, "r") == 0) {
        buf_printf(out, "%d;%dr", margins.top + 1, margins.bottom);
    } else if (strcmp(name, "s") == 0) {
        buf_printf(out, "%d;%ds", margins.left + 1, margins.right);
    } else if (strcmp(name, " q") == 0) {
        buf_printf(out, "%d q", 2 * term->screen.cursor_shape + 1 + term->has_steady_cursor);
    } else if (strcmp(name, "\"q") == 0) {
        buf_printf(out, "%d\"q", !!(term->pen.protection & PROTECTED_BY_DEC));
    } else if (strcmp(name, "\"p") == 0) {
        buf_add_string(out, "64;1\"p");
    } else if (strcmp(name, "t") == 0 || strcmp(name, "*|") == 0) {
        buf_printf(out, "%d%s", term->screen.grid->rows, name);
    }
    return out->length > 0;
}

void answer_setting(struct term *term, const char *name)
{
    term->scratch.length = 0;
    bool is_known = write_setting(term, name, &term->scratch);
    state_reply(term, "\033P%d$r%s\033\\", is_known, buf_string(&term->scratch));
}

void answer_graphics(struct term *term, const struct sequence *csi)
{
    enum { COLORS = 1, GEOMETRY = 2 };
    int item = sequence_param(csi, 0, 0);
    struct rect screen = whole_screen(term);
    if (term->offers_images && item == COLORS)
        state_reply(term, "\033[?1;0;256S");
    else if (term->offers_images && item == GEOMETRY)
        state_reply(term, "\033[?2;0;%d;%dS", screen.right * term->traits.cell.width,
                    screen.bottom * term->traits.cell.height);
}
