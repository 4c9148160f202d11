/*
 * A tape is a row of commands, each of which takes the words that it needs. Settings of the look
 * count only before the first command that acts; the rest become the steps of a script.
 */
#include "export/demo/tape.h"

#include <stdlib.h>

#include "export/demo/outputs.h"
#include "export/demo/steps.h"
#include "export/demo/tape_chord.h"
#include "export/demo/tape_look.h"
#include "export/demo/tape_words.h"
#include "formats/base/message.h"
#include "formats/base/text.h"
#include "replay/term/key.h"

#define KEYS                                                                                       \
    "Enter|Space|Backspace|Delete|Insert|Escape|Tab|Up|Down|Left|Right|PageUp|PageDown|Home|End"
#define RUN_SETTINGS "Shell|TypingSpeed|WaitTimeout|WaitPattern"

enum { MAX_PRESSES = 100000, MAX_STEPS = 1000000, ALL_THE_WAY = 1000000 };

struct tape {
    struct demo *demo;
    struct tape_words words;
    const char *path;
    const char *where; /* of the command in hand */
    struct tape_word command;
    bool is_past_settings, is_sourced, is_scrolled;
    const char *source; /* that the command in hand asks for */
    micros typing_speed, wait_timeout;
    const char *wait_pattern, *clipboard;
};

struct tape_command {
    const char *names;
    bool (*take)(struct tape *tape, struct error *err);
};

static const struct tape_command *command_named(struct tape_word word);

static const char *take_word(struct tape *tape)
{
    return demo_own(tape->demo, tape_word_text(tape_words_take(&tape->words)));
}

static bool is_text(struct tape_word word)
{
    bool is_keyword = (command_named(word) && !tape_word_is(word, "Home")) ||
                      tape_word_is(word, RUN_SETTINGS "|" TAPE_LOOK_SETTINGS);
    return word.kind == TAPE_QUOTED || (word.kind == TAPE_BARE && !is_keyword);
}

static bool take_text(struct tape *tape, const char **text, struct error *err)
{
    if (!is_text(tape->words.next))
        return fail(err, "expected a text; one with spaces or a leading / needs quotes");
    *text = take_word(tape);
    return true;
}

static bool take_joined_texts(struct tape *tape, const char **text, struct error *err)
{
    if (!take_text(tape, text, err))
        return false;
    struct buf joined = {0};
    buf_add_string(&joined, *text);
    while (is_text(tape->words.next))
        buf_printf(&joined, " %s", take_word(tape));
    *text = demo_own(tape->demo, buf_string(&joined));
    return true;
}

static bool take_time(struct tape *tape, micros *time, struct error *err)
{
    if (tape->words.next.kind != TAPE_NUMBER)
        return fail(err, "expected a time such as 2 or 500ms");
    double seconds = strtod(take_word(tape), NULL);
    if (tape_words_accept(&tape->words, "ms"))
        seconds /= 1000;
    else if (tape_words_accept(&tape->words, "m"))
        seconds *= 60;
    else
        tape_words_accept(&tape->words, "s");
    *time = micros_from_seconds(seconds);
    return true;
}

/* *time stays as it is unless there is an @. */
static bool take_own_time(struct tape *tape, micros *time, struct error *err)
{
    return !tape_words_accept(&tape->words, "@") || take_time(tape, time, err);
}

static bool take_count(struct tape *tape, int *count, struct error *err)
{
    int64_t number = 1;
    const char *text = tape->words.next.kind == TAPE_NUMBER ? take_word(tape) : "1";
    bool is_whole = !strchr(text, '.');
    if (is_whole && !parse_integer(text, 0, MAX_PRESSES, &number))
        return fail(err, "a key is limited to %d presses", MAX_PRESSES);
    *count = (int)number;
    return true;
}

/* As in any terminal, input brings the view back to the screen. */
static cJSON *add_input(struct tape *tape, const char *op, micros delay)
{
    if (tape->is_scrolled)
        step_add_scroll(tape->demo, tape->where, -ALL_THE_WAY);
    tape->is_scrolled = false;
    cJSON *request = step_add_request(tape->demo, tape->where, op);
    cJSON_AddNumberToObject(request, "delayMs", (double)delay / MILLISECOND);
    return request;
}

static void add_keys(struct tape *tape, const char *name, int count, micros delay)
{
    cJSON *request = add_input(tape, "keys", delay);
    cJSON_AddItemToObject(request, "keys", cJSON_CreateStringArray(&name, 1));
    json_add_count(request, "repeat", count);
}

static bool take_key(struct tape *tape, struct error *err)
{
    micros delay = tape->typing_speed;
    int count;
    if (!take_own_time(tape, &delay, err) || !take_count(tape, &count, err))
        return false;
    if (count > 0) {
        add_keys(tape, demo_own(tape->demo, tape_word_text(tape->command)), count, delay);
        step_add_sleep(tape->demo, tape->where, delay);
    }
    return true;
}

