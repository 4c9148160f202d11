/* The store, oldest run first. */
#include <sys/stat.h>

#include "formats/base/text.h"
#include "formats/eventlog.h"
#include "formats/store/store.h"
#include "replay/view/views.h"

/* For a run without an exit in its log. -1 if the cast cannot be read. */
static micros measure_cast(const char *path)
{
    struct recording recording;
    struct player player = {0};
    struct error ignored;
    bool ok = recording_open(&recording, path, &(struct recording_options){0}, false, &ignored) &&
              player_open_skimming(&player, &recording, &ignored) &&
              player_run_to(&player, MOMENT_END, &ignored);
    micros duration = ok ? player.time : -1;
    player_close(&player);
    recording_close(&recording);
    return duration;
}

static void print_run(const struct run *run, enum view_format format, int name_width)
{
    struct run_story story;
    struct stat status;
    run_story_read(&story, run->path);
    micros duration = story.exit ? eventlog_time(story.exit) : measure_cast(run->path);
    int64_t bytes = stat(run->path, &status) == 0 ? status.st_size : 0;
    int exit_code = json_integer(story.exit, "exitCode", -1);
    bool live = file_is_live(run->path);
    if (format == VIEW_JSON) {
        cJSON *object = cJSON_CreateObject();
        json_add_text(object, "name", run->name);
        json_add_text(object, "path", run->path);
        json_add_text(object, "startedAt", run->started.text);
        json_add_seconds(object, "duration", duration);
        cJSON_AddBoolToObject(object, "live", live);
        json_add_count(object, "exitCode", exit_code);
        json_add_count(object, "bytes", bytes);
        json_print_line(object);
    } else {
        struct buf command = {0};
        char ending[24];
        snprintf(ending, sizeof ending, "exit %d", exit_code);
        const char *text = json_text(story.start, "command");
        text_add_printable(&command, text ? text : "");
        printf("%-*s  %s  %*s  %-8s  %7s  %s\n", name_width, run->name, run->started.text,
               TIME_COLUMN,
               duration < 0 ? "-" : format_time(duration - duration % MILLISECOND).text,
               live            ? "live"
               : exit_code < 0 ? "no exit"
                               : ending,
               format_bytes(bytes).text, buf_string(&command));
        buf_free(&command);
    }
    run_story_free(&story);
}

void view_list(enum view_format format)
{
    struct runs runs;
    store_list(&runs);
    size_t name_width = 0;
    for (size_t i = 0; i < runs.count; i++)
        name_width = GREATER(name_width, strlen(runs.items[i].name));
    for (size_t i = 0; i < runs.count; i++)
        print_run(&runs.items[i], format, (int)name_width);
    runs_free(&runs);
}
