/* The sequences of xterm's modifyOtherKeys and of the kitty keyboard protocol. */
#include "replay/term/state.h"

enum { OTHER_KEYS = 4 };

static void handle_kitty(struct term *term, const struct sequence *csi)
{
    enum { REPLACE = 1, ADD, REMOVE };
    uint8_t *stack = term->keyboard.kitty[term->screen.alternate];
    uint8_t flags = sequence_param(csi, 0, 0) & KITTY_FLAGS;
    int how = sequence_param(csi, 1, REPLACE);
    if (csi->leader == '>') {
        memmove(stack + 1, stack, KITTY_STACK - 1);
        *stack = flags;
    } else if (csi->leader == '<') {
        int count = MIN(sequence_param(csi, 0, 1), KITTY_STACK);
        memmove(stack, stack + count, KITTY_STACK - count);
        memset(stack + KITTY_STACK - count, 0, count);
    } else if (csi->leader == '=') {
        *stack = how == ADD ? *stack | flags : how == REMOVE ? *stack & ~flags : flags;
    } else {
        state_reply(term, "\033[?%du", *stack);
    }
}

void keyboard_handle(struct term *term, const struct sequence *csi)
{
    uint8_t *level = &term->keyboard.modify_other_keys;
    bool is_meant = sequence_param(csi, 0, 0) == OTHER_KEYS;
    if (csi->final == 'u')
        handle_kitty(term, csi);
    else if (csi->leader == '?' && is_meant)
        state_reply(term, "\033[>%d;%dm", OTHER_KEYS, *level);
    else if (csi->leader == '>' && (is_meant || csi->count == 0))
        *level = csi->final == 'm' ? MIN(sequence_param(csi, 1, 0), 2) : 0;
}

void keyboard_write_release(const struct term *term, bool alternate, struct buf *out)
{
    if (term->keyboard.kitty[alternate][0])
        buf_printf(out, "\033[<%du", KITTY_STACK);
    if (!alternate && term->keyboard.modify_other_keys)
        buf_printf(out, "\033[>%dm", OTHER_KEYS);
}
