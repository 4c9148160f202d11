/*
 * What several parts of the emulator do: tell observers, answer the program, and write to the tee.
 */
#include "replay/term/state.h"

void state_protect(struct term *term, enum protection kind, bool on)
{
    term->pen.protection = on ? term->pen.protection | kind : term->pen.protection & ~kind;
    term->has_protection |= on;
}

void state_notify(struct term *term, enum term_event_kind kind)
{
    observers_tell(&term->watch.observers, &(struct term_event){kind, .time = term->stamps.now});
}

void state_reply(struct term *term, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (term->replies)
        buf_vprintf(term->replies, format, args);
    va_end(args);
}

void state_tee(struct term *term, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (term->tee)
        buf_vprintf(term->tee, format, args);
    va_end(args);
}
