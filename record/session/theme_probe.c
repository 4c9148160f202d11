/* The last query is one that every terminal answers, so its answer marks the end. */
#include "record/session/theme_probe.h"

#include <stdlib.h>

#include "formats/base/text.h"

enum { COLORS = 16, TEXT = COLORS, BACKGROUND, LONGEST_ANSWER = 64, ESC = 0x1b, BEL = 7 };

#define LONGEST_LISTENING (5 * SECOND)
#define LONGEST_HOLD (100 * MILLISECOND)
#define LOCAL_ROUND_TRIP (50 * MILLISECOND)
#define REMOTE_ROUND_TRIP (500 * MILLISECOND)

void theme_probe_start(struct theme_probe *probe, struct buf *to_terminal)
{
    /* GNU screen passes some questions on, so their answers come after the last one's. */
    const char *type = getenv("TERM");
    if (getenv("STY") || (type && text_choice("dumb|linux", type) >= 0))
        return;
    *probe = (struct theme_probe){.is_listening = true, .asked_at = monotonic_now()};
    buf_add_string(to_terminal, "\033]10;?\033\\\033]11;?\033\\");
    for (int i = 0; i < COLORS; i++)
        buf_printf(to_terminal, "\033]4;%d;?\033\\", i);
    buf_add_string(to_terminal, "\033[c");
}

static bool take_color(struct theme_probe *probe, const char *answer)
{
    char *rest;
    long number = strtol(answer, &rest, 10);
    long slot = number == 10 ? TEXT : number == 11 ? BACKGROUND : -1;
    if (number == 4 && *rest == ';') {
        slot = strtol(rest + 1, &rest, 10);
        slot = slot < COLORS ? slot : -1;
    }
    /* A second answer is to the command's own question. */
    if (slot < 0 || *rest != ';' || probe->known >> slot & 1)
        return false;
    struct theme *theme = &probe->theme;
    rgb *color = slot == TEXT         ? &theme->fg
                 : slot == BACKGROUND ? &theme->bg
                                      : &theme->palette[slot];
    probe->known |= (uint32_t)rgb_parse(rest + 1, color) << slot;
    return true;
}

enum reply_match { IS_KEYS, MAY_BE_ANSWER, WAS_ANSWER };

/* The held bytes begin with ESC, and only the last of them is new. */
static enum reply_match judge(struct theme_probe *probe)
{
    char *text = buf_string(&probe->held);
    size_t length = probe->held.length;
    char last = text[length - 1];
    if (length == 1 || (length == 2 && is_among(last, "[]")))
        return MAY_BE_ANSWER;
    if (length > LONGEST_ANSWER)
        return IS_KEYS;
    if (text_starts_with(text, "\033[?")) {
        probe->is_listening = last != 'c';
        return last == 'c' ? WAS_ANSWER : is_among(last, "?0123456789;") ? MAY_BE_ANSWER : IS_KEYS;
    }
    if (text[1] != ']' || !is_among(text[2], "14"))
        return IS_KEYS;
    bool follows_escape = text[length - 2] == ESC;
    if (last != BEL && !follows_escape)
        return last == ESC || last > ' ' ? MAY_BE_ANSWER : IS_KEYS;
    char *answer = mem_string_part(text + 2, length - 3 - follows_escape);
    bool taken = (last == BEL || last == '\\') && take_color(probe, answer);
    free(answer);
    return taken ? WAS_ANSWER : IS_KEYS;
}

static void release(struct theme_probe *probe, struct buf *keys)
{
    buf_add(keys, probe->held.data, probe->held.length);
    buf_free(&probe->held);
}

static void take_byte(struct theme_probe *probe, char byte, struct buf *keys)
{
    if (!probe->is_listening || (probe->held.length == 0 && byte != ESC)) {
        buf_add_char(keys, byte);
        return;
    }
    buf_add_char(&probe->held, byte);
    enum reply_match match = judge(probe);
    if (match == WAS_ANSWER)
        buf_free(&probe->held);
    if (match != IS_KEYS)
        return;
    /* The Escape key may be followed at once by an answer. */
    probe->held.length -= byte == ESC;
    release(probe, keys);
    if (byte == ESC)
        buf_add_char(&probe->held, ESC);
}

void theme_probe_filter(struct theme_probe *probe, const char *bytes, size_t length,
                        struct buf *keys)
{
    micros now = monotonic_now();
    if (length == 0 && now >= probe->held_since + LONGEST_HOLD)
        release(probe, keys);
    if (probe->held.length == 0 && now >= probe->asked_at + LONGEST_LISTENING)
        probe->is_listening = false;
    for (size_t i = 0; i < length; i++)
        take_byte(probe, bytes[i], keys);
    if (length > 0)
        probe->held_since = now;
}

micros theme_probe_due(const struct theme_probe *probe)
{
    return probe->held.length > 0 ? probe->held_since + LONGEST_HOLD : NEVER;
}

micros theme_probe_deadline(const struct theme_probe *probe)
{
    bool is_slow = probe->known || getenv("SSH_CONNECTION");
    return probe->is_listening ? probe->asked_at + (is_slow ? REMOTE_ROUND_TRIP : LOCAL_ROUND_TRIP)
                               : 0;
}

/* Some terminals, such as tmux, report only the foreground and the background. */
bool theme_probe_result(const struct theme_probe *probe, struct theme *theme)
{
    *theme = probe->theme;
    bool is_light = (theme->bg >> 8 & 255) > (theme->fg >> 8 & 255);
    for (int i = 0; i < COLORS; i++)
        if (!(probe->known >> i & 1))
            theme->palette[i] = theme_named(is_light ? "light" : "dark")->palette[i];
    return probe->known >> TEXT & 1 && probe->known >> BACKGROUND & 1;
}
