#include "formats/base/markup.h"

#include "formats/base/text.h"

void html_add_text(struct buf *out, const char *text, size_t length)
{
    for (size_t at = 0; at < length;) {
        uint32_t code;
        at += text_decode(text + at, length - at, &code);
        bool is_control = (code < ' ' && code != '\n') || (code >= 0x7f && code < 0xa0);
        if (code < 0x7f && !is_control && !is_among((char)code, "<>&\"'"))
            buf_add_char(out, (char)code);
        else
            buf_printf(out, "&#%u;", is_control ? REPLACEMENT_CHARACTER : code);
    }
}

void html_add_string(struct buf *out, const char *text)
{
    html_add_text(out, text, text ? strlen(text) : 0);
}
