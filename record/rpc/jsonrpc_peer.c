#include "record/rpc/jsonrpc_peer.h"

#include <stdlib.h>

#include "record/rpc/jsonrpc_message.h"

/* Beyond these limits, a client's further requests are left unread until there is room. */
enum { MAX_CALLS = 1024, MAX_UNSENT = 1 << 20 };
enum { LARGEST_BATCH = 10000 };

struct jsonrpc_batch {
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

static void leave_batch(struct peer *peer, struct jsonrpc_batch *batch)
{
    if (!batch || --batch->open > 0)
        return;
    if (batch->answers->child)
        frame_write(peer->in.framing, batch->answers, &peer->out.queue);
    cJSON_Delete(batch->answers);
    free(batch);
}

/* With a NULL value, no response is sent. */
static void finish(struct jsonrpc_request *incoming, const char *key, cJSON *value)
{
    if (incoming->id && value) {
        cJSON *answer = message_new();
        /* MCP has no id of null: an error without one leaves it out. */
        if (cJSON_IsNull(incoming->id) && incoming->peer->dialect->wants_whole_ids)
            cJSON_Delete(incoming->id);
        else
            cJSON_AddItemToObject(answer, "id", incoming->id);
        cJSON_AddItemToObject(answer, key, value);
        if (incoming->batch)
            cJSON_AddItemToArray(incoming->batch->answers, answer);
        else
            send_message(incoming->peer, answer);
    } else {
        cJSON_Delete(incoming->id);
        cJSON_Delete(value);
    }
    leave_batch(incoming->peer, incoming->batch);
    incoming->id = NULL;
    incoming->batch = NULL;
    incoming->is_over = true;
}

void request_answer(struct jsonrpc_request *incoming, cJSON *result)
{
    finish(incoming, "result", result);
}

/* Error messages may quote a request, so they are masked. */
void request_refuse(struct jsonrpc_request *incoming, int code, const char *message, cJSON *data)
{
    cJSON *error = cJSON_CreateObject();
    cJSON_AddNumberToObject(error, "code", code);
    json_add_text(error, "message", message);
    if (data)
        cJSON_AddItemToObject(error, "data", data);
    redactor_mask_json(incoming->peer->dispatcher->redactor, error);
    finish(incoming, "error", error);
}

void peer_cancel(struct peer *peer, const cJSON *id, bool silently)
{
    struct jsonrpc_request *incoming = peer->requests;
    while (incoming && !(incoming->id && id_is(incoming->id, id)))
        incoming = incoming->next;
    if (!incoming)
        return;
    if (silently)
        finish(incoming, NULL, NULL);
    else
        request_refuse(incoming, RPC_CANCELLED, "the request was cancelled", NULL);
    rpc_call_free(&incoming->call, peer->dispatcher);
}

static void refuse_frame(struct peer *peer, int code, const char *message)
{
    request_refuse(&(struct jsonrpc_request){peer, .id = cJSON_CreateNull()}, code, message, NULL);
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

static void begin_request(struct peer *peer, struct message *message, struct jsonrpc_batch *batch)
{
    const cJSON *value = message->value;
    if (!json_get(value, "method") && (json_get(value, "result") || json_get(value, "error")))
        return;
    const char *fault = find_fault(peer, message);
    const cJSON *params = json_get(value, "params");
    struct jsonrpc_request *incoming = mem_alloc(1, sizeof *incoming);
    *incoming = (struct jsonrpc_request){
        peer, batch, .id = message->id || !fault ? message->id : cJSON_CreateNull()};
    message->id = NULL;
    if (batch)
        batch->open++;
    if (fault)
        request_refuse(incoming, RPC_INVALID_REQUEST, fault, NULL);
    else if (message->has_bad_text)
        request_refuse(incoming, RPC_INVALID_PARAMS,
                       "a string cannot hold NUL or a lone surrogate; the key ctrl-space sends NUL",
                       NULL);
    else
        peer->dialect->begin(incoming, json_text(value, "method"),
                             cJSON_IsNull(params) ? NULL : params);
    *peer->last_request = incoming;
    peer->last_request = &incoming->next;
    peer->request_count++;
}

static void take_frame(struct peer *peer, const char *frame, size_t length)
{
    struct envelope envelope;
    if (!envelope_open(&envelope, frame, length)) {
        refuse_frame(peer, RPC_PARSE_ERROR, "expected one JSON value, in UTF-8");
    } else if (!envelope.is_batch) {
        begin_request(peer, envelope.messages, NULL);
    } else if (peer->refuses_batches) {
        refuse_frame(peer, RPC_INVALID_REQUEST, "this revision of the protocol has no batches");
    } else if (envelope.count == 0 || envelope.count > LARGEST_BATCH) {
        refuse_frame(peer, RPC_INVALID_REQUEST, "a batch has from 1 to 10,000 requests");
    } else {
        struct jsonrpc_batch *batch = mem_alloc(1, sizeof *batch);
        *batch = (struct jsonrpc_batch){cJSON_CreateArray(), 1};
        for (size_t i = 0; i < envelope.count; i++)
            begin_request(peer, &envelope.messages[i], batch);
        leave_batch(peer, batch);
    }
    envelope_free(&envelope);
}

bool peer_is_congested(const struct peer *peer)
{
    return write_queue_pending(&peer->out) > MAX_UNSENT;
}

static bool has_room(const struct peer *peer)
{
    return peer->request_count < MAX_CALLS && !peer_is_congested(peer);
}

/* Tells if it has taken all that there is. */
static bool take_frames(struct peer *peer)
{
    while (has_room(peer)) {
        const char *frame;
        size_t length;
        enum frame_result result = frame_reader_next(&peer->in, MAX_REQUEST, &frame, &length);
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

static bool has_its_turn(const struct jsonrpc_request *incoming)
{
    if (incoming->call.has_started)
        return true;
    for (const struct jsonrpc_request *earlier = incoming->peer->requests; earlier != incoming;
         earlier = earlier->next)
        if (rpc_call_must_follow(&incoming->call, &earlier->call))
            return false;
    return !peer_is_congested(incoming->peer);
}

/* A job that ends makes room for a waiting one, so the loop then runs again at once. */
static micros advance_requests(struct peer *peer)
{
    micros next = NEVER;
    struct jsonrpc_request **link = &peer->requests;
    for (struct jsonrpc_request *incoming; (incoming = *link);) {
        micros due = !incoming->is_over && has_its_turn(incoming)
                         ? rpc_call_advance(&incoming->call, peer->dispatcher)
                         : NEVER;
        next = MIN(next, due);
        bool had_reply = incoming->call.reply != NULL;
        if (!incoming->is_over && had_reply)
            peer->dialect->conclude(incoming);
        /* The dialect may have planned another call. */
        next = !incoming->is_over && had_reply ? 0 : next;
        if (!incoming->is_over) {
            link = &incoming->next;
            continue;
        }
        next = incoming->call.has_job ? 0 : next;
        *link = incoming->next;
        peer->request_count--;
        rpc_call_free(&incoming->call, peer->dispatcher);
        cJSON_Delete(incoming->start_reply);
        free(incoming);
    }
    peer->last_request = link;
    return next;
}

micros peer_advance(struct peer *peer)
{
    write_queue_flush(&peer->out);
    bool has_taken_all = take_frames(peer);
    micros next = advance_requests(peer);
    if (peer->dialect->each_turn)
        peer->dialect->each_turn(peer);
    bool was_congested = peer_is_congested(peer);
    write_queue_flush(&peer->out);
    bool can_go_on =
        (was_congested && !peer_is_congested(peer)) || (!has_taken_all && has_room(peer));
    return can_go_on ? 0 : next;
}

bool peer_is_done(const struct peer *peer)
{
    bool has_asked_all = peer->in.at_end && peer->in.taken == peer->in.received.length;
    if (peer->out.failure)
        return true;
    /*
     * After a client hangs up its input is still delivered, but its waits and sleeps are dropped.
     */
    for (const struct jsonrpc_request *incoming = peer->requests; incoming;
         incoming = incoming->next)
        if (!peer->has_hung_up ||
            (incoming->call.op && !(incoming->call.op->traits & (OP_WAITS | OP_TAKES_NO_TIME))) ||
            !incoming->call.has_started)
            return false;
    return has_asked_all && (peer->has_hung_up || !write_queue_pending(&peer->out));
}

static struct pollfd poll_input(void *user)
{
    const struct peer *peer = user;
    return (struct pollfd){!peer->in.at_end && has_room(peer) ? peer->input : -1, POLLIN, 0};
}

static void serve_input(void *user, struct pollfd result)
{
    frame_reader_read(&((struct peer *)user)->in, result.fd);
}

static struct pollfd poll_output(void *user)
{
    const struct peer *peer = user;
    return (struct pollfd){peer->has_hung_up ? -1 : peer->out.fd,
                           write_queue_pending(&peer->out) ? POLLOUT : 0, 0};
}

static void serve_output(void *user, struct pollfd result)
{
    ((struct peer *)user)->has_hung_up |= !!(result.revents & ~POLLOUT);
}

void peer_open(struct peer *peer, const struct dialect *dialect, struct dispatcher *dispatcher,
               enum framing framing, int input, struct write_queue out)
{
    *peer = (struct peer){dialect,
                          dispatcher,
                          input,
                          .in.framing = framing,
                          .out = out,
                          .reading = {poll_input, serve_input, peer},
                          .writing = {poll_output, serve_output, peer},
                          .last_request = &peer->requests};
    loop_add_descriptor(dispatcher->loop, &peer->reading);
    loop_add_descriptor(dispatcher->loop, &peer->writing);
}

void peer_close(struct peer *peer)
{
    for (struct jsonrpc_request *incoming; (incoming = peer->requests); free(incoming)) {
        peer->requests = incoming->next;
        finish(incoming, NULL, NULL);
        rpc_call_free(&incoming->call, peer->dispatcher);
        cJSON_Delete(incoming->start_reply);
    }
    if (peer->dialect->close)
        peer->dialect->close(peer);
    loop_remove(peer->dispatcher->loop, &peer->reading);
    loop_remove(peer->dispatcher->loop, &peer->writing);
    write_queue_close(&peer->out);
    buf_free(&peer->in.received);
}
