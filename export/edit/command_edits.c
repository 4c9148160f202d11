#include "export/edit/command_edits.h"

#include <stdlib.h>

#include "export/edit/command_plan.h"
#include "export/edit/copier.h"
#include "formats/base/message.h"
#include "formats/base/text.h"
#include "formats/eventlog.h"
#include "replay/term/dump.h"

#define KEY_TIME (60 * MILLISECOND)
#define LONGEST_TYPING (4 * SECOND)
#define BEFORE_ENTER (350 * MILLISECOND)

/* A pause may last as long as it takes to read what came since the one before. */
#define SHORTEST_READING (700 * MILLISECOND)
#define READING_A_CHARACTER (8 * MILLISECOND)
#define LONGEST_READING (3500 * MILLISECOND)

struct editor {
    struct command_plan plan;
    struct copier copier;
    bool shortens_pauses;
    struct buf text;

    uint64_t chars_at_pause;
    int fullest; /* how many cells the best screen has */
    micros poster;

    /* Of the original, while it is skipped: the titles that were set from that step on. */
    uint64_t titles_from;
    char *first_title, *last_title;
    bool was_cleared; /* since the cursor was last put at a certain row */

    const struct planned_command *failed; /* the first of those just dropped, if it had failed */
    const char *still_shown;              /* a dropped text that other output has */
};

static int count_used_cells(const struct term *term)
{
    const struct grid *grid = term_screen(term)->grid;
    int count = 0;
    for (int y = 0; y < grid->rows; y++)
        count += row_text_end(grid->screen[y]);
    return count;
}

/* Returns how long the screen should stay. */
static micros begin_pause(struct editor *editor)
{
    const struct copier *copier = &editor->copier;
    uint64_t chars = term_char_count(copier->shown) - editor->chars_at_pause;
    editor->chars_at_pause += chars;
    int used = count_used_cells(copier->shown);
    if (used > editor->fullest) {
        editor->fullest = used;
        editor->poster = copier->time;
    }
    return MIN(SHORTEST_READING + (micros)chars * READING_A_CHARACTER, LONGEST_READING);
}

static void advance_clock(struct editor *editor, micros original)
{
    struct copier *copier = &editor->copier;
    micros time = time_shifts_apply(&copier->shifts, original);
    micros longest = term_char_count(copier->shown) == 0      ? 0
                     : time - copier->time > SHORTEST_READING ? begin_pause(editor)
                                                              : SHORTEST_READING;
    if (editor->shortens_pauses && time > copier->time + longest) {
        time = copier->time + longest;
        time_shifts_add(&copier->shifts, original, time);
    }
    copier->time = MAX(time, copier->time);
}

/* The length of a sequence at `at` that puts the cursor in a certain row, or 0. */
static size_t length_of_move(const char *at)
{
    size_t length = text_starts_with(at, "\033[") ? 2 + strspn(at + 2, "0123456789;") : 0;
    return length && is_among(at[length], "Hfd") ? length + 1 : 0;
}

static void play(struct copier *copier, size_t length, struct moment limit)
{
    limit.step = MIN(limit.step, player_moment(&copier->player).step + length);
    player_play(&copier->player, limit);
}

/* Rows lie higher than they did, so a move to one of them goes there too, unless it starts anew. */
static void copy_output(struct editor *editor, struct moment limit)
{
    struct copier *copier = &editor->copier;
    const struct cast_event *event = &copier->player.event;
    const struct screen *screen = term_screen(copier->player.term);
    int shift = screen->cursor.y - term_screen(copier->shown)->cursor.y;
    size_t move = length_of_move(event->data);
    size_t length = move ? move : shift && !screen->alternate ? 1 : event->length;
    while (!move && length < event->length && !length_of_move(event->data + length))
        length++;
    play(copier, length, limit);
    if (move && shift && screen->cursor.y > 0 && !screen->alternate && !editor->was_cleared &&
        !term_has_scroll_region(copier->player.term)) {
        copier->tee.length = 0;
        buf_printf(&copier->tee, "\033[%d;%dH", MAX(screen->cursor.y - shift, 0) + 1,
                   screen->cursor.x + 1);
    }
    editor->was_cleared &= !move;
    copier_flush(copier, &copier->tee);
}

