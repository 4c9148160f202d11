#include "record/session/run_context.h"

#include <stdlib.h>
#include <unistd.h>

#include "formats/base/text.h"
#include "formats/os/os.h"

/* ---- The commit is read from git's files, as starting git would take longer than all the rest. */

/* The file's first line, or NULL. The caller frees it. */
static char *read_line_of(const char *folder, const char *name)
{
    char line[4096];
    char *path = format_string("%s/%s", folder, name);
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    char *text = file && fgets(line, sizeof line, file) ? mem_string_until(line, "\r\n") : NULL;
    if (file)
        fclose(file);
    free(path);
    return text;
}

/* Takes over the folder, and gives the one that its file `name` points to, or else itself. */
static char *follow_pointer(char *folder, const char *name, const char *prefix)
{
    char *line = read_line_of(folder, name);
    const char *target = text_after(line, prefix);
    char *result = !target          ? mem_string(folder)
                   : *target == '/' ? mem_string(target)
                                    : format_string("%s/%s", folder, target);
    free(line);
    free(folder);
    return result;
}

/* In a worktree or a submodule, ".git" is a file that names it. */
static char *find_git_folder(const char *start)
{
    for (size_t length = strlen(start); length > 0; length--) {
        if (start[length] && start[length] != '/')
            continue;
        char *git = format_string("%.*s/.git", (int)length, start);
        struct stat status;
        bool exists = stat(git, &status) == 0;
        if (exists && S_ISDIR(status.st_mode))
            return git;
        free(git);
        if (exists)
            return follow_pointer(mem_string_part(start, length), ".git", "gitdir: ");
    }
    return NULL;
}

/* Its lines are "HASH NAME". */
static char *read_packed_ref(const char *git, const char *ref)
{
    char line[4096];
    char *path = format_string("%s/packed-refs", git);
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    char *hash = NULL;
    while (file && !hash && fgets(line, sizeof line, file))
        if (text_after(text_after(text_after(strchr(line, ' '), " "), ref), "\n"))
            hash = mem_string_until(line, " ");
    if (file)
        fclose(file);
    free(path);
    return hash;
}

static char *read_commit(const char *folder)
{
    enum { SHORTEST_HASH = 40 };
    char *git = find_git_folder(folder);
    char *head = git ? read_line_of(git, "HEAD") : NULL;
    const char *ref = text_after(head, "ref: ");
    char *hash = ref ? NULL : mem_string(head);
    if (ref) {
        git = follow_pointer(git, "commondir", "");
        hash = read_line_of(git, ref);
        hash = hash ? hash : read_packed_ref(git, ref);
    }
    free(head);
    free(git);
    if (hash && strlen(hash) >= SHORTEST_HASH && !hash[strspn(hash, "0123456789abcdef")])
        return hash;
    free(hash);
    return NULL;
}

void context_add_place(cJSON *entry, const char *folder)
{
    char *path = realpath(folder ? folder : ".", NULL);
    char *commit = path ? read_commit(path) : NULL;
    json_add_text(entry, "cwd", path);
    json_add_text(entry, "commit", commit);
    free(path);
    free(commit);
}

/* ---- Only the names of programs are noted: their arguments may hold secrets. */

static enum wait_object wait_of_process(struct thread thread)
{
    struct os_ids *threads = os_list_threads(thread.process);
    enum wait_object object = WAITS_UNKNOWN;
    while (os_ids_next(threads, &thread.id)) {
        enum wait_object own = os_thread_wait(thread);
        object = MAX(object, own);
    }
    os_ids_close(threads);
    return object;
}

void context_add_processes(cJSON *entry, const struct child *child, micros silence)
{
    struct stat terminal = {0};
    fstat(child->slave, &terminal);
    cJSON *list = cJSON_AddArrayToObject(entry, "processes");
    struct os_ids *all = os_list_processes();
    for (pid_t pid; os_ids_next(all, &pid);) {
        struct process_facts facts;
        if (getsid(pid) != child->pid || !os_process_facts(pid, &facts))
            continue;
        enum wait_object object =
            wait_of_process((struct thread){pid, pid, terminal.st_rdev, child->pid, false});
        cJSON *process = json_push_object(list);
        json_add_count(process, "pid", pid);
        json_add_text(process, "name", facts.name.text);
        json_add_text(process, "waitsFor",
                      object ? text_nth_choice(WAIT_OBJECTS, object).text : NULL);
        json_add_count(process, "silentMs", MIN(silence, facts.age) / MILLISECOND);
    }
    os_ids_close(all);
}
