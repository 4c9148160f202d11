#include "formats/cli/outfile.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "formats/base/text.h"

static const char *volatile unfinished;
static volatile pid_t unfinished_writer;

static void remove_unfinished(void)
{
    if (unfinished_writer > 0 && kill(unfinished_writer, SIGKILL) == 0)
        waitpid(unfinished_writer, NULL, 0);
    if (unfinished)
        unlink(unfinished);
}

static void die_cleanly(int number)
{
    remove_unfinished();
    raise(number);
}

static void guard_against_signals(void)
{
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction action = {.sa_handler = die_cleanly, .sa_flags = SA_RESETHAND};
        struct sigaction before;
        if (sigaction(fatal[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(fatal[i], &action, NULL);
    }
    signal(SIGXFSZ, SIG_IGN);
    atexit(remove_unfinished);
}

void outfile_set_writer(pid_t writer)
{
    unfinished_writer = writer;
}

static char *scratch_template(void)
{
    const char *folder = getenv("TMPDIR");
    return format_string("%s/ttyreel-XXXXXX", folder && *folder ? folder : "/tmp");
}

FILE *scratch_file(struct error *err)
{
    signal(SIGXFSZ, SIG_IGN);
    char *path = scratch_template();
    int fd = mkstemp(path);
    if (fd < 0)
        error_set(err, STATUS_ERROR, "cannot create %s: %s", path, strerror(errno));
    else if (unlink(path) == 0)
        fcntl(fd, F_SETFD, FD_CLOEXEC);
    free(path);
    return fd < 0 ? NULL : mem_checked(fdopen(fd, "w+b"));
}

static bool write_failed(const struct outfile *out, struct error *err)
{
    return fail(err, "cannot write %s: %s", strcmp(out->name, "-") ? out->name : "to stdout",
                strerror(errno));
}

char *follow_dangling_links(const char *path)
{
    enum { MOST_LINKS = 40 };
    char *last = mem_string(path);
    char target[PATH_MAX];
    ssize_t length;
    for (int i = 0; i < MOST_LINKS && access(last, F_OK) != 0 &&
                    (length = readlink(last, target, sizeof target)) > 0;
         i++) {
        const char *slash = target[0] == '/' ? NULL : strrchr(last, '/');
        char *next = format_string("%.*s%.*s", slash ? (int)(slash + 1 - last) : 0, last,
                                   (int)length, target);
        free(last);
        last = next;
    }
    return last;
}

static bool choose_paths(struct outfile *out)
{
    struct stat existing;
    bool is_stdout = strcmp(out->name, "-") == 0;
    bool exists = !is_stdout && stat(out->name, &existing) == 0;
    if (exists && S_ISDIR(existing.st_mode)) {
        errno = EISDIR;
        return false;
    }
    if (!exists && !is_stdout && errno == ELOOP)
        return false;
    if (exists && access(out->name, W_OK) != 0)
        return false;
    if (is_stdout || (exists && !S_ISREG(existing.st_mode))) {
        out->temporary = scratch_template();
        return true;
    }
    mode_t mask = umask(0);
    umask(mask);
    out->mode = exists ? existing.st_mode & 0777 : 0666 & ~mask;
    out->target = exists ? realpath(out->name, NULL) : follow_dangling_links(out->name);
    if (!out->target)
        return false;
    const char *slash = strrchr(out->target, '/');
    out->temporary = format_string("%.*s.ttyreel-XXXXXX",
                                   slash ? (int)(slash + 1 - out->target) : 0, out->target);
    return true;
}

bool outfile_choose_format(const char *name, const char *formats, int *format, struct error *err)
{
    if (!name)
        return fail(err, "name the output with -o FILE, ending in %s", formats);
    if (*format < 0 && strrchr(name, '.'))
        *format = text_choice(formats, strrchr(name, '.') + 1);
    return *format >= 0 ||
           fail(err, "cannot tell the format of '%s': end it in %s, or give --format", name,
                formats);
}

bool outfile_open(struct outfile *out, const char *name, struct error *err)
{
    *out = (struct outfile){.name = name};
    guard_against_signals();
    bool chosen = choose_paths(out);
    unfinished = out->temporary;
    int fd = chosen ? mkstemp(out->temporary) : -1;
    if (fd < 0) {
        write_failed(out, err);
        unfinished = NULL;
        outfile_discard(out);
        return false;
    }
    out->file = mem_checked(fdopen(fd, "w+b"));
    return true;
}

bool outfile_check(struct outfile *out, struct error *err)
{
    /* A stream that failed earlier has lost its errno; one more write brings it back. */
    if (ferror(out->file))
        fputc(0, out->file);
    return (fflush(out->file) == 0 && !ferror(out->file)) || write_failed(out, err);
}

int64_t outfile_size(struct outfile *out)
{
    struct stat status;
    fflush(out->file);
    return fstat(fileno(out->file), &status) == 0 ? status.st_size : 0;
}

bool outfile_restart(struct outfile *out, struct error *err)
{
    rewind(out->file);
    return ftruncate(fileno(out->file), 0) == 0 || write_failed(out, err);
}

bool copy_stream(FILE *from, FILE *to)
{
    char block[1 << 16];
    for (size_t length; (length = fread(block, 1, sizeof block, from)) > 0;)
        if (fwrite(block, 1, length, to) != length)
            return false;
    return !ferror(from) && fflush(to) == 0;
}

static bool copy_to_destination(struct outfile *out)
{
    int fd = strcmp(out->name, "-") == 0 ? dup(STDOUT_FILENO) : -1;
    FILE *destination = fd >= 0 ? fdopen(fd, "wb") : fopen(out->name, "wb");
    if (!destination)
        return false;
    rewind(out->file);
    bool copied = copy_stream(out->file, destination);
    return fclose(destination) == 0 && copied;
}

static bool replace_target(struct outfile *out)
{
    /* Some file systems have no modes; the content matters more. */
    (void)fchmod(fileno(out->file), out->mode);
    FILE *file = out->file;
    out->file = NULL;
    if (fclose(file) != 0 || rename(out->temporary, out->target) != 0)
        return false;
    unfinished = NULL;
    return true;
}

bool outfile_commit(struct outfile *out, struct error *err)
{
    bool ok =
        outfile_check(out, err) &&
        ((out->target ? replace_target(out) : copy_to_destination(out)) || write_failed(out, err));
    outfile_discard(out);
    return ok;
}

void outfile_discard(struct outfile *out)
{
    if (out->file)
        fclose(out->file);
    remove_unfinished();
    unfinished = NULL;
    free(out->temporary);
    free(out->target);
    *out = (struct outfile){.name = out->name};
}
