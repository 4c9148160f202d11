#include "formats/store/store.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool store_name_is_valid(const char *name)
{
    size_t length =
        strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");
    return length >= 1 && length <= MAX_NAME && !name[length] && name[0] != '-';
}

struct session_name store_make_name(const char *text)
{
    enum { CHECKSUM = 4 };
    struct session_name name = {""};
    if (store_name_is_valid(text)) {
        snprintf(name.text, sizeof name.text, "%s", text);
        return name;
    }
    size_t length = 0;
    for (; text[length] && length < MAX_NAME - CHECKSUM - 1; length++) {
        bool is_kept = isalnum((unsigned char)text[length]) || (length > 0 && text[length] == '-');
        name.text[length] = (char)(is_kept ? text[length] : '_');
    }
    snprintf(name.text + length, CHECKSUM + 2, "-%04x",
             (unsigned)(mem_hash(text, strlen(text)) & 0xffff));
    return name;
}

const char *store_setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

char *store_folder(const char *folder)
{
    if (store_setting("TTYREEL_HOME"))
        return format_string("%s/%s", store_setting("TTYREEL_HOME"), folder);
    if (store_setting("XDG_STATE_HOME"))
        return format_string("%s/ttyreel/%s", store_setting("XDG_STATE_HOME"), folder);
    if (store_setting("HOME"))
        return format_string("%s/.local/state/ttyreel/%s", store_setting("HOME"), folder);
    return NULL;
}

char *store_make_folder(const char *folder, struct error *err)
{
    char *path = store_folder(folder);
    if (!path) {
        error_set(err, STATUS_ERROR, "there is no store: set HOME or TTYREEL_HOME");
        return NULL;
    }
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    char *absolute = mkdir(path, 0700) == 0 || errno == EEXIST ? realpath(path, NULL) : NULL;
    if (!absolute)
        error_set(err, STATUS_ERROR, "cannot create %s: %s", path, strerror(errno));
    free(path);
    return absolute;
}

bool file_mark_live(int fd)
{
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    return fcntl(fd, F_SETLK, &lock) == 0;
}

void file_unmark_live(int fd)
{
    fcntl(fd, F_SETLK, &(struct flock){.l_type = F_UNLCK, .l_whence = SEEK_SET});
}

bool file_is_live(const char *path)
{
    struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool live = fcntl(fd, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    close(fd);
    return live;
}
