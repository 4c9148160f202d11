#include "formats/base/outfile.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/base/message.h"
#include "formats/base/paths.h"
#include "formats/base/temp_files.h"
#include "formats/base/text.h"
#include "formats/base/units.h"

static bool write_failed(const struct outfile *out, struct error *err)
{
    return fail(err, "cannot write %s: %s", strcmp(out->name, "-") ? out->name : "to stdout",
                strerror(errno));
}

char *follow_dangling_links(const char *path)
{
    enum { MAX_LINKS = 40 };
    char *last = mem_string(path);
    char target[PATH_MAX];
    ssize_t length;
    for (int i = 0; i < MAX_LINKS && access(last, F_OK) != 0 &&
                    (length = readlink(last, target, sizeof target - 1)) > 0;
         i++) {
        target[length] = '\0';
        char *next = path_beside(last, target);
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
    out->temporary = path_beside(out->target, ".ttyreel-XXXXXX");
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

static void forget_temporary(struct outfile *out)
{
    temp_files_list(out->temporary, false);
    free(out->temporary);
    out->temporary = NULL;
}

static bool create_temporary(struct outfile *out, bool has_path, struct error *err)
{
    temp_files_list(out->temporary, true);
    int fd = has_path ? mkstemp(out->temporary) : -1;
    if (fd < 0) {
        write_failed(out, err);
        forget_temporary(out);
        outfile_discard(out);
        return false;
    }
    out->file = mem_checked(fdopen(fd, "w+b"));
    return true;
}

bool outfile_open(struct outfile *out, const char *name, struct error *err)
{
    *out = (struct outfile){.name = name};
    return create_temporary(out, choose_paths(out), err);
}

bool outfile_check_absent(const char *name, struct error *err)
{
    struct stat status;
    return lstat(name, &status) != 0 ||
           fail(err, "%s exists already; give -o %s to replace it", name, name);
}

bool outfile_open_trial(struct outfile *out, const char *name, struct error *err)
{
    *out = (struct outfile){.name = name, .temporary = scratch_template()};
    return create_temporary(out, true, err);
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

bool stream_compare_start(FILE *ours, const char *path, int64_t length, struct error *err)
{
    FILE *stored = fopen(path, "rbe");
    if (!stored)
        return errno == ENOENT
                   ? fail_with(err, STATUS_NO_MATCH, "%s is out of date: it does not exist", path)
                   : fail(err, "cannot read %s: %s", path, strerror(errno));
    bool is_same = fseek(ours, 0, SEEK_SET) == 0;
    int64_t at = 0;
    for (int byte = 0; is_same && byte != EOF && at < length; at += is_same) {
        byte = getc(ours);
        is_same = byte == getc(stored);
    }
    fclose(stored);
    return is_same ||
           fail_with(err, STATUS_NO_MATCH, "%s is out of date: it first differs at byte %s", path,
                     format_count(at).text);
}

bool stream_compare(FILE *ours, const char *path, struct error *err)
{
    return stream_compare_start(ours, path, INT64_MAX, err);
}

void make_folders_for(const char *path)
{
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        char *folder = mem_string_part(path, slash - path);
        (void)mkdir(folder, 0777);
        free(folder);
    }
}

bool count_if_stale(const struct error *err, size_t *stale)
{
    if (err->status != STATUS_NO_MATCH)
        return false;
    report_error(err);
    ++*stale;
    return true;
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
    forget_temporary(out);
    return true;
}

bool outfile_commit(struct outfile *out, struct error *err)
{
    bool ok =
        outfile_check(out, err) && (!out->keeps_existing || outfile_check_absent(out->name, err));
    bool is_same = ok && out->spares_same && out->target &&
                   stream_compare(out->file, out->target, &(struct error){0});
    ok = ok && (is_same || (out->target ? replace_target(out) : copy_to_destination(out)) ||
                write_failed(out, err));
    outfile_discard(out);
    out->was_same = is_same;
    return ok;
}

void outfile_discard(struct outfile *out)
{
    if (out->file)
        fclose(out->file);
    if (out->temporary)
        unlink(out->temporary);
    forget_temporary(out);
    free(out->target);
    *out = (struct outfile){.name = out->name};
}
