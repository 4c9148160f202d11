#include "record/widgets/channel.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <nettle/base64.h>
#include <nettle/hmac.h>
#include <nettle/memops.h>

#include "formats/base/text.h"
#include "replay/query/report_log.h"

#define PROTOCOL "termwright/3"
#define MARKER "8487;twm;"

enum { HEADER = 4, MAC_BYTES = 16, MAC_LETTERS = 22 };
enum { LOGS_A_SECOND = 200, LOG_BURST = 1000, MAX_LOG_RECORD = 32768 };

static struct label session_id(const struct channel *channel)
{
    struct label id;
    snprintf(id.text, sizeof id.text, "ttyreel-%d", channel->number);
    return id;
}

static void send_frame(struct channel *channel, cJSON *message)
{
    struct buf text = {0};
    json_write_line(&text, message);
    uint32_t length = htonl(--text.length);
    buf_add(&channel->to_send, &length, HEADER);
    buf_add(&channel->to_send, text.data, text.length);
    buf_free(&text);
    cJSON_Delete(message);
}

/* Sends the reason in err to the application. Returns false. */
static bool refuse(struct channel *channel, const char *code, struct error *err)
{
    cJSON *message = cJSON_CreateObject();
    json_add_text(message, "type", "error");
    json_add_text(message, "code", code);
    json_add_text(message, "message", err->message);
    send_frame(channel, message);
    return false;
}

static bool refuse_for(struct channel *channel, const char *code, const char *why,
                       struct error *err)
{
    error_set(err, STATUS_ERROR, "%s", why);
    return refuse(channel, code, err);
}

static void add_limits(cJSON *limits)
{
    static const struct {
        const char *key;
        int value;
    } table[] = {{"maxFrameBytes", MAX_FRAME},
                 {"maxSnapshotBytes", MAX_FRAME},
                 {"maxNodes", MAX_WIDGETS},
                 {"maxDepth", DEEPEST_WIDGET},
                 {"maxStringBytes", 16384},
                 {"maxRelationTargets", 64},
                 {"maxQueuedFrames", MAX_UNCOMMITTED},
                 {"maxPendingWaiters", 200},
                 {"maxSessions", 1},
                 {"maxLogRecordBytes", MAX_LOG_RECORD},
                 {"maxLogQueue", LOG_BURST}};
    for (size_t i = 0; i < COUNT_OF(table); i++)
        json_add_count(limits, table[i].key, table[i].value);
}

static bool offers_logs(const cJSON *hello)
{
    const cJSON *capability;
    cJSON_ArrayForEach (capability, json_get(hello, "capabilities"))
        if (cJSON_IsString(capability) && strcmp(capability->valuestring, "logs") == 0)
            return true;
    return false;
}

static bool greet(struct channel *channel, const cJSON *hello, struct error *err)
{
    const char *token = json_text(hello, "token");
    if (!json_is(hello, "type", "hello"))
        return refuse_for(channel, "malformed", "the first message is not a hello", err);
    if (!token || strlen(token) != strlen(channel->token) ||
        !memeql_sec(token, channel->token, strlen(token)))
        return refuse_for(channel, "bad-token", "the token is wrong", err);
    if (!json_is(hello, "protocol", PROTOCOL))
        return refuse_for(channel, "bad-version", "the protocol is not " PROTOCOL, err);
    cJSON *answer = cJSON_CreateObject();
    json_add_text(answer, "type", "hello-ack");
    json_add_text(answer, "protocol", PROTOCOL);
    json_add_text(answer, "sessionId", session_id(channel).text);
    add_limits(cJSON_AddObjectToObject(answer, "limits"));
    json_add_text(answer, "subscribe", "semantic");
    cJSON_AddTrueToObject(cJSON_AddObjectToObject(answer, "marker"), "enabled");
    if (offers_logs(hello)) {
        cJSON *budget = cJSON_AddObjectToObject(answer, "logs");
        cJSON_AddTrueToObject(budget, "enabled");
        json_add_count(budget, "maxRecordsPerSecond", LOGS_A_SECOND);
        json_add_count(budget, "burst", LOG_BURST);
    }
    send_frame(channel, answer);
    channel->is_greeted = true;
    return true;
}

static void drop_oldest(struct channel *channel)
{
    tree_version_free(channel->uncommitted);
    memmove(channel->uncommitted, channel->uncommitted + 1,
            --channel->uncommitted_count * sizeof(struct tree_version));
}

static bool take_tree_version(struct channel *channel, const cJSON *wire, struct error *err)
{
    struct tree_version tree_version;
    bool ok = tree_version_read(&tree_version, wire, err) &&
              (tree_version.revision > channel->last_sent ||
               fail(err, "a revision does not follow the last"));
    if (!ok) {
        tree_version_free(&tree_version);
        return refuse(channel, "malformed", err);
    }
    if (channel->uncommitted_count == MAX_UNCOMMITTED)
        drop_oldest(channel);
    channel->last_sent = tree_version.revision;
    channel->uncommitted[channel->uncommitted_count++] = tree_version;
    return true;
}