static void add_chord(struct tape *tape, unsigned modifiers, const char *key)
{
    char *name = tape_chord_name(modifiers, key);
    if (name)
        add_keys(tape, demo_own(tape->demo, name), 1, 0);
}

static unsigned modifier_of(struct tape_word word)
{
    return (tape_word_is(word, "Ctrl") ? WITH_CTRL : 0) |
           (tape_word_is(word, "Alt") ? WITH_ALT : 0) |
           (tape_word_is(word, "Shift") ? WITH_SHIFT : 0);
}

/* If a text follows the modifiers, each of its characters is pressed with them. */
static bool take_chord(struct tape *tape, struct error *err)
{
    unsigned modifiers = modifier_of(tape->command);
    if (!tape_word_is(tape->words.next, "+"))
        return fail(err, "expected + and a key");
    while (tape_words_accept(&tape->words, "+")) {
        struct tape_word word = tape->words.next;
        const char *text = take_word(tape);
        modifiers |= modifier_of(word);
        if (tape_word_is(word, KEYS))
            add_chord(tape, modifiers, text);
        else if (word.kind == TAPE_END || (command_named(word) && !modifier_of(word)))
            return fail(err, "expected a key after +");
        uint32_t code;
        for (size_t length; *text && !command_named(word); text += length) {
            length = text_decode(text, strnlen(text, UTF8_MAX), &code);
            add_chord(tape, modifiers, demo_own(tape->demo, mem_string_part(text, length)));
        }
    }
    return true;
}

static bool take_scroll(struct tape *tape, struct error *err)
{
    micros delay = tape->typing_speed;
    int count;
    if (!take_own_time(tape, &delay, err) || !take_count(tape, &count, err))
        return false;
    for (int i = 0; i < count; i++) {
        step_add_scroll(tape->demo, tape->where, tape_word_is(tape->command, "ScrollUp") ? 1 : -1);
        step_add_sleep(tape->demo, tape->where, delay);
    }
    tape->is_scrolled = true;
    return true;
}

static bool take_type(struct tape *tape, struct error *err)
{
    micros delay = tape->typing_speed;
    const char *text;
    if (!take_own_time(tape, &delay, err) || !take_joined_texts(tape, &text, err))
        return false;
    json_add_text(add_input(tape, "type", delay), "data", text);
    return true;
}

static bool take_copy(struct tape *tape, struct error *err)
{
    return take_joined_texts(tape, &tape->clipboard, err);
}

static bool take_paste(struct tape *tape, struct error *err)
{
    (void)err;
    if (tape->clipboard)
        json_add_text(add_input(tape, "type", 0), "data", tape->clipboard);
    else
        warn("%s: nothing has been copied, and the desktop's clipboard is not read", tape->where);
    return true;
}

static bool take_sleep(struct tape *tape, struct error *err)
{
    micros time;
    if (!take_time(tape, &time, err))
        return false;
    step_add_sleep(tape->demo, tape->where, time);
    return true;
}

static bool take_wait(struct tape *tape, struct error *err)
{
    bool is_of_screen = false;
    if (tape_words_accept(&tape->words, "+")) {
        is_of_screen = tape_word_is(tape->words.next, "Screen");
        if (!tape_words_accept(&tape->words, "Line|Screen"))
            return fail(err, "expected Line or Screen after +");
    }
    micros timeout = tape->wait_timeout;
    if (!take_own_time(tape, &timeout, err))
        return false;
    const char *pattern =
        tape->words.next.kind == TAPE_PATTERN ? take_word(tape) : tape->wait_pattern;
    return step_add_match(tape->demo, tape->where, pattern, is_of_screen, timeout, err);
}

static bool take_hide_or_show(struct tape *tape, struct error *err)
{
    (void)err;
    step_add_request(tape->demo, tape->where,
                     tape_word_is(tape->command, "Hide") ? "pause" : "resume");
    return true;
}

static bool take_screenshot(struct tape *tape, struct error *err)
{
    const char *path;
    if (!take_text(tape, &path, err))
        return false;
    step_add_screenshot(tape->demo, tape->where, path);
    return text_ends_with(path, ".png") || text_ends_with(path, ".svg") ||
           fail(err, "a screenshot's name ends in .png or .svg");
}

static bool take_output(struct tape *tape, struct error *err)
{
    const char *path;
    if (!take_text(tape, &path, err) || !output_check_name(tape->demo, path, err))
        return false;
    if (!tape->is_sourced)
        demo_add_output(tape->demo, path);
    return true;
}

static bool take_require(struct tape *tape, struct error *err)
{
    const char *program;
    if (!take_text(tape, &program, err))
        return false;
    if (!tape->is_past_settings) {
        words_add(&tape->demo->required, program);
        words_add(&tape->demo->required, tape->where);
    }
    return true;
}

static bool take_env(struct tape *tape, struct error *err)
{
    const char *name = take_word(tape);
    const char *value;
    if (!take_text(tape, &value, err))
        return false;
    words_add(&tape->demo->launch.env, demo_own(tape->demo, format_string("%s=%s", name, value)));
    return true;
}

