#include "record/widgets/receiver.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "formats/base/socket.h"
#include "formats/eventlog.h"

enum { MAX_LOGGED_ERRORS = 100, READS_AT_A_MARKER = 64 };

struct application {
    struct receiver *receiver;
    struct channel channel;
    int fd; /* -1 once it has hung up; its last marker may still be on the way */
    bool has_failed;
    struct descriptor socket;
};

static void log_record(void *user, const cJSON *record)
{
    struct session *session = user;
    cJSON *entry = run_files_entry(&session->files, "log", "app");
    json_add_text(entry, "level", json_text(record, "level"));
    json_add_text(entry, "message", json_text(record, "message"));
    if (json_text(record, "logger"))
        json_add_text(entry, "logger", json_text(record, "logger"));
    if (cJSON_IsObject(json_get(record, "attrs")))
        json_add_copy(entry, "attrs", json_get(record, "attrs"));
    run_files_log(&session->files, entry);
}

/* While the recording is paused, the changes add up. */
static void log_tree(struct receiver *receiver, micros time)
{
    struct run_files *files = &receiver->session->files;
    if (receiver->is_logged || !receiver->shown.revision || files->paused_at || files->frozen)
        return;
    cJSON *entry = eventlog_entry(date_now(), time, "tree", "app");
    json_add_count(entry, "revision", receiver->shown.revision);
    receiver->is_logged = true;
    if (!tree_add_changes(entry, &receiver->logged, &receiver->shown.tree)) {
        cJSON_Delete(entry);
        return;
    }
    tree_apply_changes(&receiver->logged, entry);
    run_files_log(files, entry);
}

static void commit(struct application *application, micros time)
{
    struct receiver *receiver = application->receiver;
    struct tree_version tree_version;
    if (application->has_failed || !channel_take_committed(&application->channel, &tree_version))
        return;
    tree_version_free(&receiver->shown);
    receiver->shown = tree_version;
    receiver->shown_by = application->fd >= 0 ? application->channel.number : 0;
    receiver->is_logged = false;
    log_tree(receiver, time);
}

/* `why` is NULL if the application has left in order. */
static void hang_up(struct application *application, const char *why)
{
    struct receiver *receiver = application->receiver;
    struct run_files *files = &receiver->session->files;
    if (why && receiver->logged_errors++ < MAX_LOGGED_ERRORS) {
        cJSON *entry = run_files_entry(files, "semanticError", NULL);
        json_add_text(entry, "reason", why);
        run_files_log(files, entry);
    }
    if (receiver->shown_by == application->channel.number)
        receiver->shown_by = 0;
    close(application->fd);
    application->fd = -1;
    application->has_failed = why != NULL;
}

/* Tells if there may be more. All that we ever send fits a socket's buffer. */
static bool listen_to(struct application *application)
{
    struct channel *channel = &application->channel;
    struct error err;
    ssize_t length = buf_read(&channel->received, application->fd);
    if (length < 0 && (errno == EAGAIN || errno == EINTR))
        return false;
    bool ok = channel_take_frames(channel, &err) &&
              (length > 0 || channel->received.length == 0 || fail(&err, "a message is cut short"));
    if (channel->to_send.length > 0)
        (void)!write(application->fd, channel->to_send.data, channel->to_send.length);
    channel->to_send.length = 0;
    if (!ok || length <= 0)
        hang_up(application, ok ? NULL : err.message);
    return application->fd >= 0;
}

static struct pollfd poll_application(void *user)
{
    return (struct pollfd){((const struct application *)user)->fd, POLLIN, 0};
}

static void serve_application(void *user, struct pollfd result)
{
    (void)result;
    struct application *application = user;
    if (application->fd >= 0)
        listen_to(application);
    commit(application, run_files_time(&application->receiver->session->files));
}

/* The tree was sent before its marker, so it has most likely arrived. */
static void see_string(void *user, const struct term_event *event)
{
    struct receiver *receiver = user;
    if (event->string.introducer != ']' || !event->string.first || !event->string.last ||
        event->string.cancelled)
        return;
    for (size_t i = 0; i < MAX_APPLICATIONS; i++) {
        struct application *application = receiver->applications[i];
        if (!application || !channel_take_marker(&application->channel, event->string.text))
            continue;
        const struct channel *channel = &application->channel;
        for (int reads = 0; reads < READS_AT_A_MARKER && application->fd >= 0 &&
                            channel->last_sent < channel->last_marked && listen_to(application);)
            reads++;
        commit(application, event->time);
    }
}