/* The application limits its rate by its own clock, so we allow it twice the limit. */
static bool take_log(struct channel *channel, const cJSON *record, size_t length, struct error *err)
{
    const micros price = SECOND / LOGS_A_SECOND / 2;
    const char *level = json_text(record, "level");
    if (!level || text_choice(LOG_LEVELS, level) < 0 || !json_text(record, "message"))
        return refuse_for(channel, "malformed", "a log record needs a level and a message", err);
    micros now = monotonic_now();
    channel->logs_paid_until = MAX(channel->logs_paid_until, now) + price;
    if (length > 2 * (size_t)MAX_LOG_RECORD ||
        channel->logs_paid_until > now + 2 * price * (LOG_BURST + LOGS_A_SECOND))
        return refuse_for(channel, "limit-exceeded", "its log records are over their budget", err);
    channel->log(channel->user, record);
    return true;
}

static bool handle(struct channel *channel, const cJSON *message, size_t length, struct error *err)
{
    if (!json_text(message, "type"))
        return refuse_for(channel, "malformed", "a message is malformed: expected JSON with a type",
                          err);
    if (!channel->is_greeted)
        return greet(channel, message, err);
    if (json_is(message, "type", "semantic-full"))
        return take_tree_version(channel, json_get(message, "snapshot"), err);
    if (json_is(message, "type", "log"))
        return take_log(channel, json_get(message, "record"), length, err);
    if (json_is(message, "type", "error") && json_text(message, "message"))
        return fail(err, "the application gave up: %s", json_text(message, "message"));
    /* Only the marker says where in the output that was. */
    return json_is(message, "type", "revision-commit") ||
           refuse_for(channel, "malformed", "a message has an unknown type", err);
}

bool channel_take_frames(struct channel *channel, struct error *err)
{
    struct buf *received = &channel->received;
    size_t at = 0;
    bool ok = true;
    for (uint32_t length; ok && received->length - at >= HEADER; at += HEADER + length) {
        memcpy(&length, received->data + at, HEADER);
        length = ntohl(length);
        if (length > MAX_FRAME)
            return refuse_for(channel, "limit-exceeded", "a message is over the limit of 1 MiB",
                              err);
        if (received->length - at - HEADER < length)
            break;
        cJSON *message = json_parse(received->data + at + HEADER, length);
        ok = handle(channel, message, length, err);
        cJSON_Delete(message);
    }
    buf_drop(received, at);
    return ok;
}

static bool is_signed(const struct channel *channel, int64_t revision, const char *mac)
{
    char subject[sizeof(struct label) * 2];
    int length =
        snprintf(subject, sizeof subject, "%s:%" PRId64, session_id(channel).text, revision);
    struct hmac_sha256_ctx hmac;
    uint8_t digest[SHA256_DIGEST_SIZE];
    hmac_sha256_set_key(&hmac, strlen(channel->token), (const uint8_t *)channel->token);
    hmac_sha256_update(&hmac, length, (const uint8_t *)subject);
    hmac_sha256_digest(&hmac, sizeof digest, digest);
    struct base64_encode_ctx encoder;
    char expected[2 * MAC_LETTERS];
    base64url_encode_init(&encoder);
    base64_encode_final(&encoder,
                        expected + base64_encode_update(&encoder, expected, MAC_BYTES, digest));
    return strlen(mac) == MAC_LETTERS && memeql_sec(mac, expected, MAC_LETTERS);
}

bool channel_take_marker(struct channel *channel, const char *text)
{
    int64_t revision;
    const char *mac = text_after(scan_count(text_after(text, MARKER), &revision), ";");
    if (!mac || !channel->is_greeted || revision <= channel->last_marked ||
        !is_signed(channel, revision, mac))
        return false;
    channel->last_marked = revision;
    return true;
}

bool channel_take_committed(struct channel *channel, struct tree_version *tree_version)
{
    while (channel->uncommitted_count > 0 && channel->uncommitted->revision < channel->last_marked)
        drop_oldest(channel);
    if (channel->uncommitted_count == 0 || channel->uncommitted->revision != channel->last_marked)
        return false;
    *tree_version = channel->uncommitted[0];
    channel->uncommitted[0] = (struct tree_version){0};
    drop_oldest(channel);
    return true;
}

void channel_free(struct channel *channel)
{
    while (channel->uncommitted_count > 0)
        drop_oldest(channel);
    buf_free(&channel->received);
    buf_free(&channel->to_send);
}
