#include "record/launch.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "formats/base/message.h"
#include "formats/base/paths.h"
#include "formats/base/socket.h"
#include "formats/base/tty.h"
#include "formats/eventlog.h"
#include "formats/store/prune.h"
#include "formats/store/run_list.h"
#include "record/environment.h"
#include "record/protocol/client.h"
#include "record/script/quoting.h"
#include "record/script/script.h"
#include "record/session/run_context.h"
#include "record/shell/shell_marks.h"
#include "replay/term/key.h"

static bool writes_to_stdout(const struct launch_options *options)
{
    return options->output && strcmp(options->output, "-") == 0;
}

static bool load_script(struct recorder *recorder, const struct launch_options *options,
                        struct error *err)
{
    recorder->scripted |= options->script || options->steps.count > 0;
    bool ok = !options->script || script_add_file(&recorder->script, options->script, err);
    for (size_t i = 0; ok && i < options->steps.count; i++) {
        char *name = format_string("step %zu", i + 1);
        ok = script_add_step(&recorder->script, name, options->steps.items[i], err);
        free(name);
    }
    return ok;
}

static bool find_folder(struct recorder *recorder, const struct launch_options *options,
                        struct error *err)
{
    recorder->folder = mem_string(options->cwd);
    if (!options->cwd_of)
        return true;
    cJSON *request = request_new("info");
    cJSON *reply = client_ask(options->cwd_of, request, err);
    recorder->folder = mem_string(json_text(reply, "cwd"));
    if (reply && !recorder->folder)
        error_set(err, STATUS_ERROR,
                  json_flag(reply, "alive") ? "the system does not tell where %s is"
                                            : "the session %s has ended",
                  options->cwd_of);
    cJSON_Delete(reply);
    cJSON_Delete(request);
    return recorder->folder || error_prefix(err, "--cwd-of");
}

static bool prepare_autopilot(struct recorder *recorder, const struct launch_options *options,
                              struct error *err)
{
    bool is_on = options->autopilot || options->policy.config.policy || options->policy.decider;
    recorder->autopilot.plan = options->policy;
    recorder->autopilot.plan.config.folder = recorder->folder;
    recorder->session.ignores_empty_stdin = is_on;
    return !is_on || autopilot_prepare(&recorder->autopilot, err);
}

static bool read_pause_key(struct recorder *recorder, const char *name, struct error *err)
{
    struct key *key = &recorder->pause_key;
    if (!name)
        return true;
    if (!key_parse(key, name, err))
        return error_prefix(err, "invalid --pause-key");
    bool is_control = key->name == KEY_CHARACTER && key->modifiers & WITH_CTRL;
    if (is_control ? key_control_code(key->code) < 0 || key->code == '['
                   : key->name < KEY_UP && !(key->modifiers & WITH_ALT))
        return fail(err, "invalid --pause-key '%s': expected a key such as ctrl-p, alt-p or f9",
                    name);
    recorder->session.pause_key = key;
    return true;
}

static enum lock_result claim_default_name(struct name_lock *name_lock, const char *program,
                                           struct error *err)
{
    const char *base = path_file_name(program);
    base += strspn(base, "-.");
    char stem[MAX_NAME - 10];
    snprintf(stem, sizeof stem, "%s", *base ? base : "run");
    for (char *c = stem; *c; c++)
        if (!isalnum((unsigned char)*c) && *c != '-')
            *c = '_';
    enum lock_result result = registry_lock(name_lock, stem, err);
    for (int number = 2; result == LOCK_BUSY; number++) {
        char *name = format_string("%s-%d", stem, number);
        result = registry_lock(name_lock, name, err);
        free(name);
    }
    return result;
}

static bool become_reachable(struct recorder *recorder, const struct launch_options *options,
                             struct error *err)
{
    struct name_lock *name_lock = &recorder->session.name_lock;
    if (options->is_private && !options->name)
        return true;
    registry_sweep(NULL, NULL);
    enum lock_result result = options->name
                                  ? registry_lock(name_lock, options->name, err)
                                  : claim_default_name(name_lock, options->command.items[0], err);
    if (result == LOCK_ACQUIRED)
        recorder->server.listener = socket_listen(name_lock->socket_path);
    if (result == LOCK_ACQUIRED && recorder->server.listener < 0)
        error_set(err, STATUS_ERROR, "cannot listen on %s: %s", name_lock->socket_path,
                  strerror(errno));
    if (recorder->server.listener >= 0)
        return true;
    /* A recording to a file is worth making even where there can be no store. */
    if (!(options->output || options->no_log) || options->name || options->detach || options->keep)
        return false;
    warn("%s; reel-ctl will not reach this session", err->message);
    return true;
}

static bool open_files(struct session *session, const struct launch_options *options, micros date,
                       struct error *err)
{
    struct store_limits limits;
    if (!options->output && !store_read_limits(&limits, err))
        return false;
    if (!options->output)
        store_prune(&limits);
    char *path = options->output ? mem_string(options->output)
                                 : store_new_run_path(session->name_lock.name, date, err);
    bool ok = path && run_files_open(&session->files, path, options->overwrite, err);
    if (ok && session->files.cast.real_path && session->name_lock.lock_path)
        registry_publish(&session->name_lock, session->files.cast.real_path);
    session->files.is_in_store = !options->output;
    free(path);
    return ok;
}

