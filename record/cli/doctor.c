/* reel-ctl doctor: tries what the tools depend on, and says how to get what is missing. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "formats/base/message.h"
#include "formats/base/process.h"
#include "formats/base/text.h"
#include "formats/json/json.h"
#include "formats/store/registry.h"
#include "record/cli/ctl_commands.h"
#include "record/credential/keyring.h"

#define TIMEOUT (30 * SECOND)

struct check {
    const char *name;
    bool (*passes)(const char *self, const char *sample, struct error *err);
    const char *sample;
    const char *cure;
    bool is_required;
};

/* Fails with the tool's first message, even if that is only a warning. `output` may be NULL. */
static bool try_tool(const char *self, const char **argv, const char *input, struct buf *output,
                     struct error *err)
{
    struct job job = {0};
    char *path = process_path_beside(self, argv[0]);
    char *own_name = format_string("%s: ", argv[0]);
    argv[0] = path;
    bool ok = job_run(&job, (struct job_plan){argv, .input = input, .timeout = TIMEOUT}) ||
              fail(err, "cannot run %s: %s", path, strerror(errno));
    const char *said = buf_string(&job.errors);
    said = text_after(said, own_name) ? text_after(said, own_name) : said;
    const char *warning = text_after(said, "warning: ");
    if (ok && job.pid)
        ok = fail(err, "%s does not answer", path);
    else if (ok && warning)
        ok = fail(err, "%.*s", (int)strcspn(warning, ";\n"), warning);
    else if (ok && job.status != 0)
        ok = fail(err, "%.*s", (int)strcspn(said, "\n"), said);
    if (output)
        buf_add(output, job.output.data, job.output.length);
    job_free(&job);
    free(own_name);
    free(path);
    return ok;
}

static bool store_is_writable(const char *self, const char *folder, struct error *err)
{
    (void)self;
    char *path = store_make_folder(folder, err);
    bool ok = path && (access(path, W_OK | X_OK) == 0 ||
                       fail(err, "cannot write in %s: %s", path, strerror(errno)));
    free(path);
    return ok;
}

static bool socket_has_a_place(const char *self, const char *name, struct error *err)
{
    char *path = store_is_writable(self, "run", err) ? registry_socket(name, err) : NULL;
    bool ok = path;
    free(path);
    return ok;
}

static bool configuration_is_sound(const char *self, const char *verb, struct error *err)
{
    return try_tool(self, (const char *[]){"reel-ctl", "config", verb, NULL}, "", NULL, err);
}

static bool font_draws(const char *self, const char *text, struct error *err)
{
    const char *argv[] = {"reel-snap",    "-",          "--raw", "--size=8x1", "--no-config",
                          "--format=png", "--output=-", NULL};
    return try_tool(self, argv, text, NULL, err);
}

static bool ffmpeg_encodes(const char *self, const char *format, struct error *err)
{
    const char *argv[] = {"reel-export", "-",    "--raw",      "--size=8x2", "--no-config",
                          "--format",    format, "--output=-", NULL};
    return try_tool(self, argv, "x", NULL, err);
}

static bool keyring_answers(const char *self, const char *sample, struct error *err)
{
    (void)self, (void)sample;
    struct buf names = {0};
    bool ok = keyring_list(&names, err);
    if (!ok)
        err->message[strcspn(err->message, ";")] = '\0';
    buf_free(&names);
    return ok;
}

/* Nothing is typed into the shell, so its history stays as it is. */
static bool shell_marks_its_prompt(const char *self, const char *mark, struct error *err)
{
    const char *argv[] = {"reel-record",  "--headless", "--no-config",   "--output=-",
                          "--timeout=10", "--step",     "wait --prompt", "--step",
                          "kill",         NULL};
    struct buf cast = {0};
    try_tool(self, argv, "", &cast, err);
    bool ok = strstr(buf_string(&cast), mark) || fail(err, "$SHELL showed no marked prompt");
    buf_free(&cast);
    return ok;
}

static const struct check checks[] = {
    {"store", store_is_writable, "logs", "set TTYREEL_HOME to a folder that you own", true},
    {"sockets", socket_has_a_place, "doctor",
     "remove that folder, or set TTYREEL_HOME to a short path that you own", true},
    {"configuration", configuration_is_sound, "check",
     "mend that file, then run reel-ctl config check", true},
    {"CJK font", font_draws, "漢あ한", "install fonts-noto-cjk", false},
    {"emoji font", font_draws, "🚀", "install fonts-noto-color-emoji", false},
    {"icon font", font_draws, "\ue62b",
     "put Symbols Nerd Font (nerdfonts.com) in ~/.local/share/fonts", false},
    {"ffmpeg: mp4", ffmpeg_encodes, "mp4", "install an ffmpeg with libx264", false},
    {"ffmpeg: webm", ffmpeg_encodes, "webm", "install an ffmpeg with libvpx", false},
    {"ffmpeg: webp", ffmpeg_encodes, "webp", "install an ffmpeg with libwebp", false},
    {"keyring", keyring_answers, NULL, NULL, false},
    {"shell marks", shell_marks_its_prompt, "]133;A",
     "set SHELL to bash, zsh or fish, with startup files that end at its prompt", false},
};

static void print_result(const struct check *check, const char *problem, bool json)
{
    struct buf out = {0};
    const char *cure = check->cure ? check->cure : keyring_cure();
    if (json) {
        cJSON *result = cJSON_CreateObject();
        json_add_text(result, "check", check->name);
        cJSON_AddBoolToObject(result, "ok", !problem);
        cJSON_AddBoolToObject(result, "required", check->is_required);
        json_add_text(result, "problem", problem);
        json_add_text(result, "cure", problem ? cure : NULL);
        json_write_line(&out, result);
        cJSON_Delete(result);
    } else if (problem) {
        buf_printf(&out, "%-8s %s: ", check->is_required ? "BROKEN" : "missing", check->name);
        text_add_printable(&out, problem);
        buf_printf(&out, "\n%-8s cure: %s\n", "", cure);
    } else {
        buf_printf(&out, "%-8s %s\n", "ok", check->name);
    }
    buf_flush(&out, stdout);
    buf_free(&out);
}

int doctor_main(const char *self, int argc, char **argv)
{
    static const struct field fields[] = {
        {"json", NULL, "a line of JSON for each check", FIELD_FLAG, .offset = 0}, {0}};
    static const char usage[] =
        "reel-ctl doctor [--json]\n"
        "Tries what the tools depend on. Exits with 1 if a required part is broken.";
    bool json = false;
    struct error err;
    if (!cli_parse_options(usage, fields, &json, argc, argv, &err))
        return cli_fail(&err);
    int status = STATUS_DONE;
    for (const struct check *check = checks; check < checks + COUNT_OF(checks); check++) {
        bool passes = check->passes(self, check->sample, &err);
        print_result(check, passes ? NULL : err.message, json);
        if (!passes && check->is_required)
            status = STATUS_NO_MATCH;
    }
    return status;
}
