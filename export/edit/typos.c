#include "export/edit/typos.h"

#include <stdlib.h>

#include "formats/base/text.h"
#include "replay/analysis/shell_lines.h"
#include "replay/pattern.h"
#include "replay/query/transcript.h"

/* A usage text may come with a complaint, and a correction may take several tries. */
enum { LONGEST_COMPLAINT = 4000, LONGEST_LINE = 400, TRIES = 3 };

#define UNKNOWN_PROGRAM                                                                            \
    "(?i)(?:^|: )\\Q%s\\E: (?:command not found|not found|no such file or directory)|"             \
    "(?:command not found|unknown command|no such file or directory):? '?\\Q%s\\E'?$|"             \
    "^command '\\Q%s\\E' not found"

#define UNKNOWN_SUBCOMMAND                                                                         \
    "(?i)['\"`]\\Q%s\\E['\"`] is not an? \\S+ command|"                                            \
    "(?:unknown|unrecognized|invalid|no such) (?:sub-?command|command|choice|operation):? "        \
    "['\"`]?\\Q%s\\E(?![\\w-])"

#define COMPLAINT                                                                                  \
    "(?i)not found|no such|does not exist|did you mean|is not an? \\S+ command|not a directory|"   \
    "did not match|no rule to make|no module named|missing script|syntax error|parse error|"       \
    "(?:unknown|unrecognized|invalid|illegal|unexpected|bad|ambiguous) "                           \
    "(?:sub-?command|command|option|argument|flag|switch|choice|operation)|^usage:"

static void add_piece(void *text, const struct transcript_row *piece)
{
    if (piece->row)
        row_write_text(piece->row, piece->from, piece->to, text);
    if (piece->ends)
        buf_add_char(text, '\n');
}

static bool matches(const char *source, struct buf *text)
{
    struct pattern *pattern = pattern_new(source, PATTERN_USED_ONCE, &(struct error){0});
    bool found = pattern && pattern_find(pattern, buf_string(text), text->length, 0, NULL);
    pattern_free(pattern);
    return found;
}

/* It may go on with more words. */
static bool is_correction(const char *typed, const char *later)
{
    if (strlen(typed) > LONGEST_LINE || strlen(later) > LONGEST_LINE)
        return false;
    bool is_near = false;
    for (size_t length = 1; !is_near && later[length - 1]; length++) {
        if (later[length] && later[length] != ' ')
            continue;
        char *meant = format_string("%.*s", (int)length, later);
        int distance = text_edit_distance(typed, meant);
        free(meant);
        if (distance == 0)
            return false;
        is_near = distance <= clamp((int)length / 4, 1, 3);
    }
    return is_near;
}

static bool is_corrected(const struct commands *commands, const struct command *command)
{
    for (size_t next = command->number + 1; next <= MIN(command->number + TRIES, commands->count);
         next++) {
        const struct command *later = commands_at(commands, next);
        if (later->text && is_correction(command->text, later->text))
            return true;
    }
    return false;
}

/* Then the point was to show that it is missing. `start` is its program, or that and a word. */
static bool is_shown_on_purpose(const struct commands *commands, const struct command *command,
                                const char *start)
{
    bool is_last = true;
    for (size_t next = command->number + 1; next <= commands->count; next++) {
        const char *text = commands_at(commands, next)->text;
        const char *rest = text_after(text, start);
        if (rest && (!*rest || *rest == ' ') && commands_at(commands, next)->status == 0)
            return true;
        is_last &= text && line_leaves_shell(text);
    }
    return is_last;
}

/* Whether the output calls the word that begins at that byte of the line unknown. */
static bool has_unknown_word(const struct commands *commands, const struct command *command,
                             size_t at, struct buf *output)
{
    char *word = mem_string_until(command->text + at, " \n");
    char *start = format_string("%.*s%s", (int)at, command->text, word);
    char *unknown = at == 0 ? format_string(UNKNOWN_PROGRAM, word, word, word)
                            : format_string(UNKNOWN_SUBCOMMAND, word, word);
    bool has = *word && matches(unknown, output) && !is_shown_on_purpose(commands, command, start);
    free(unknown);
    free(start);
    free(word);
    return has;
}

bool command_is_mistyped(struct excerpt *excerpt, const struct commands *commands,
                         const struct command *command)
{
    if (!command->text || !command->has_ended || command->hosts_shell || command->status == 0 ||
        command->end.char_count - command->start.char_count > LONGEST_COMPLAINT)
        return false;
    struct buf output = {0};
    const struct range whole = excerpt->range;
    excerpt->command = *command;
    excerpt->range.to = moment_of(command->end);
    transcript_read(excerpt, &(struct transcript_plan){add_piece, .user = &output},
                    &(struct error){0});
    excerpt->command = (struct command){0};
    excerpt->range = whole;

    size_t second = strcspn(command->text, " ");
    second += strspn(command->text + second, " ");
    bool is_mistyped = (is_corrected(commands, command) && matches(COMPLAINT, &output)) ||
                       has_unknown_word(commands, command, 0, &output) ||
                       has_unknown_word(commands, command, second, &output);
    buf_free(&output);
    return is_mistyped;
}