/* Events that print nothing are copied even where output is skipped. */
static bool run_to(struct editor *editor, uint64_t end, bool is_kept, struct error *err)
{
    struct copier *copier = &editor->copier;
    const struct cast_event *event = &copier->player.event;
    const struct moment limit = {NEVER, end};
    enum cast_step step;
    while ((step = player_peek(&copier->player, limit, err)) == CAST_GOT_EVENT) {
        bool prints = event->code == CAST_OUTPUT && event->length > 0;
        if (is_kept && event->code == CAST_OUTPUT)
            advance_clock(editor, event->time);
        else if (!is_kept)
            time_shifts_add(&copier->shifts, event->time, copier->time);
        if (prints && is_kept)
            copy_output(editor, limit);
        else if ((event->code == CAST_OUTPUT && !is_kept) ||
                 (event->code == CAST_MARKER &&
                  command_plan_find_dropped(&editor->plan, event->data)))
            player_play(&copier->player, limit);
        else
            copier_pass_event(copier);
        copier->tee.length = 0;
    }
    return step != CAST_FAILED;
}

static void watch_original(void *user, const struct term_event *event)
{
    struct editor *editor = user;
    const struct player *player = &editor->copier.player;
    if (event->kind == TERM_CLEARING) {
        editor->was_cleared |= term_screen(player->term)->cursor.y > 0;
    } else if (term_steps(player->term) > editor->titles_from) {
        char **title = editor->first_title ? &editor->last_title : &editor->first_title;
        free(*title);
        *title = recording_mask_text(player->recording, event->title);
    }
}

static void watch_copy(void *user, const struct term_event *event)
{
    struct editor *editor = user;
    if (!editor->still_shown && event->line->first_changed <= event->line->last_changed)
        editor->still_shown =
            command_plan_find_dropped(&editor->plan, line_event_line(event->line)->text.data);
}

static bool skip_to(struct editor *editor, uint64_t end, uint64_t titles_from, struct error *err)
{
    editor->titles_from = titles_from;
    bool ok = run_to(editor, end, false, err);
    editor->titles_from = UINT64_MAX;
    return ok;
}

static void write_title(struct editor *editor, char **title)
{
    if (*title && !command_plan_find_dropped(&editor->plan, *title))
        buf_printf(&editor->text, "\033]2;%s\a", *title);
    free(*title);
    *title = NULL;
}

/* Lets the copy go on from where the original now is. */
static void resume(struct editor *editor, micros original)
{
    struct copier *copier = &editor->copier;
    write_title(editor, &editor->first_title);
    write_title(editor, &editor->last_title);
    term_write_settings(copier->player.term, copier->shown, &editor->text);
    term_write_pen(copier->player.term, copier->shown, &editor->text);
    copier_flush(copier, &editor->text);
    time_shifts_add(&copier->shifts, MAX(original, copier->player.time), copier->time);
}

/*
 * It is marked as the original was, or gives itself away as that did. After a command that failed
 * and is gone, it is the one from before that, which shows no failure.
 */
static void write_prompt(struct editor *editor, const struct planned_command *item)
{
    const struct command *command = item->command;
    const struct entered_line *line = editor->failed ? &editor->failed->line : &item->line;
    bool is_zsh = command->prompt && command->editor == EDITOR_ZSH;
    bool has_editor = command->prompt && command->editor != EDITOR_UNKNOWN;
    struct buf *text = &editor->text;
    buf_printf(text, "\033[m%s", item->was_cleared ? "\033[H\033[2J" : "");
    write_title(editor, &editor->first_title);
    buf_add_string(text, !command->prompt ? "\033]133;A\a"
                         : is_zsh         ? "\033[J"
                         : has_editor     ? "\033[?2004h"
                                          : "");
    buf_add(text, line->prompt.data, line->prompt.length);
    buf_add_string(text, !command->prompt ? "\033]133;B\a" : is_zsh ? "\033[?2004h" : "");
    if (item->line.right_prompt.length > 0)
        buf_add(text, line->right_prompt.data, line->right_prompt.length);
    copier_flush(&editor->copier, text);
}

static void type_line(struct editor *editor, const struct entered_line *line)
{
    struct copier *copier = &editor->copier;
    micros key_time = MIN(KEY_TIME, LONGEST_TYPING / (micros)line->key_count);
    copier->time += begin_pause(editor) - key_time;
    for (const char *key = line->keys.data; key < line->keys.data + line->keys.length;
         key += strlen(key) + 1) {
        copier->time += key_time;
        copier_write(copier, key, strlen(key));
    }
    copier->time += BEFORE_ENTER;
    editor->chars_at_pause = term_char_count(copier->shown);
    copier_write(copier, line->rest.data, line->rest.length);
}

