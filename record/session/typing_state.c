#include "record/session/typing_state.h"

#include "formats/base/text.h"

/* Focus, the cursor's position, attributes, modes, sizes and colours. 0 if it is none. */
static size_t measure_report(const char *bytes, size_t length)
{
    if (length < 3 || bytes[0] != '\033')
        return 0;
    size_t at = 2;
    if (is_among(bytes[1], "]P_")) {
        while (at < length && bytes[at] != '\a' && bytes[at - 1] != '\033')
            at++;
        return MIN(at + 1, length);
    }
    while (at < length && bytes[at] >= ' ' && bytes[at] < '@')
        at++;
    bool is_report =
        bytes[1] == '[' && at < length && (is_among(bytes[at], "IORcnty") || bytes[2] == '?');
    return is_report ? at + 1 : 0;
}

bool bytes_have_keys(const char *bytes, size_t length)
{
    size_t at = 0;
    for (size_t report; (report = measure_report(bytes + at, length - at)) > 0;)
        at += report;
    return at < length;
}

static uint64_t cursor_row(const struct screen *screen)
{
    return screen->grid->screen[screen->cursor.y]->id;
}

void typing_state_note(struct typing_state *typing_state, const struct screen *screen, char last,
                       bool is_canonical)
{
    /* Enter, and Ctrl with C, D, U, Z or the backslash. */
    typing_state->has_open_line = !is_among(last, "\r\n\003\004\025\032\034");
    typing_state->kernel_has_line = is_canonical;
    typing_state->row = cursor_row(screen);
}

bool typing_state_has_open_line(const struct typing_state *typing_state,
                                const struct screen *screen)
{
    return typing_state->has_open_line &&
           (typing_state->kernel_has_line || typing_state->row == cursor_row(screen));
}
