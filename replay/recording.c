#include "replay/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/cli/outfile.h"
#include "formats/store/registry.h"
#include "replay/player.h"

const struct option_spec recording_option_specs[] = {
    {"raw", NULL, "the input is plain terminal output, such as a CI log", OPTION_FLAG,
     .offset = offsetof(struct recording_options, raw)},
    {"size", "COLSxROWS", "the screen for --raw (120x30)", OPTION_SIZE,
     .offset = offsetof(struct recording_options, size)},
    {0}};

static char *find_path(const char *which)
{
    char *path = NULL;
    if (which && store_name_is_valid(which))
        path = registry_cast(which);
    if (!path && (!which || store_name_is_valid(which)))
        path = store_find(which);
    return path ? path : mem_string(which);
}

static bool open_file(struct recording *recording, const char *which, struct error *err)
{
    if (which && strcmp(which, "-") == 0) {
        recording->source.name = "stdin";
        recording->fd = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    } else {
        recording->source.name = recording->path = find_path(which);
        if (!recording->path)
            return fail(err, "the store has no recordings: name a file, or run reel-record first");
        recording->fd = open(recording->path, O_RDONLY | O_CLOEXEC);
    }
    if (recording->fd < 0 && errno == ENOENT && which && store_name_is_valid(which))
        return fail(err, "no recording or file named %s (see reel-replay --list)", which);
    return recording->fd >= 0 ||
           fail(err, "cannot open %s: %s", recording->source.name, strerror(errno));
}

static bool spool(struct recording *recording, struct error *err)
{
    FILE *copy = scratch_file(err);
    if (!copy)
        return false;
    FILE *pipe = mem_checked(fdopen(recording->fd, "rb"));
    bool ok = copy_stream(pipe, copy) || fail(err, "cannot copy %s to a temporary file: %s",
                                              recording->source.name, strerror(errno));
    fclose(pipe);
    recording->fd = fcntl(fileno(copy), F_DUPFD_CLOEXEC, 0);
    recording->start = 0;
    fclose(copy);
    return ok;
}

static bool find_secrets(struct recording *recording, struct redactor *redactor, struct error *err)
{
    struct player player;
    bool ok = player_open(&player, recording, err);
    if (ok) {
        term_watch(player.term, redactor_study, redactor);
        ok = player_run_to(&player, MOMENT_END, err) &&
             redactor_conclude(redactor, player.term, err);
    }
    player_close(&player);
    struct cast_header *header = &recording->header;
    char **texts[] = {&header->command, &header->title, &header->term, &header->shell};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        redactor_mask_string(redactor, texts[i]);
    return ok;
}

bool recording_open(struct recording *recording, const char *which,
                    const struct recording_options *options, bool several_passes, struct error *err)
{
    *recording = (struct recording){
        .fd = -1,
        .event_count = UINT64_MAX,
        .source = {.raw = options->raw,
                   .raw_size = options->size.cols ? options->size : DEFAULT_SIZE},
    };
    if (options->size.cols && !options->raw)
        return fail(err, "--size goes with --raw: a cast has its own size");
    if (!open_file(recording, which, err))
        return false;
    bool redacting = redact_is_wanted(&options->redact);
    recording->start = lseek(recording->fd, 0, SEEK_CUR);
    if (recording->start < 0 && (several_passes || redacting) && !spool(recording, err))
        return false;
    recording->unused_reader = recording_read(recording, err);
    if (!recording->unused_reader)
        return false;
    cast_header_copy(&recording->header, cast_reader_header(recording->unused_reader));
    if (!redacting)
        return true;
    struct redactor *redactor = redactor_new(&options->redact, err);
    bool ok = redactor && find_secrets(recording, redactor, err);
    recording->redactor = redactor;
    return ok;
}

struct cast_reader *recording_read(struct recording *recording, struct error *err)
{
    struct cast_reader *reader = recording->unused_reader;
    recording->unused_reader = NULL;
    if (reader)
        return reader;
    if (recording->start >= 0)
        lseek(recording->fd, recording->start, SEEK_SET);
    int fd = fcntl(recording->fd, F_DUPFD_CLOEXEC, 0);
    if (fd >= 0)
        return cast_reader_open(fd, &recording->source, err);
    error_set(err, STATUS_ERROR, "cannot read %s: %s", recording->source.name, strerror(errno));
    return NULL;
}

bool recording_check_output(const struct recording *recording, const char *path, struct error *err)
{
    struct stat ours;
    struct stat other;
    bool same = fstat(recording->fd, &ours) == 0 && stat(path, &other) == 0 &&
                S_ISREG(ours.st_mode) && ours.st_dev == other.st_dev && ours.st_ino == other.st_ino;
    return !same || fail(err, "%s is the input; name another output", path);
}

void recording_close(struct recording *recording)
{
    cast_reader_close(recording->unused_reader);
    cast_header_free(&recording->header);
    redactor_free(recording->redactor);
    free(recording->path);
    if (recording->fd >= 0)
        close(recording->fd);
}
