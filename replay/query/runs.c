#include "replay/query/runs.h"

#include <sys/stat.h>

#include "formats/source/log_reader.h"
#include "replay/player.h"

/* For a run without an exit in its log. */
static micros measure_cast(const char *path)
{
    struct recording recording;
    struct player player = {0};
    struct error ignored;
    bool ok = recording_open(&recording, path, &(struct recording_options){0}, false, &ignored);
    if (ok)
        player_open(&player, &recording, PLAYER_SKIMMING);
    micros duration = ok && player_seek(&player, MOMENT_END, &ignored) ? player.time : -1;
    player_close(&player);
    recording_close(&recording);
    return duration;
}

struct run_summary query_run(const struct run *run)
{
    struct run_facts facts;
    struct stat status;
    run_facts_read(&facts, run->path, NULL);
    struct run_summary summary = {
        .duration = facts.exit ? eventlog_time(facts.exit) : measure_cast(run->path),
        .bytes = stat(run->path, &status) == 0 ? status.st_size : 0,
        .exit_code = json_integer(facts.exit, "exitCode", -1),
        .live = file_is_live(run->path),
        .command = mem_string(json_text(facts.start, "command")),
    };
    run_facts_free(&facts);
    return summary;
}
