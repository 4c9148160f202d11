/*
 * What an application sends about its widgets. Each line is made a frame, and then all is taken
 * raw.
 */
#include "record/widgets/channel.h"

#include <arpa/inet.h>

#include "replay/widgets/tree.h"
#include "tests/fuzz/fuzz.h"

static void check_record(void *user, const cJSON *record)
{
    (void)user;
    require(json_text(record, "message") != NULL);
}

static bool send_frame(struct channel *channel, const void *bytes, size_t length)
{
    uint32_t header = htonl(length);
    buf_add(&channel->received, &header, sizeof header);
    buf_add(&channel->received, bytes, length);
    return channel_take_frames(channel, &(struct error){0});
}

/* A reader of the log must arrive at the same tree. */
static void use(const struct tree_version *version, struct tree *logged)
{
    cJSON *entry = cJSON_CreateObject();
    tree_add_changes(entry, logged, &version->tree);
    tree_apply_changes(logged, entry);
    require(cJSON_Compare(logged->widgets, version->tree.widgets, true));
    cJSON_Delete(entry);
    struct buf text = {0};
    tree_write_outline(logged, &text);
    buf_free(&text);
    tree_version_aim(version, "button", &(struct point){0}, &(struct error){0});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char hello[] =
        "{\"type\":\"hello\",\"protocol\":\"termwright/3\",\"token\":\"t\"}";
    struct channel channel = {"t", 1, .log = check_record};
    struct tree logged = {0};
    bool is_open = size % 8 == 0 || send_frame(&channel, hello, sizeof hello - 1);
    for (const char *line = (const char *)data, *end = line + size; is_open && line < end;) {
        const char *newline = memchr(line, '\n', end - line);
        const char *next = newline ? newline + 1 : end;
        struct tree_version version;
        is_open = send_frame(&channel, line, next - line);
        channel.last_marked = channel.last_sent;
        if (channel_take_committed(&channel, &version)) {
            use(&version, &logged);
            tree_version_free(&version);
        }
        line = next;
    }
    channel.received.length = 0;
    buf_add(&channel.received, data, size);
    require(!channel_take_marker(&channel, buf_string(&channel.received)));
    channel_take_frames(&channel, &(struct error){0});
    tree_free(&logged);
    channel_free(&channel);
    return 0;
}