static void forget(struct receiver *receiver, size_t place)
{
    struct application *application = receiver->applications[place];
    if (!application)
        return;
    if (application->fd >= 0)
        close(application->fd);
    loop_remove(receiver->session->loop, &application->socket);
    channel_free(&application->channel);
    free(application);
    receiver->applications[place] = NULL;
}

/* Finds a free slot, or else one whose application has left or has not identified itself. */
static size_t find_room(const struct receiver *receiver)
{
    for (size_t i = 0; i < MAX_APPLICATIONS; i++) {
        size_t place = (receiver->calls + i) % MAX_APPLICATIONS;
        const struct application *application = receiver->applications[place];
        if (!application || application->fd < 0 || !application->channel.is_greeted)
            return place;
    }
    return MAX_APPLICATIONS;
}

static struct pollfd poll_listener(void *user)
{
    const struct receiver *receiver = user;
    return (struct pollfd){find_room(receiver) < MAX_APPLICATIONS ? receiver->listener : -1, POLLIN,
                           0};
}

static void admit(void *user, struct pollfd result)
{
    struct receiver *receiver = user;
    size_t place = find_room(receiver);
    int fd = place < MAX_APPLICATIONS ? socket_accept(result.fd) : -1;
    if (fd < 0)
        return;
    forget(receiver, place);
    struct application *application = mem_alloc(1, sizeof *application);
    *application = (struct application){
        receiver,
        {receiver->token.data, ++receiver->calls, log_record, .user = receiver->session},
        fd,
        .socket = {poll_application, serve_application, application}};
    receiver->applications[place] = application;
    loop_add_descriptor(receiver->session->loop, &application->socket);
}

/* What the application said last must be logged before its exit is. */
static micros keep_up(void *user)
{
    struct receiver *receiver = user;
    const struct session *session = receiver->session;
    for (size_t i = 0; !session->child.alive && i < MAX_APPLICATIONS; i++) {
        struct application *application = receiver->applications[i];
        for (int reads = 0; application && application->fd >= 0 && reads < READS_AT_A_MARKER &&
                            listen_to(application);)
            reads++;
    }
    log_tree(receiver, run_files_time(&session->files));
    return NEVER;
}

bool receiver_open(struct receiver *receiver, struct session *session, struct error *err)
{
    *receiver = (struct receiver){.session = session, .listener = -1};
    if (!text_add_token(&receiver->token, err))
        return false;
    char *name = session->name_lock.lock_path ? format_string("%s.widgets", session->name_lock.name)
                                              : format_string("%ld.unnamed", (long)getpid());
    receiver->path = registry_socket(name, err);
    free(name);
    if (!receiver->path)
        return false;
    unlink(receiver->path);
    receiver->listener = socket_listen(receiver->path);
    if (receiver->listener < 0)
        return fail(err, "cannot listen on %s: %s", receiver->path, strerror(errno));
    setenv("TERMWRIGHT_ENDPOINT", receiver->path, 1);
    setenv("TERMWRIGHT_TOKEN", buf_string(&receiver->token), 1);
    return true;
}

void receiver_start(struct receiver *receiver)
{
    struct session *session = receiver->session;
    if (!session)
        return;
    receiver->listening = (struct descriptor){poll_listener, admit, receiver};
    receiver->markers = (struct observer){TERM_STRING, see_string, receiver, NULL};
    receiver->hook = (struct loop_hook){STAGE_ACT, keep_up, receiver};
    loop_add_descriptor(session->loop, &receiver->listening);
    loop_add_hook(session->loop, &receiver->hook);
    term_observe(session->term, &receiver->markers);
}

void receiver_close(struct receiver *receiver)
{
    if (!receiver->session)
        return;
    for (size_t i = 0; i < MAX_APPLICATIONS; i++)
        forget(receiver, i);
    if (receiver->session->term)
        term_unobserve(receiver->session->term, &receiver->markers);
    if (receiver->listener >= 0) {
        close(receiver->listener);
        unlink(receiver->path);
    }
    free(receiver->path);
    buf_free(&receiver->token);
    tree_version_free(&receiver->shown);
    tree_free(&receiver->logged);
    *receiver = (struct receiver){0};
}

const struct tree_version *receiver_current(const struct receiver *receiver)
{
    return receiver->shown_by ? &receiver->shown : NULL;
}