static bool edit_command(struct editor *editor, const struct planned_command *item,
                         struct error *err)
{
    const struct command *command = item->command;
    if (!run_to(editor, item->from.step, true, err))
        return false;
    advance_clock(editor, item->from.time);
    if (item->action == ACTION_DROP) {
        if (!skip_to(editor, item->to.step, command->has_ended ? command->end.step : UINT64_MAX,
                     err))
            return false;
        if (item->to.time != NEVER)
            resume(editor, item->to.time);
        return true;
    }
    if (!skip_to(editor, command->start.step, item->from.step, err))
        return false;
    write_prompt(editor, item);
    if (item->action == ACTION_CLOSE)
        return skip_to(editor, UINT64_MAX, UINT64_MAX, err);
    type_line(editor, &item->line);
    resume(editor, command->start.time);
    return true;
}

static bool edit_all(struct editor *editor, struct error *err)
{
    const struct command_plan *plan = &editor->plan;
    for (const struct planned_command *item = plan->items; item < plan->items + plan->count;
         item++) {
        bool is_passed = item->from.step < player_moment(&editor->copier.player).step;
        if (item->action != ACTION_KEEP && !is_passed && !edit_command(editor, item, err))
            return false;
        bool has_failed = item->is_mistyped || command_has_failed(item->command);
        if (item->action != ACTION_DROP || !has_failed || !item->has_line)
            editor->failed = NULL;
        else if (!editor->failed)
            editor->failed = item;
    }
    return run_to(editor, UINT64_MAX, true, err);
}

struct log_filter {
    const struct command_plan *plan;
    size_t next; /* the first command whose skipped output may still lie ahead */
};

static micros end_of_skipped(const struct planned_command *item)
{
    return item->action == ACTION_RETYPE ? item->command->start.time
           : item->action == ACTION_KEEP ? -1
                                         : item->to.time;
}

/* What was sent or seen while output is skipped goes with it. */
static bool keeps_entry(void *user, const cJSON *entry)
{
    struct log_filter *filter = user;
    const struct command_plan *plan = filter->plan;
    micros time = eventlog_time(entry);
    const char *type = json_text(entry, "type");
    if (type && text_choice("start|exit|kill|castError|resize|tree", type) >= 0)
        return true;
    if (command_plan_find_dropped(plan, eventlog_sent_text(entry)) ||
        command_plan_find_dropped(plan, json_text(entry, "label")))
        return false;
    while (filter->next < plan->count && end_of_skipped(&plan->items[filter->next]) < time)
        filter->next++;
    return eventlog_is(entry, "mark") || filter->next == plan->count ||
           time < plan->items[filter->next].from.time;
}

static void describe_result(struct editor *editor, struct edited_commands *edited)
{
    const struct command_plan *plan = &editor->plan;
    *edited = (struct edited_commands){editor->copier.shifts,
                                       mem_alloc(plan->count, sizeof *edited->numbers), plan->count,
                                       editor->poster, plan->analysis.commands.has_prompts};
    editor->copier.shifts = (struct time_shifts){0};
    for (size_t i = 0, number = 0; i < plan->count; i++) {
        edited->numbers[i] = plan->items[i].action < ACTION_DROP ? ++number : 0;
        edited->may_end_in_exit &= plan->items[i].action != ACTION_CLOSE;
    }
    if (3 * count_used_cells(editor->copier.shown) >= 2 * editor->fullest)
        edited->poster = NEVER;
    char *text = recording_mask_text(&editor->copier.excerpt->recording, editor->still_shown);
    if (text)
        warn("`%s` is dropped, but other output shows it too; --replace can hide that", text);
    free(text);
}

const char *command_edits_write(struct edited_commands *edited, struct excerpt *excerpt,
                                const struct edit_options *options, struct error *err)
{
    struct editor editor = {.shortens_pauses = options->tidies, .titles_from = UINT64_MAX};
    struct copier *copier = &editor.copier;
    struct observer of_original = {TERM_TITLE | TERM_CLEARING, watch_original, &editor, NULL};
    struct observer of_copy = {TERM_LINE, watch_copy, &editor, NULL};
    *edited = (struct edited_commands){0};
    bool ok = command_plan_make(&editor.plan, excerpt, options, err) &&
              copier_open(copier, excerpt, SCRATCH_EDITED, err);
    if (ok) {
        term_observe(copier->player.term, &of_original);
        if (editor.plan.dropped.count > 0)
            term_observe(copier->shown, &of_copy);
        ok = edit_all(&editor, err);
    }
    if (ok) {
        copier_copy_log(copier, keeps_entry, &(struct log_filter){.plan = &editor.plan});
        describe_result(&editor, edited);
    }
    free(editor.first_title);
    free(editor.last_title);
    buf_free(&editor.text);
    const char *path = copier_close(copier, ok, err);
    command_plan_free(&editor.plan);
    return path;
}

void edited_commands_free(struct edited_commands *edited)
{
    free(edited->shifts.items);
    free(edited->numbers);
}
