#include "record/rpc/notifications.h"

#include <stdlib.h>

#include "formats/base/text.h"

/* As in EVENT_KINDS, which is the order in which those that were held back are told. */
enum { EVENT_OUTPUT, EVENT_CHANGED, EVENT_STATE, EVENT_PROMPT, EVENT_EXITED, KINDS };

/* A peer's `user` is the first of its relays. */
struct relay {
    char name[MAX_NAME + 1];
    struct client *client;
    cJSON *held[KINDS];
    struct relay *next;
};

static cJSON *exit_event(const cJSON *status)
{
    cJSON *event = cJSON_CreateObject();
    json_add_text(event, "event", "exited");
    json_add_copy(event, "exitCode", json_get(status, "exitCode"));
    json_add_copy(event, "signal", json_get(status, "signal"));
    return event;
}

void notifications_start(struct peer *peer, const char *name, struct client *client,
                         const cJSON *reply)
{
    notifications_stop(peer, name);
    struct relay *relay = mem_alloc(1, sizeof *relay);
    *relay = (struct relay){.client = client,
                            .held[EVENT_EXITED] = client ? NULL : exit_event(reply),
                            .next = peer->user};
    snprintf(relay->name, sizeof relay->name, "%s", name);
    peer->user = relay;
}

static void free_relay(struct peer *peer, struct relay *relay)
{
    dispatcher_drop_client(peer->dispatcher, relay->client);
    for (int kind = 0; kind < KINDS; kind++)
        cJSON_Delete(relay->held[kind]);
    free(relay);
}

bool notifications_stop(struct peer *peer, const char *name)
{
    for (struct relay *relay = peer->user, *before = NULL; relay;
         before = relay, relay = relay->next) {
        if (strcmp(relay->name, name) != 0)
            continue;
        if (before)
            before->next = relay->next;
        else
            peer->user = relay->next;
        free_relay(peer, relay);
        return true;
    }
    return false;
}

void notifications_stop_all(struct peer *peer)
{
    for (struct relay *relay; (relay = peer->user); free_relay(peer, relay))
        peer->user = relay->next;
}

static void count_as_missed(cJSON *output, const cJSON *older)
{
    double missed = json_number(output, "missed", 0) + json_number(older, "missed", 0);
    for (const char *at = json_text(older, "data"); at && (at = strchr(at, '\n')); at++)
        missed++;
    json_set(output, "missed", cJSON_CreateNumber(missed));
}

static void hold(struct relay *relay, cJSON *event)
{
    const char *name = json_text(event, "event");
    int kind = name ? text_choice(EVENT_KINDS, name) : -1;
    if (kind < 0) {
        cJSON_Delete(event);
        return;
    }
    if (kind == EVENT_OUTPUT)
        count_as_missed(event, relay->held[kind]);
    cJSON_Delete(relay->held[kind]);
    relay->held[kind] = event;
}

/* Returns true once the session's exit has been sent. */
static bool pass_on(struct peer *peer, struct relay *relay)
{
    bool is_last = relay->held[EVENT_EXITED];
    if (peer_is_congested(peer))
        return false;
    for (int kind = 0; kind < KINDS; kind++) {
        cJSON *event = relay->held[kind];
        if (!event)
            continue;
        char *method = format_string("session.%s", json_text(event, "event"));
        cJSON_DeleteItemFromObjectCaseSensitive(event, "event");
        json_add_text(event, "name", relay->name);
        peer_notify(peer, method, event);
        relay->held[kind] = NULL;
        free(method);
    }
    return is_last;
}

static bool each_turn(struct peer *peer, struct relay *relay)
{
    for (cJSON *event; relay->client && (event = frame_reader_next_json(&relay->client->in));) {
        hold(relay, event);
        if (pass_on(peer, relay))
            return true;
    }
    /* Its recorder was killed. */
    if (relay->client && relay->client->in.at_end && !relay->held[EVENT_EXITED])
        hold(relay, exit_event(NULL));
    return pass_on(peer, relay);
}

void notifications_send(struct peer *peer)
{
    for (struct relay *relay = peer->user, *next; relay; relay = next) {
        next = relay->next;
        if (each_turn(peer, relay))
            notifications_stop(peer, relay->name);
    }
}
