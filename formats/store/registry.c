#include "formats/store/registry.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "formats/base/text.h"

#define LOCK_ENDING ".lock"

/* A session locks byte 0 of the lock file. Byte 1 is locked briefly to take or clear the name. */
enum { SESSION_BYTE, TURN_BYTE };

static bool check_private(const char *folder, struct error *err)
{
    struct stat status;
    if (lstat(folder, &status) != 0)
        return fail(err, "cannot use %s: %s", folder, strerror(errno));
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || (status.st_mode & 077))
        return fail(err, "%s must be a directory of yours with mode 0700", folder);
    return true;
}

static char *socket_in(const char *folder, const char *name, struct error *err)
{
    if (!check_private(folder, err))
        return NULL;
    char *path = format_string("%s/%s.sock", folder, name);
    if (strlen(path) < sizeof(((struct sockaddr_un *)NULL)->sun_path))
        return path;
    /* Not $TMPDIR: every process must arrive at the same place, whatever its environment. */
    char shorter[32];
    snprintf(shorter, sizeof shorter, "/tmp/ttyreel-%u", (unsigned)geteuid());
    uint64_t hash = mem_hash(path, strlen(path));
    free(path);
    mkdir(shorter, 0700);
    return check_private(shorter, err) ? format_string("%s/%016" PRIx64 ".sock", shorter, hash)
                                       : NULL;
}

char *registry_socket(const char *name, struct error *err)
{
    char *folder = store_make_folder("run", err);
    char *path = folder ? socket_in(folder, name, err) : NULL;
    free(folder);
    return path;
}

static char *lock_path(const char *name)
{
    char *folder = store_folder("run");
    char *path = folder ? format_string("%s/%s" LOCK_ENDING, folder, name) : NULL;
    free(folder);
    return path;
}

static bool lock_byte(int fd, int command, short type, off_t byte)
{
    struct flock lock = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    return fcntl(fd, command, &lock) == 0;
}

/* Opens the lock file and waits for byte 1. Its last holder may have removed the file. */
static int take_turn(const char *path)
{
    for (;;) {
        int fd = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
        if (fd < 0)
            return -1;
        struct stat held;
        bool locked = lock_byte(fd, F_SETLKW, F_WRLCK, TURN_BYTE) && fstat(fd, &held) == 0;
        if (locked && held.st_nlink > 0)
            return fd;
        close(fd);
        if (!locked)
            return -1;
    }
}

static void forget(struct name_lock *name_lock)
{
    if (name_lock->lock >= 0)
        close(name_lock->lock);
    free(name_lock->lock_path);
    free(name_lock->socket_path);
    name_lock->lock_path = name_lock->socket_path = NULL;
}

/* On LOCK_ACQUIRED, byte 1 is still locked. */
static enum lock_result acquire(struct name_lock *name_lock, const char *name, struct error *err)
{
    *name_lock = (struct name_lock){.socket_path = registry_socket(name, err)};
    snprintf(name_lock->name, sizeof name_lock->name, "%s", name);
    if (!name_lock->socket_path)
        return LOCK_FAILED;
    name_lock->lock_path = mem_checked(lock_path(name));
    name_lock->lock = take_turn(name_lock->lock_path);
    if (name_lock->lock >= 0 && lock_byte(name_lock->lock, F_SETLK, F_WRLCK, SESSION_BYTE))
        return LOCK_ACQUIRED;
    enum lock_result result = name_lock->lock < 0 ? LOCK_FAILED : LOCK_BUSY;
    if (result == LOCK_BUSY)
        error_set(err, STATUS_ERROR, "a session named %s is already live", name);
    else
        error_set(err, STATUS_ERROR, "cannot lock %s: %s", name_lock->lock_path, strerror(errno));
    forget(name_lock);
    return result;
}

enum lock_result registry_lock(struct name_lock *name_lock, const char *name, struct error *err)
{
    enum lock_result result = acquire(name_lock, name, err);
    if (result == LOCK_ACQUIRED) {
        unlink(name_lock->socket_path);
        registry_publish(name_lock, "");
        lock_byte(name_lock->lock, F_SETLK, F_UNLCK, TURN_BYTE);
    }
    return result;
}

bool registry_publish(const struct name_lock *name_lock, const char *cast_path)
{
    size_t length = strlen(cast_path);
    return ftruncate(name_lock->lock, 0) == 0 &&
           pwrite(name_lock->lock, cast_path, length, 0) == (ssize_t)length;
}

bool registry_lock_is_lost(const struct name_lock *name_lock)
{
    struct stat status;
    return name_lock->lock_path && fstat(name_lock->lock, &status) == 0 && status.st_nlink == 0;
}

void registry_release(struct name_lock *name_lock)
{
    if (!name_lock->lock_path)
        return;
    lock_byte(name_lock->lock, F_SETLKW, F_WRLCK, TURN_BYTE);
    if (!registry_lock_is_lost(name_lock)) {
        unlink(name_lock->socket_path);
        unlink(name_lock->lock_path);
    }
    forget(name_lock);
}

char *registry_cast(const char *name)
{
    char *path = lock_path(name);
    struct buf content = {0};
    struct error ignored;
    if (!path || !file_is_live(path) || !buf_read_file(&content, path, PATH_MAX, &ignored))
        content.length = 0;
    char *cast = content.length ? mem_string(buf_string(&content)) : NULL;
    buf_free(&content);
    free(path);
    return cast;
}

static void sweep_one(const char *name, void (*visit)(const char *, void *), void *user)
{
    char *path = mem_checked(lock_path(name));
    struct name_lock stale;
    struct error ignored;
    if (file_is_live(path)) {
        if (visit)
            visit(name, user);
    } else if (acquire(&stale, name, &ignored) == LOCK_ACQUIRED) {
        registry_release(&stale);
    }
    free(path);
}

void registry_sweep(void (*visit)(const char *name, void *user), void *user)
{
    char *folder = store_folder("run");
    struct dirent **files = NULL;
    int count = folder ? scandir(folder, &files, NULL, alphasort) : 0;
    for (int i = 0; i < count; i++) {
        char *name = files[i]->d_name;
        if (text_ends_with(name, LOCK_ENDING)) {
            name[strlen(name) - strlen(LOCK_ENDING)] = '\0';
            if (store_name_is_valid(name))
                sweep_one(name, visit, user);
        }
        free(files[i]);
    }
    free(files);
    free(folder);
}
