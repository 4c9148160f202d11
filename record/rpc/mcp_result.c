#include "record/rpc/mcp_result.h"

#include "formats/base/text.h"

static void write_bounded(struct buf *text, struct buf *out)
{
    if (text->length <= MAX_RESULT_TEXT) {
        buf_add(out, text->data, text->length);
        return;
    }
    size_t head = MAX_RESULT_TEXT / 4;
    size_t tail = text->length - (MAX_RESULT_TEXT - head);
    head -= text_unfinished(text->data, head);
    tail -= text_unfinished(text->data, tail);
    buf_add(out, text->data, head);
    buf_printf(out, "\n[truncated: %zu bytes left out]\n", tail - head);
    buf_add(out, text->data + tail, text->length - tail);
}

cJSON *mcp_result_finish(struct mcp_result *result)
{
    cJSON *object = cJSON_CreateObject();
    cJSON *content = cJSON_AddArrayToObject(object, "content");
    struct buf encoded = {0};
    if (result->png.length > 0) {
        cJSON *image = json_push_object(content);
        text_add_base64(&encoded, result->png.data, result->png.length);
        json_add_text(image, "type", "image");
        json_add_text(image, "data", buf_string(&encoded));
        json_add_text(image, "mimeType", "image/png");
    }
    if (result->text.length > 0 || result->png.length == 0) {
        cJSON *text = json_push_object(content);
        encoded.length = 0;
        write_bounded(&result->text, &encoded);
        json_add_text(text, "type", "text");
        json_add_text(text, "text", buf_string(&encoded));
    }
    cJSON_AddBoolToObject(object, "isError", result->is_error);
    buf_free(&encoded);
    buf_free(&result->text);
    buf_free(&result->png);
    return object;
}
