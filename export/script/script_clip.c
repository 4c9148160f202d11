#include "export/script/script_clip.h"

#include <stdlib.h>

#include "formats/base/message.h"
#include "formats/base/paths.h"
#include "formats/base/text.h"
#include "formats/source/event_reader.h"
#include "record/script/quoting.h"
#include "replay/analysis/analysis.h"
#include "replay/analysis/shell_lines.h"

#define LONGEST_INTERRUPTED (10 * SECOND)

/* Times at which a program was given keys, or left the alternate screen, in order. */
struct interactions {
    struct interaction {
        micros time;
        bool is_certain;
    } * items;
    size_t count, capacity;
};

static void add_interaction(struct interactions *list, micros time, bool is_certain)
{
    list->items = mem_grow(list->items, &list->capacity, list->count + 1, sizeof *list->items);
    list->items[list->count++] = (struct interaction){time, is_certain};
}

static void note_full_screen(void *list, const struct term_event *event)
{
    add_interaction(list, event->time, true);
}

static bool find_interactions(struct interactions *list, struct recording *recording,
                              struct error *err)
{
    struct term *term = term_new(recording->header.size);
    struct observer observer = {TERM_LEAVING_ALTERNATE, note_full_screen, list, NULL};
    struct event_reader *events = event_reader_open(&recording->source, READ_WITH_LOG);
    struct cast_event event;
    enum cast_step step;
    term_observe(term, &observer);
    while ((step = event_reader_next(events, &event, err)) == CAST_GOT_EVENT) {
        const char *type = event.code == CAST_LOG_ENTRY ? json_text(event.entry, "type") : NULL;
        if (event.code == CAST_OUTPUT)
            term_write(term, event.time, event.data, event.length);
        else if (event.code == CAST_INPUT ||
                 (type && text_choice("stdin|send|keys|mouse", type) >= 0))
            add_interaction(list, event.time, false);
    }
    event_reader_close(events);
    term_free(term);
    return step != CAST_FAILED;
}

/* The search goes on from *next. */
static bool was_given_keys(const struct interactions *list, size_t *next,
                           const struct command *command)
{
    while (*next < list->count && list->items[*next].time <= command->start.time)
        ++*next;
    for (size_t i = *next;
         command->has_ended && i < list->count && list->items[i].time <= command->end.time; i++) {
        /* Of an interrupted command, the last key is the Ctrl-C. */
        bool is_last = i + 1 == list->count || list->items[i + 1].time > command->end.time;
        if (list->items[i].is_certain || !(is_last && command->outcome == OUTCOME_INTERRUPTED))
            return true;
    }
    return false;
}

static void write_step(struct buf *out, const char *prefix, const char *verb, const char *word)
{
    struct buf printable = {0};
    text_add_printable(&printable, word);
    char *quoted = quoting_join((const char *[]){buf_string(&printable), NULL});
    buf_printf(out, "%s%s %s%s\n", prefix, verb, *word == '-' ? "-- " : "", quoted);
    free(quoted);
    buf_free(&printable);
}

static void write_command(struct buf *out, const struct command *command, const char *text,
                          const char *obstacle)
{
    const char *prefix = obstacle ? "# " : "";
    char *lines = mem_string(text);
    buf_add_char(out, '\n');
    if (obstacle)
        buf_printf(out, "# Left out, as %s.\n", obstacle);
    for (char *rest = lines, *line; (line = strsep(&rest, "\n"));) {
        if (*line)
            write_step(out, prefix, "type", line);
        buf_printf(out, "%ssleep 300ms\n%skeys enter\n", prefix, prefix);
    }
    if (command->outcome == OUTCOME_INTERRUPTED)
        buf_printf(out, "%ssleep %.1fs\n%skeys ctrl-c\n", prefix,
                   (double)MIN(command_duration(command), LONGEST_INTERRUPTED) / SECOND, prefix);
    buf_printf(out, "%swait --prompt%s\n%ssleep 1.5s\n", prefix,
               command_duration(command) > 20 * SECOND ? " --timeout 1:00:00" : "", prefix);
    free(lines);
}

static void write_settings(struct buf *out, const struct cast_header *header, const char *name)
{
    char *program = mem_string_until(header->command ? header->command
                                     : header->shell ? header->shell
                                                     : "",
                                     " ");
    const char *file = strcmp(name, "-") == 0 ? "demo" : path_file_name(name);
    int length = strrchr(file, '.') ? (int)(strrchr(file, '.') - file) : (int)strlen(file);
    char *clip = format_string("%s%.*s.gif", *file == '-' ? "./" : "", length, file);
    buf_printf(out, "set size %dx%d\n", header->size.cols, header->size.rows);
    if (text_choice("zsh|fish", path_file_name(program)) >= 0)
        write_step(out, "", "set shell", path_file_name(program));
    buf_add_string(out, "set trim\n");
    write_step(out, "", "output", clip);
    free(clip);
    free(program);
}

static bool add_command(struct buf *out, const struct recording *recording,
                        const struct command *command, bool was_interactive, bool lacks_shell)
{
    char *text = recording_mask_text(recording, command->text ? command->text : "");
    const char *obstacle = lacks_shell      ? "the command that opened its shell is left out"
                           : !command->text ? "its text is not known"
                           : strcmp(text, command->text) != 0 || strstr(text, "****")
                               ? "it has a masked secret"
                           : was_interactive ? "it was given keys, which are not known"
                                             : NULL;
    if (obstacle)
        warn("command %zu (%s) is only a comment in the script, as %s", command->number, text,
             obstacle);
    write_command(out, command, text, obstacle);
    free(text);
    return !obstacle;
}

bool script_clip_write(const struct timeline *timeline, struct outfile *out, size_t *count,
                       struct error *err)
{
    struct recording *recording = timeline->recording;
    struct analysis analysis;
    struct interactions interactions = {0};
    const struct commands *commands = &analysis.commands;
    struct buf text = {0};
    bool ok = analysis_read(&analysis, recording, err) &&
              ((commands->has_prompts && commands->count > 0) ||
               fail(err, "%s shows no command at a shell's prompt, so it gives no script",
                    recording->source.name)) &&
              find_interactions(&interactions, recording, err);
    write_settings(&text, &recording->header, out->name);
    bool *is_written = mem_alloc(commands->count + 1, sizeof *is_written);
    for (size_t i = 0, next = 0; ok && i < commands->count; i++) {
        const struct command *command = &commands->items[i];
        bool closes = i + 1 == commands->count && command->text && line_leaves_shell(command->text);
        if (command->is_section || closes || !timeline_keeps(timeline, command->start.time))
            continue;
        /* What ran behind ssh must not run here instead. */
        bool lacks_shell = command->parent && !is_written[command->parent];
        bool was_interactive =
            !command->hosts_shell && was_given_keys(&interactions, &next, command);
        is_written[i + 1] = add_command(&text, recording, command, was_interactive, lacks_shell);
        *count += is_written[i + 1];
    }
    free(is_written);
    buf_flush(&text, out->file);
    buf_free(&text);
    free(interactions.items);
    analysis_free(&analysis);
    return ok;
}
