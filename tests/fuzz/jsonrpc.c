/* A server's input, in both framings, as far as its messages and their ids. */
#include "formats/base/framing.h"
#include "record/rpc/jsonrpc_message.h"
#include "tests/fuzz/fuzz.h"

enum { MAX_BYTES = 300, PIECE = 7 };

static void read_frames(struct frame_reader *reader)
{
    const char *frame;
    size_t length;
    for (enum frame_result result;
         (result = frame_reader_next(reader, MAX_BYTES, &frame, &length)) != FRAME_NONE;) {
        struct envelope envelope = {0};
        if (result == FRAME_WHOLE)
            envelope_open(&envelope, frame, length);
        for (const struct message *message = envelope.messages; message && message->value;
             message++)
            require(!message->id || message->has_bad_text ||
                    id_is(message->id, json_get(message->value, "id")));
        envelope_free(&envelope);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (enum framing framing = FRAMING_LINES; framing <= FRAMING_HEADERS; framing++) {
        struct frame_reader reader = {.framing = framing};
        for (size_t at = 0; at < size && !reader.at_end; at += PIECE) {
            buf_add(&reader.received, data + at, MIN(PIECE, size - at));
            reader.at_end = at + PIECE >= size;
            read_frames(&reader);
        }
        require(reader.taken == reader.received.length);
        buf_free(&reader.received);
    }
    return 0;
}
