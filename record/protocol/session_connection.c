#include "record/protocol/session_connection.h"

#include <stdlib.h>

#include "formats/cli/signals.h"
#include "record/protocol/client.h"

enum { KEPT_CAPACITY = 1 << 18 };

static struct pollfd poll_link(void *user)
{
    const struct link *link = user;
    return (struct pollfd){link->in.at_end ? -1 : link->out.fd,
                           (short)(POLLIN | (write_queue_pending(&link->out) ? POLLOUT : 0)), 0};
}

static void serve_link(void *user, struct pollfd result)
{
    struct link *link = user;
    write_queue_flush(&link->out);
    if (result.revents & ~POLLOUT)
        frame_reader_read(&link->in, result.fd);
}

static struct link *remove_idle(struct links *links, size_t place)
{
    struct link *link = links->idle[place];
    memmove(links->idle + place, links->idle + place + 1,
            (--links->count - place) * sizeof(struct link *));
    return link;
}

/* A session says nothing unasked, so one that is readable has hung up. */
static struct link *take_idle(struct links *links, const char *name)
{
    for (size_t i = links->count; i-- > 0;) {
        if (strcmp(links->idle[i]->name, name) != 0)
            continue;
        struct link *link = remove_idle(links, i);
        if (poll(&(struct pollfd){link->out.fd, POLLIN, 0}, 1, 0) == 0)
            return link;
        link_close(links, link);
    }
    return NULL;
}

struct link *link_ask(struct links *links, const char *name, const cJSON *request, bool *is_gone,
                      struct error *err)
{
    struct link *link = take_idle(links, name);
    if (!link) {
        int fd = client_connect(name, is_gone, err);
        if (fd < 0)
            return NULL;
        fd_make_pollable(fd);
        link = mem_alloc(1, sizeof *link);
        snprintf(link->name, sizeof link->name, "%s", name);
        write_queue_open(&link->out, fd);
        link->socket = (struct descriptor){poll_link, serve_link, link};
    }
    loop_add_descriptor(links->loop, &link->socket);
    json_write_line(&link->out.queue, request);
    write_queue_flush(&link->out);
    return link;
}

cJSON *link_receive(struct link *link)
{
    const char *line;
    size_t length;
    return frame_reader_next(&link->in, SIZE_MAX, &line, &length) == FRAME_WHOLE
               ? json_parse(line, length)
               : NULL;
}

void link_put_back(struct links *links, struct link *link)
{
    if (link->in.received.capacity > KEPT_CAPACITY) {
        link_close(links, link);
        return;
    }
    loop_remove(links->loop, &link->socket);
    if (links->count == MAX_IDLE_LINKS)
        link_close(links, remove_idle(links, 0));
    links->idle[links->count++] = link;
}

void link_close(struct links *links, struct link *link)
{
    if (!link)
        return;
    loop_remove(links->loop, &link->socket);
    write_queue_close(&link->out);
    buf_free(&link->in.received);
    free(link);
}

void links_free(struct links *links)
{
    while (links->count > 0)
        link_close(links, links->idle[--links->count]);
}
