#include "record/rpc/jsonrpc_peer.h"

#include <stdlib.h>

#include "record/rpc/jsonrpc_message.h"

/* Past these, its further requests stay unread for the time being. */
enum { MOST_CALLS = 1024, MOST_UNSENT = 1 << 20 };
enum { LARGEST_BATCH = 10000 };

struct batch {
    cJSON *answers;
    size_t open; /* calls, and one more while it is read */
};

static cJSON *message_new(void)
{
    cJSON *message = cJSON_CreateObject();
    json_add_text(message, "jsonrpc", "2.0");
    return message;
}

static void send_message(struct peer *peer, cJSON *message)
{
    frame_write(peer->in.framing, message, &peer->out.queue);
    cJSON_Delete(message);
}

void peer_notify(struct peer *peer, const char *method, cJSON *params)
{
    cJSON *message = message_new();
    json_add_text(message, "method", method);
    cJSON_AddItemToObject(message, "params", params);
    send_message(peer, message);
}

static void leave_batch(struct peer *peer, struct batch *batch)
{
    if (!batch || --batch->open > 0)
        return;
    if (batch->answers->child)
        frame_write(peer->in.framing, batch->answers, &peer->out.queue);
    cJSON_Delete(batch->answers);
    free(batch);
}

/* With no value, nothing is said. */
static void finish(struct call *call, const char *key, cJSON *value)
{
    if (call->id && value) {
        cJSON *answer = message_new();
        cJSON_AddItemToObject(answer, "id", call->id);
        cJSON_AddItemToObject(answer, key, value);
        if (call->batch)
            cJSON_AddItemToArray(call->batch->answers, answer);
        else
            send_message(call->peer, answer);
    } else {
        cJSON_Delete(call->id);
        cJSON_Delete(value);
    }
    leave_batch(call->peer, call->batch);
    call->id = NULL;
    call->batch = NULL;
    call->is_over = true;
}

void call_answer(struct call *call, cJSON *result)
{
    finish(call, "result", result);
}

/* Messages quote what they were given. */
void call_refuse(struct call *call, int code, const char *message, cJSON *data)
{
    cJSON *error = cJSON_CreateObject();
    cJSON_AddNumberToObject(error, "code", code);
    json_add_text(error, "message", message);
    if (data)
        cJSON_AddItemToObject(error, "data", data);
    redactor_mask_json(call->peer->errands->redactor, error);
    finish(call, "error", error);
}

void peer_cancel(struct peer *peer, const cJSON *id, bool silently)
{
    struct call *call = peer->calls;
    while (call && !(call->id && id_is(call->id, id)))
        call = call->next;
    if (!call)
        return;
    if (silently)
        finish(call, NULL, NULL);
    else
        call_refuse(call, RPC_CANCELLED, "the request was cancelled", NULL);
    errand_free(&call->errand, peer->errands);
}

static void refuse_frame(struct peer *peer, int code, const char *message)
{
    call_refuse(&(struct call){peer, .id = cJSON_CreateNull()}, code, message, NULL);
}

/* NULL if nothing is wrong. */
static const char *find_fault(const struct peer *peer, const struct message *message)
{
    const cJSON *params = json_get(message->value, "params");
    if (!json_is(message->value, "jsonrpc", "2.0") || !json_text(message->value, "method"))
        return "expected an object with \"jsonrpc\":\"2.0\" and \"method\"";
    if (message->has_bad_id ||
        (message->id && peer->dialect->wants_whole_ids && !message->has_whole_id))
        return "\"id\" must be a string or a whole number";
    /* Some clients write null for no parameters. */
    if (params && !cJSON_IsObject(params) && !cJSON_IsArray(params) && !cJSON_IsNull(params))
        return "\"params\" must be an object";
    return NULL;
}

static void begin_call(struct peer *peer, struct message *message, struct batch *batch)
{
    const cJSON *value = message->value;
    if (!json_get(value, "method") && (json_get(value, "result") || json_get(value, "error")))
        return;
    const char *fault = find_fault(peer, message);
    const cJSON *params = json_get(value, "params");
    struct call *call = mem_alloc(1, sizeof *call);
    *call =
        (struct call){peer, batch, .id = message->id || !fault ? message->id : cJSON_CreateNull()};
    message->id = NULL;
    if (batch)
        batch->open++;
    if (fault)
        call_refuse(call, RPC_INVALID_REQUEST, fault, NULL);
    else if (message->has_bad_text)
        call_refuse(call, RPC_INVALID_PARAMS,
                    "a string cannot hold NUL or a lone surrogate; the key ctrl-space sends NUL",
                    NULL);
    else
        peer->dialect->begin(call, json_text(value, "method"),
                             cJSON_IsNull(params) ? NULL : params);
    *peer->last_call = call;
    peer->last_call = &call->next;
    peer->call_count++;
}

static void take_frame(struct peer *peer, const char *frame, size_t length)
{
    struct envelope envelope;
    if (!envelope_open(&envelope, frame, length)) {
        refuse_frame(peer, RPC_PARSE_ERROR, "expected one JSON value, in UTF-8");
    } else if (!envelope.is_batch) {
        begin_call(peer, envelope.messages, NULL);
    } else if (peer->refuses_batches) {
        refuse_frame(peer, RPC_INVALID_REQUEST, "this revision of the protocol has no batches");
    } else if (envelope.count == 0 || envelope.count > LARGEST_BATCH) {
        refuse_frame(peer, RPC_INVALID_REQUEST, "a batch has from 1 to 10,000 requests");
    } else {
        struct batch *batch = mem_alloc(1, sizeof *batch);
        *batch = (struct batch){cJSON_CreateArray(), 1};
        for (size_t i = 0; i < envelope.count; i++)
            begin_call(peer, &envelope.messages[i], batch);
        leave_batch(peer, batch);
    }
    envelope_free(&envelope);
}

