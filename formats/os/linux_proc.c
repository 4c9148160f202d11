#include "formats/os/linux_proc.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "formats/base/buf.h"

char *os_working_folder(pid_t process)
{
    char *link = format_string("/proc/%d/cwd", (int)process);
    char *folder = realpath(link, NULL);
    free(link);
    return folder;
}

struct os_ids *os_list_processes(void)
{
    return (struct os_ids *)opendir("/proc");
}

struct os_ids *os_list_threads(pid_t process)
{
    char *path = format_string("/proc/%d/task", (int)process);
    DIR *threads = opendir(path);
    free(path);
    return (struct os_ids *)threads;
}

bool os_ids_next(struct os_ids *ids, pid_t *id)
{
    int64_t number;
    for (const struct dirent *entry; ids && (entry = readdir((DIR *)ids));) {
        if (parse_integer(entry->d_name, 1, INT32_MAX, &number)) {
            *id = (pid_t)number;
            return true;
        }
    }
    return false;
}

void os_ids_close(struct os_ids *ids)
{
    if (ids)
        closedir((DIR *)ids);
}

ssize_t proc_read(struct thread thread, const char *name, uint64_t offset, void *bytes, size_t max)
{
    char *path = format_string("/proc/%d/task/%d/%s", (int)thread.process, (int)thread.id, name);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    free(path);
    if (fd < 0)
        return -1;
    ssize_t length = pread(fd, bytes, max, (off_t)offset);
    close(fd);
    return length;
}

char *os_command_line(pid_t process)
{
    char text[1024] = "";
    ssize_t length =
        proc_read((struct thread){process, .id = process}, "cmdline", 0, text, sizeof text - 1);
    for (ssize_t i = 0; i < length; i++)
        text[i] = (char)(text[i] ? text[i] : ' ');
    return length > 0 ? mem_string(text) : NULL;
}

static bool is_emulated;

/* Under qemu-user the kernel numbers its calls otherwise than we do. Our own read shows that. */
static void look_for_emulation(void)
{
    char text[32] = "";
    const struct thread self = {getpid(), .id = (pid_t)syscall(SYS_gettid)};
    is_emulated = proc_read(self, "syscall", 0, text, sizeof text - 1) > 0 &&
                  strtol(text, NULL, 10) != SYS_pread64;
}

/* The file says "running", or gives the call's number and its arguments. */
bool proc_read_call(struct thread thread, struct system_call *call)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    char text[256] = "";
    pthread_once(&once, look_for_emulation);
    errno = ENOEXEC;
    if (is_emulated || proc_read(thread, "syscall", 0, text, sizeof text - 1) < 0)
        return false;
    char *at;
    call->number = strtol(text, &at, 10);
    bool is_blocked = at > text;
    for (int i = 0; i < CALL_ARGUMENTS; i++)
        call->arguments[i] = strtoull(at, &at, 16);
    errno = 0;
    return is_blocked;
}

/* The file reads "PID (NAME) STATE ...", and its 22nd field is the start, in ticks since boot. */
bool os_process_facts(pid_t process, struct process_facts *facts)
{
    enum { FIELDS_BEFORE_START = 20 };
    char text[1024] = "";
    proc_read((struct thread){process, .id = process}, "stat", 0, text, sizeof text - 1);
    const char *name = strchr(text, '(');
    const char *field = strrchr(text, ')');
    if (!name || !field || strncmp(field, ") Z", strlen(") Z")) == 0)
        return false;
    snprintf(facts->name.text, sizeof facts->name.text, "%.*s", (int)(field - name - 1), name + 1);
    for (int i = 0; field && i < FIELDS_BEFORE_START; i++)
        field = strchr(field + 1, ' ');
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    micros start = field ? strtoll(field, NULL, 10) * SECOND / sysconf(_SC_CLK_TCK) : 0;
    facts->age = MAX(now.tv_sec * SECOND + now.tv_nsec / 1000 - start, 0);
    return true;
}
