#include "replay/term/vt.h"

#include <stdlib.h>
#include <vterm.h>

struct vt {
    VTerm *vterm;
    VTermState *state;
    struct size size;
    struct point cursor;
    const struct vt_handlers *handlers; /* NULL while starting, when libvterm erases everything */
    void *user;
    struct buf *out; /* of the call in progress */
};

/* libvterm's rectangles can reach past the screen. */
static bool clip(const struct vt *vt, VTermRect rect, struct rect *area)
{
    *area = (struct rect){MAX(rect.start_col, 0), MAX(rect.start_row, 0),
                          MIN(rect.end_col, vt->size.cols), MIN(rect.end_row, vt->size.rows)};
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
    if (vt->out)
        buf_add(vt->out, bytes, length);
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

void vt_ask(struct vt *vt, struct point *cursor, const struct buf *query, struct buf *out)
{
    vt->out = out;
    vt_run(vt, cursor, query->data, query->length);
    vt->out = NULL;
}

static VTermModifier translate(unsigned modifiers)
{
    return (VTermModifier)((modifiers & WITH_SHIFT ? VTERM_MOD_SHIFT : 0) |
                           (modifiers & WITH_ALT ? VTERM_MOD_ALT : 0) |
                           (modifiers & WITH_CTRL ? VTERM_MOD_CTRL : 0));
}

void vt_press_key(struct vt *vt, struct key key, struct buf *out)
{
    static const VTermKey names[] = {
        [KEY_ENTER] = VTERM_KEY_ENTER,
        [KEY_TAB] = VTERM_KEY_TAB,
        [KEY_BACKSPACE] = VTERM_KEY_BACKSPACE,
        [KEY_ESCAPE] = VTERM_KEY_ESCAPE,
        [KEY_UP] = VTERM_KEY_UP,
        [KEY_DOWN] = VTERM_KEY_DOWN,
        [KEY_LEFT] = VTERM_KEY_LEFT,
        [KEY_RIGHT] = VTERM_KEY_RIGHT,
        [KEY_INSERT] = VTERM_KEY_INS,
        [KEY_DELETE] = VTERM_KEY_DEL,
        [KEY_HOME] = VTERM_KEY_HOME,
        [KEY_END] = VTERM_KEY_END,
        [KEY_PAGE_UP] = VTERM_KEY_PAGEUP,
        [KEY_PAGE_DOWN] = VTERM_KEY_PAGEDOWN,
    };
    VTermKey name =
        key.name == KEY_FUNCTION ? (VTermKey)VTERM_KEY_FUNCTION(key.code) : names[key.name];
    vt->out = out;
    vterm_keyboard_key(vt->vterm, name, translate(key.modifiers));
    vt->out = NULL;
}

void vt_move_mouse(struct vt *vt, struct point to, unsigned modifiers, struct buf *out)
{
    vt->out = out;
    vterm_mouse_move(vt->vterm, to.y, to.x, translate(modifiers));
    vt->out = NULL;
}

void vt_press_mouse(struct vt *vt, int button, bool pressed, unsigned modifiers, struct buf *out)
{
    vt->out = out;
    vterm_mouse_button(vt->vterm, button, pressed, translate(modifiers));
    vt->out = NULL;
}

void vt_bracket_paste(struct vt *vt, bool start, struct buf *out)
{
    vt->out = out;
    if (start)
        vterm_keyboard_start_paste(vt->vterm);
    else
        vterm_keyboard_end_paste(vt->vterm);
    vt->out = NULL;
}