bool peer_is_congested(const struct peer *peer)
{
    return outlet_pending(&peer->out) > MOST_UNSENT;
}

static bool has_room(const struct peer *peer)
{
    return peer->call_count < MOST_CALLS && !peer_is_congested(peer);
}

/* Tells if it has taken all that there is. */
static bool take_frames(struct peer *peer)
{
    while (has_room(peer)) {
        const char *frame;
        size_t length;
        enum frame_result result = unframer_next(&peer->in, MAX_REQUEST, &frame, &length);
        if (result == FRAME_NONE)
            return true;
        if (result == FRAME_WHOLE)
            take_frame(peer, frame, length);
        else if (result == FRAME_OVERSIZED)
            refuse_frame(peer, RPC_INVALID_REQUEST, "the request is over the limit of 16 MB");
        else
            refuse_frame(peer, RPC_PARSE_ERROR,
                         "expected a Content-Length header, and that many bytes");
    }
    return false;
}

static bool has_its_turn(const struct call *call)
{
    if (call->errand.has_started)
        return true;
    for (const struct call *earlier = call->peer->calls; earlier != call; earlier = earlier->next)
        if (errand_must_follow(&call->errand, &earlier->errand))
            return false;
    return !peer_is_congested(call->peer);
}

/* One that ends may make room for another, so that takes one more turn. */
static micros advance_calls(struct peer *peer)
{
    micros next = NEVER;
    struct call **link = &peer->calls;
    for (struct call *call; (call = *link);) {
        micros due = !call->is_over && has_its_turn(call)
                         ? errand_advance(&call->errand, peer->errands)
                         : NEVER;
        next = LESSER(next, due);
        if (!call->is_over && call->errand.reply)
            peer->dialect->conclude(call);
        if (!call->is_over) {
            link = &call->next;
            continue;
        }
        next = call->errand.worker ? 0 : next;
        *link = call->next;
        peer->call_count--;
        errand_free(&call->errand, peer->errands);
        free(call);
    }
    peer->last_call = link;
    return next;
}

micros peer_advance(struct peer *peer)
{
    outlet_flush(&peer->out);
    bool has_taken_all = take_frames(peer);
    micros next = advance_calls(peer);
    if (peer->dialect->keep_up)
        peer->dialect->keep_up(peer);
    bool was_congested = peer_is_congested(peer);
    outlet_flush(&peer->out);
    bool can_go_on =
        (was_congested && !peer_is_congested(peer)) || (!has_taken_all && has_room(peer));
    return can_go_on ? 0 : next;
}

bool peer_is_done(const struct peer *peer)
{
    bool has_asked_all = peer->in.at_end && peer->in.taken == peer->in.received.length;
    if (peer->out.failure)
        return true;
    /* A client may write its input and leave; what only waits for it ends then. */
    for (const struct call *call = peer->calls; call; call = call->next)
        if (!peer->has_hung_up ||
            (call->errand.op && !(call->errand.op->traits & (OP_WAITS | OP_TAKES_NO_TIME))) ||
            !call->errand.has_started)
            return false;
    return has_asked_all && (peer->has_hung_up || !outlet_pending(&peer->out));
}

static struct pollfd wanted_of_input(void *user)
{
    const struct peer *peer = user;
    return (struct pollfd){!peer->in.at_end && has_room(peer) ? peer->input : -1, POLLIN, 0};
}

static void serve_input(void *user, struct pollfd result)
{
    unframer_read(&((struct peer *)user)->in, result.fd);
}

static struct pollfd wanted_of_output(void *user)
{
    const struct peer *peer = user;
    return (struct pollfd){peer->has_hung_up ? -1 : peer->out.fd,
                           outlet_pending(&peer->out) ? POLLOUT : 0, 0};
}

static void serve_output(void *user, struct pollfd result)
{
    ((struct peer *)user)->has_hung_up |= !!(result.revents & ~POLLOUT);
}

void peer_open(struct peer *peer, const struct dialect *dialect, struct errands *errands,
               enum framing framing, int input, struct outlet out)
{
    *peer = (struct peer){dialect,
                          errands,
                          input,
                          .in.framing = framing,
                          .out = out,
                          .reading = {wanted_of_input, serve_input, peer},
                          .writing = {wanted_of_output, serve_output, peer},
                          .last_call = &peer->calls};
    loop_add_descriptor(errands->links.loop, &peer->reading);
    loop_add_descriptor(errands->links.loop, &peer->writing);
}

void peer_close(struct peer *peer)
{
    for (struct call *call; (call = peer->calls); free(call)) {
        peer->calls = call->next;
        finish(call, NULL, NULL);
        errand_free(&call->errand, peer->errands);
    }
    if (peer->dialect->part)
        peer->dialect->part(peer);
    loop_remove(peer->errands->links.loop, &peer->reading);
    loop_remove(peer->errands->links.loop, &peer->writing);
    outlet_close(&peer->out);
    buf_free(&peer->in.received);
}
