#include "record/ctl/mcp_result.h"

#include "formats/base/text.h"

static void write_base64(const struct buf *bytes, struct buf *out)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < bytes->length; at += 3) {
        size_t count = LESSER(bytes->length - at, 3);
        uint32_t group = 0;
        for (size_t i = 0; i < count; i++)
            group |= (uint32_t)(unsigned char)bytes->data[at + i] << (16 - 8 * i);
        for (size_t i = 0; i < 4; i++)
            buf_add_char(out, (char)(i <= count ? digits[group >> (18 - 6 * i) & 63] : '='));
    }
}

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
        write_base64(&result->png, &encoded);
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
