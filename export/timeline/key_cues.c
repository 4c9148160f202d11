#include "export/timeline/key_cues.h"

#include <ctype.h>
#include <stdlib.h>

#include "formats/base/message.h"
#include "formats/base/text.h"
#include "formats/eventlog.h"
#include "replay/query/events.h"
#include "replay/term/key.h"

/* The most presses shown for one log entry. Further ones are added to the last one's count. */
enum { MAX_PRESSES = 2000, LONGEST_TEXT = 24 };

static char *label_of_key(const char *name)
{
    static const char *const labels[] = {[KEY_ENTER] = "Enter",
                                         [KEY_TAB] = "Tab",
                                         [KEY_BACKSPACE] = "Backspace",
                                         [KEY_ESCAPE] = "Esc",
                                         [KEY_UP] = "↑",
                                         [KEY_DOWN] = "↓",
                                         [KEY_LEFT] = "←",
                                         [KEY_RIGHT] = "→",
                                         [KEY_INSERT] = "Insert",
                                         [KEY_DELETE] = "Delete",
                                         [KEY_HOME] = "Home",
                                         [KEY_END] = "End",
                                         [KEY_PAGE_UP] = "PageUp",
                                         [KEY_PAGE_DOWN] = "PageDown"};
    struct key key;
    struct error ignored;
    if (!name || !key_parse(&key, name, &ignored))
        return NULL;
    struct buf label = {0};
    buf_printf(&label, "%s%s%s%s", key.modifiers & WITH_SUPER ? "Super+" : "",
               key.modifiers & WITH_CTRL ? "Ctrl+" : "", key.modifiers & WITH_ALT ? "Alt+" : "",
               key.modifiers & WITH_SHIFT ? "Shift+" : "");
    if (key.name == KEY_FUNCTION)
        buf_printf(&label, "F%u", key.code);
    else if (key.name != KEY_CHARACTER)
        buf_add_string(&label, labels[key.name]);
    else if (key.code == ' ')
        buf_add_string(&label, "Space");
    else if (key.modifiers & WITH_CTRL && key.code < 0x80)
        buf_add_char(&label, (char)toupper((int)key.code));
    else
        text_add_code(&label, key.code);
    return buf_string(&label);
}

static void add_press(struct cues *cues, micros time, char *label, int presses)
{
    if (label)
        cues_add(cues, (struct cue){time, CUE_KEY, .text = label, .count = presses});
}

static void add_keys(struct cues *cues, const cJSON *entry)
{
    const cJSON *names = json_get(entry, "keys");
    micros time = eventlog_time(entry);
    micros delay = micros_from_seconds(json_number(entry, "delayMs", 0) / 1000);
    int rounds = cJSON_IsArray(names) && names->child ? json_integer(entry, "repeat", 1) : 0;
    for (int presses = 0, counted = 1; rounds > 0; rounds -= counted) {
        counted = presses < MAX_PRESSES ? 1 : rounds;
        for (const cJSON *name = names->child; name; name = name->next, presses++) {
            add_press(cues, time, label_of_key(cJSON_GetStringValue(name)), counted);
            time = MIN(time + delay, LONGEST_TIME);
        }
    }
}

static char *label_of_text(const char *text)
{
    struct buf label = {0};
    uint32_t code;
    for (int count = 0; *text && count < LONGEST_TEXT; count++) {
        text += text_decode(text, strnlen(text, UTF8_MAX), &code);
        text_add_code(&label, code < ' ' ? ' ' : code);
    }
    buf_add_string(&label, *text ? "…" : "");
    return buf_string(&label);
}

static void add_mouse(struct cues *cues, const cJSON *entry)
{
    micros time = eventlog_time(entry);
    const char *action = json_text(entry, "action");
    const char *detail =
        json_text(entry, "direction") ? json_text(entry, "direction") : json_text(entry, "button");
    bool is_usual = !detail || strcmp(detail, "left") == 0;
    if (!action || !*action)
        return;
    char *label = format_string("%c%s%s%s", toupper((unsigned char)*action), action + 1,
                                is_usual ? "" : " ", is_usual ? "" : detail);
    add_press(cues, time, label_of_text(label), MAX(json_integer(entry, "count", 1), 1));
    free(label);
    struct point cell = {json_integer(entry, "toX", json_integer(entry, "x", -1)),
                         json_integer(entry, "toY", json_integer(entry, "y", -1))};
    if (cell.x >= 0 && cell.y >= 0)
        cues_add(cues, (struct cue){time, CUE_CLICK, .cell = cell});
}

/* Typed text is not shown as keys, as it appears on the screen letter by letter. */
static void take_entry(void *user, const cJSON *entry)
{
    if (eventlog_is(entry, "mouse"))
        add_mouse(user, entry);
    bool sends = eventlog_is(entry, "send");
    if (json_flag(entry, "secret") || json_get(entry, "ref") ||
        !(sends || eventlog_is(entry, "keys")))
        return;
    const char *text = json_text(entry, "text");
    if (text && *text && !json_flag(entry, "typed"))
        add_press(user, eventlog_time(entry), label_of_text(text), 1);
    if (json_flag(entry, "enter"))
        add_press(user, eventlog_time(entry), label_of_key("enter"), 1);
    add_keys(user, entry);
}

static bool is_letter_key(const struct cue *cue)
{
    return cue->text && (strlen(cue->text) == 1 || strcmp(cue->text, "Space") == 0);
}

/* Keys that are pressed one by one can spell a secret that no single log entry holds. */
static void mask_spelled_secrets(struct cue *keys, size_t count, const struct recording *recording)
{
    for (size_t first = 0, end = 0; first < count; first = ++end) {
        struct buf spelled = {0};
        for (; end < count && is_letter_key(&keys[end]); end++)
            buf_add_string(&spelled, keys[end].text[1] ? " " : keys[end].text);
        char *masked = recording_mask_text(recording, buf_string(&spelled));
        bool is_aligned = strlen(masked) == spelled.length;
        for (size_t i = 0; i < spelled.length; i++)
            if (!is_aligned || masked[i] != spelled.data[i])
                memcpy(keys[first + i].text, "*", sizeof "*");
        free(masked);
        buf_free(&spelled);
    }
}

bool key_cues_add(struct cues *cues, struct excerpt *excerpt, struct error *err)
{
    size_t first = cues->count;
    if (!events_read(excerpt, take_entry, cues, err))
        return false;
    if (cues->count == first)
        warn("there are no keys to show: only those that a script or reel-ctl sent are in the "
             "event log, and never a person's");
    else
        mask_spelled_secrets(cues->items + first, cues->count - first, &excerpt->recording);
    return true;
}