static bool take_source(struct tape *tape, struct error *err)
{
    return tape->is_sourced ? fail(err, "a tape that is sourced cannot source another")
                            : take_text(tape, &tape->source, err);
}

static bool take_typing_speed(struct tape *tape, struct error *err)
{
    if (tape->words.next.kind == TAPE_NUMBER)
        return take_time(tape, &tape->typing_speed, err);
    const char *value = take_word(tape);
    if (!parse_time(value, &tape->typing_speed))
        warn("%s: TypingSpeed is not followed: '%s' is no time", tape->where, value);
    return true;
}

static bool take_set(struct tape *tape, struct error *err)
{
    struct tape_word word = tape->words.next;
    const char *setting = take_word(tape);
    if (!tape_word_is(word, RUN_SETTINGS "|" TAPE_LOOK_SETTINGS))
        return fail(err, "unknown setting '%s'", setting);
    if (tape_word_is(word, "TypingSpeed"))
        return take_typing_speed(tape, err);
    micros timeout = 0;
    const char *value = tape_word_is(word, "WaitTimeout") ? NULL : take_word(tape);
    if (!value && !take_time(tape, &timeout, err))
        return false;
    tape_words_accept(&tape->words, "%");

    struct error why;
    if (tape_word_is(word, "Shell"))
        tape->demo->shell = value;
    else if (tape->is_past_settings)
        warn("%s: %s is ignored, as it comes after other commands", tape->where, setting);
    else if (!value)
        tape->wait_timeout = timeout;
    else if (tape_word_is(word, "WaitPattern"))
        tape->wait_pattern = value;
    else if (!tape_look_set(tape->demo, setting, value, &why))
        warn("%s: %s is not followed: %s", tape->where, setting, why.message);
    return true;
}

static const struct tape_command *command_named(struct tape_word word)
{
    static const struct tape_command commands[] = {{KEYS, take_key},
                                                   {"Ctrl|Alt|Shift", take_chord},
                                                   {"ScrollUp|ScrollDown", take_scroll},
                                                   {"Type", take_type},
                                                   {"Copy", take_copy},
                                                   {"Paste", take_paste},
                                                   {"Sleep", take_sleep},
                                                   {"Wait", take_wait},
                                                   {"Hide|Show", take_hide_or_show},
                                                   {"Screenshot", take_screenshot},
                                                   {"Output", take_output},
                                                   {"Require", take_require},
                                                   {"Env", take_env},
                                                   {"Source", take_source},
                                                   {"Set", take_set}};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (tape_word_is(word, commands[i].names))
            return &commands[i];
    return NULL;
}

static bool take_command(struct tape *tape, struct error *err)
{
    struct tape_word word = tape->command = tape_words_take(&tape->words);
    const struct tape_command *command = command_named(word);
    tape->source = NULL;
    tape->where = demo_own(tape->demo, format_string("%s, line %d (%.*s)", tape->path, word.line,
                                                     (int)MIN(word.length, 40), word.start));
    if (!command)
        return fail(err, "unknown command");
    tape->is_past_settings |= !tape_word_is(word, "Set|Output|Require|Source|Env");
    if (!command->take(tape, err))
        return false;
    if (tape->is_past_settings && !tape->source)
        step_add_text_shot(tape->demo, tape->where);
    return tape->demo->script.count <= MAX_STEPS ||
           fail(err, "a tape is limited to %d steps", MAX_STEPS);
}

static bool take_sourced_commands(struct tape *tape, struct error *err)
{
    const char *text = demo_read_text(tape->demo, tape->source, err);
    if (!text)
        return false;
    const struct tape outer = *tape;
    tape->path = tape->source;
    tape->is_sourced = true;
    for (tape_words_open(&tape->words, text); tape->words.next.kind != TAPE_END;)
        if (!take_command(tape, err))
            return false;
    tape->path = outer.path;
    tape->words = outer.words;
    tape->is_sourced = false;
    return true;
}

bool tape_read(struct demo *demo, const char *path, const char *text, struct error *err)
{
    struct tape tape = {demo, .path = path, .typing_speed = 50 * MILLISECOND,
                        .wait_timeout = 15 * SECOND, .wait_pattern = ">$"};
    demo->is_tape = demo->script.outlives_command = true;
    tape_look_begin(demo);
    for (tape_words_open(&tape.words, text); tape.words.next.kind != TAPE_END;)
        if (!take_command(&tape, err) || (tape.source && !take_sourced_commands(&tape, err)))
            return error_prefix(err, "%s", tape.where);
    /* A tape's clip ends when the tape does. */
    step_add_sleep(demo, path, 0);
    return true;
}

bool text_is_tape(const char *text)
{
    while (*(text += strspn(text, " \t\r\n")) == '#')
        text += strcspn(text, "\n");
    return *text >= 'A' && *text <= 'Z';
}
