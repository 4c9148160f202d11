#include "replay/query/commands.h"

#include "formats/base/text.h"
#include "replay/analysis/analysis.h"
#include "replay/query/handlers.h"

cJSON *command_to_json(const struct command *command, const struct recording *recording)
{
    cJSON *object = cJSON_CreateObject();
    json_add_count(object, "n", (int64_t)command->number);
    json_add_text(object, "kind", command->is_section ? "section" : "command");
    json_add_masked(object, "command", command->text, recording);
    json_add_masked(object, "cwd", command->folder, recording);
    json_add_seconds(object, "start", command->start.time);
    json_add_seconds(object, "duration", command_duration(command));
    json_add_count(object, "exitCode", command->status);
    json_add_outcome(object, command->outcome);
    cJSON_AddBoolToObject(object, "inferred", command->prompt != NULL);
    json_add_count(object, "parent", command->parent ? (int64_t)command->parent : -1);
    json_add_log_line(object, command->start.log_line);
    return object;
}

static struct label describe_ending(const cJSON *command)
{
    static const char *const words[] = {
        [OUTCOME_UNKNOWN] = "-",           [OUTCOME_PASSED] = "ok",
        [OUTCOME_SKIPPED] = "skipped",     [OUTCOME_TOLERATED] = "allowed",
        [OUTCOME_INTERRUPTED] = "stopped", [OUTCOME_NO_MATCH] = "no match",
        [OUTCOME_FAILED] = "failed",       [OUTCOME_KILLED] = "killed",
        [OUTCOME_CANCELLED] = "canceled",  [OUTCOME_TIMEOUT] = "timeout"};
    enum outcome outcome = json_outcome(command);
    int status = json_integer(command, "exitCode", -1);
    struct label label = {"no end"};
    if (outcome == OUTCOME_FAILED && status > 0)
        snprintf(label.text, sizeof label.text, "exit %d", status);
    else if (outcome || !cJSON_IsNull(json_get(command, "duration")))
        snprintf(label.text, sizeof label.text, "%s", words[outcome]);
    return label;
}

void command_write_line(struct buf *out, const cJSON *command, int depth,
                        const struct query_request *request)
{
    double duration = request->when.shows_lines ? -1 : json_number(command, "duration", -1);
    const char *text = json_text(command, "command");
    bool is_red = query_has_color(request) && outcome_is_failure(json_outcome(command));
    buf_printf(out, "%4d%*s  %s%-8s%s %7s  %*s", json_integer(command, "n", 0), TIME_COLUMN + 1,
               format_when_of(request->when, command, "start").text, is_red ? "\033[1;31m" : "",
               describe_ending(command).text, is_red ? "\033[m" : "",
               duration < 0 ? "-" : format_duration(micros_from_seconds(duration)).text, 2 * depth,
               "");
    text_add_on_one_line(out, text ? text : "(not shown)");
    buf_add_char(out, '\n');
}

struct printer {
    const struct query_request *request;
    struct analysis analysis;
    struct buf out;
    struct buf folder; /* of the command before */
};

/* As a heading, when it changes. */
static void write_folder(struct printer *printer, const char *folder)
{
    if (!folder || strcmp(folder, buf_string(&printer->folder)) == 0)
        return;
    printer->folder.length = 0;
    buf_add_string(&printer->folder, folder);
    buf_add_string(&printer->out, "in ");
    text_add_printable(&printer->out, folder);
    buf_add_char(&printer->out, '\n');
}

static void print_command(void *user, const struct command *command)
{
    struct printer *printer = user;
    struct range range = printer->request->excerpt->range;
    if (command->start.time < range.from.time ||
        moment_before(range.to,
                      (struct moment){command->start.time,
                                      command->start.log_line ? command->start.step : 0}) ||
        command->start.log_line < range.first_log_line)
        return;
    cJSON *object = command_to_json(command, &printer->request->excerpt->recording);
    if (printer->request->format == VIEW_JSON) {
        json_write_line(&printer->out, object);
    } else {
        write_folder(printer, json_text(object, "cwd"));
        command_write_line(&printer->out, object, command->depth, printer->request);
    }
    cJSON_Delete(object);
    buf_flush(&printer->out, printer->request->out);
}

static bool catch_up(void *user, struct error *err)
{
    struct printer *printer = user;
    bool ok = analysis_catch_up(&printer->analysis, err);
    fflush(printer->request->out);
    return ok;
}

/* They come in the order in which they began; in a followed run, as they end. */
bool query_commands(const struct query_request *request, struct error *err)
{
    struct excerpt *excerpt = request->excerpt;
    struct printer printer = {.request = request};
    struct commands *commands = &printer.analysis.commands;
    struct player player;
    player_open(&player, &excerpt->recording, PLAYER_UNMASKED);
    analysis_begin(&printer.analysis, &player);
    commands->ended = excerpt->follower ? print_command : NULL;
    commands->user = &printer;
    bool ok = follower_run(excerpt->follower, &player, catch_up, &printer, err);
    analysis_end(&printer.analysis);
    for (size_t i = 0; i < commands->count; i++)
        if (!commands->ended || !commands->items[i].has_ended)
            print_command(&printer, &commands->items[i]);
    ok = ok && commands_check(commands, excerpt->recording.source.name, err);
    player_close(&player);
    analysis_free(&printer.analysis);
    buf_free(&printer.out);
    buf_free(&printer.folder);
    return ok;
}