static void begin_files(struct recorder *recorder, const struct launch_options *options,
                        struct size size, struct terminal_traits traits, micros date)
{
    struct session *session = &recorder->session;
    const struct cast_header header = {
        .version = 2,
        .size = size,
        .date = date,
        .command = session->command,
        .title = (char *)options->title,
        .term = getenv("TERM"),
        .shell = getenv("SHELL"),
        .traits = traits,
    };
    run_files_begin(&session->files, &header, session->console.probe.is_listening);
    cJSON *start = eventlog_entry(date, 0, "start", NULL);
    json_add_count(start, "version", EVENTLOG_VERSION);
    json_add_text(start, "command", session->command);
    cJSON_AddItemToObject(
        start, "argv",
        cJSON_CreateStringArray(options->command.items, (int)options->command.count));
    json_add_count(start, "cols", header.size.cols);
    json_add_count(start, "rows", header.size.rows);
    context_add_place(start, recorder->folder);
    run_files_log(&session->files, start);
    run_files_flush(&session->files);
}

/* So that the name leads to this run once it has ended, and not to an older one. */
static void remember_run(const struct session *session, const struct launch_options *options,
                         micros date)
{
    const char *path = session->files.cast.real_path;
    if (session->name_lock.lock_path && !options->is_private &&
        (options->output || options->no_log))
        store_link_run(session->name_lock.name, date, path ? path : "");
}

static bool start_command(struct session *session, const struct launch_options *options,
                          struct child_plan plan, struct error *err)
{
    struct marked_shell shell = {0};
    session->refuses_marks = options->no_shell_marks;
    session->expects_marks =
        !options->no_shell_marks && marked_shell_prepare(&shell, &options->command);
    plan.argv = session->expects_marks ? shell.argv.items : options->command.items;
    bool ok = child_start(&session->child, &plan, err);
    marked_shell_free(&shell);
    return ok;
}

/* Credentials in the environment are masked from the start, also in the command line. */
static char *name_command(struct recorder *recorder, const struct launch_options *options)
{
    struct known_secrets *known = &recorder->session.files.masked.known;
    const struct words *variables = &recorder->autopilot.policy.secret_variables;
    for (size_t i = 0; i < variables->count; i++)
        if (getenv(variables->items[i]))
            known_secrets_add(known, getenv(variables->items[i]));
    char *command = options->command_line ? mem_string(options->command_line)
                                          : quoting_join(options->command.items);
    char *masked = known_secrets_mask_text(known, command);
    free(command);
    return masked;
}

bool launch(struct recorder *recorder, const struct launch_options *options, struct error *err)
{
    struct session *session = &recorder->session;
    if (!launch_options_check(options, err) || !load_script(recorder, options, err) ||
        !read_pause_key(recorder, options->pause_key, err) ||
        !find_folder(recorder, options, err) || !prepare_autopilot(recorder, options, err) ||
        (options->adapter &&
         !state_watch_open(&recorder->states, session, options->adapter, err)) ||
        !become_reachable(recorder, options, err))
        return false;
    micros date = options->is_private ? date_now() : store_begin_run();
    if (!options->no_log && !open_files(session, options, date, err))
        return false;
    console_open(
        &session->console,
        (struct console_plan){options->headless || options->detach || writes_to_stdout(options),
                              .ignores_piped_stdin = recorder->scripted});
    struct child_plan plan = {
        .cwd = recorder->folder,
        .size = options->size,
        .modes_from = session->console.stdin_is_terminal && tty_is_foreground(STDIN_FILENO)
                          ? STDIN_FILENO
                          : -1,
    };
    recorder->follows_size = !options->size.cols;
    if (recorder->follows_size && !console_size(&session->console, &plan.size))
        plan.size = DEFAULT_SIZE;
    plan.pixels = console_pixels(&session->console, plan.size);
    environment_prepare(session, &options->env);
    if ((options->semantic && !receiver_open(&recorder->widgets, session, err)) ||
        !start_command(session, options, plan, err))
        return false;

    console_take_keyboard(&session->console);
    if (console_is_interactive(&session->console) && session->files.cast.regular)
        theme_probe_start(&session->console.probe, &session->console.out.queue);
    session->command = name_command(recorder, options);
    session->keep = options->keep;
    recorder->is_detached = options->detach;
    recorder->is_private = options->is_private;
    recorder->timeout.due = options->timeout ? monotonic_now() + options->timeout : NEVER;
    const struct terminal_traits traits = {
        {plan.pixels.width / plan.size.cols, plan.pixels.height / plan.size.rows},
        options->narrow_emoji};
    begin_files(recorder, options, plan.size, traits, date);
    session_start(session, plan.size);
    term_set_traits(session->term, traits);
    if (options->images)
        term_offer_images(session->term);
    remember_run(session, options, date);
    return true;
}
