#include "replay/term/vt.h"

#include <stdlib.h>
#include <vterm.h>

enum { TAB_WIDTH = 8 };

struct vt {
    VTerm *vterm;
    VTermState *state;
    struct size size;
    struct point cursor;
    const struct vt_handlers *handlers; /* NULL while starting, when libvterm erases everything */
    void *user;
};

/* libvterm's rectangles can reach past the screen. */
static bool clip(const struct vt *vt, VTermRect rect, struct rect *area)
{
    *area = (struct rect){GREATER(rect.start_col, 0), GREATER(rect.start_row, 0),
                          LESSER(rect.end_col, vt->size.cols), LESSER(rect.end_row, vt->size.rows)};
    return vt->handlers && area->left < area->right && area->top < area->bottom;
}

static int on_scroll(VTermRect rect, int downward, int rightward, void *user)
{
    struct vt *vt = user;
    struct rect area;
    if (clip(vt, rect, &area))
        vt->handlers->scroll(vt->user, area, downward, rightward);
    return 1;
}

static int on_erase(VTermRect rect, int selective, void *user)
{
    (void)selective;
    struct vt *vt = user;
    struct rect area;
    if (clip(vt, rect, &area))
        vt->handlers->erase(vt->user, area);
    return 1;
}

static void on_output(const char *bytes, size_t length, void *user)
{
    struct vt *vt = user;
    vt->handlers->reply(vt->user, bytes, length);
}

struct vt *vt_new(struct size size, const struct vt_handlers *handlers, void *user)
{
    static const VTermStateCallbacks callbacks = {.scrollrect = on_scroll, .erase = on_erase};
    struct vt *vt = mem_alloc(1, sizeof *vt);
    vt->size = size;
    vt->vterm = mem_checked(vterm_new(size.rows, size.cols));
    vterm_set_utf8(vt->vterm, 1);
    vterm_output_set_callback(vt->vterm, on_output, vt);
    vt->state = vterm_obtain_state(vt->vterm);
    vterm_state_set_callbacks(vt->state, &callbacks, vt);
    vterm_state_reset(vt->state, 1);
    vt->handlers = handlers;
    vt->user = user;
    return vt;
}

void vt_free(struct vt *vt)
{
    if (vt)
        vterm_free(vt->vterm);
    free(vt);
}

/* Relative moves mean the same in origin mode, and libvterm lets them cross margins. */
static void move_by(struct vt *vt, int distance, char forward, char back)
{
    if (distance == 0)
        return;
    int steps = abs(distance);
    char move[] = "\033[000C";
    move[2] = (char)('0' + steps / 100);
    move[3] = (char)('0' + steps / 10 % 10);
    move[4] = (char)('0' + steps % 10);
    move[5] = (char)(distance > 0 ? forward : back);
    vterm_input_write(vt->vterm, move, sizeof move - 1);
}

void vt_run(struct vt *vt, struct point *cursor, const char *controls, size_t length)
{
    _Static_assert(MAX_SCREEN_SIDE <= 1000, "move_by writes three digits");
    if (cursor) {
        move_by(vt, cursor->x - vt->cursor.x, 'C', 'D');
        move_by(vt, cursor->y - vt->cursor.y, 'B', 'A');
    }
    vterm_input_write(vt->vterm, controls, length);
    VTermPos position;
    vterm_state_get_cursorpos(vt->state, &position);
    vt->cursor = (struct point){clamp(position.col, 0, vt->size.cols - 1),
                                clamp(position.row, 0, vt->size.rows - 1)};
    if (cursor)
        *cursor = vt->cursor;
}

void vt_runf(struct vt *vt, struct point *cursor, const char *format, ...)
{
    char controls[64];
    va_list args;
    va_start(args, format);
    vsnprintf(controls, sizeof controls, format, args);
    va_end(args);
    vt_run(vt, cursor, controls, strlen(controls));
}

struct point vt_cursor(const struct vt *vt)
{
    return vt->cursor;
}

/* libvterm cannot be asked for its stops, so this tabs along a row. */
void vt_write_tab_stops(struct vt *vt, int new_cols, struct buf *out)
{
    size_t start = out->length;
    int last = vt->size.cols - 1;
    int expected = TAB_WIDTH;
    bool usual = true;
    buf_add_string(out, "\033[3g");
    for (vt_run(vt, NULL, "\r\t", 2); vt->cursor.x < last; vt_run(vt, NULL, "\t", 1)) {
        usual &= vt->cursor.x == expected;
        expected += TAB_WIDTH;
        if (vt->cursor.x < new_cols)
            buf_printf(out, "\033[%dG\033H", vt->cursor.x + 1);
    }
    if (usual && expected >= last)
        out->length = start;
}

void vt_reset_tab_stops(struct vt *vt)
{
    vt_runf(vt, NULL, "\033[3g");
    for (int x = TAB_WIDTH; x < vt->size.cols; x += TAB_WIDTH)
        vt_runf(vt, NULL, "\033[%dG\033H", x + 1);
}

void vt_press_key(struct vt *vt, VTermKey key, VTermModifier modifiers)
{
    vterm_keyboard_key(vt->vterm, key, modifiers);
}

void vt_move_mouse(struct vt *vt, struct point to)
{
    vterm_mouse_move(vt->vterm, to.y, to.x, VTERM_MOD_NONE);
}

void vt_press_mouse(struct vt *vt, int button, bool pressed)
{
    vterm_mouse_button(vt->vterm, button, pressed, VTERM_MOD_NONE);
}

void vt_bracket_paste(struct vt *vt, bool start)
{
    if (start)
        vterm_keyboard_start_paste(vt->vterm);
    else
        vterm_keyboard_end_paste(vt->vterm);
}
