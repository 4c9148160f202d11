#include "formats/base/markup.h"

#include "formats/base/text.h"

static bool is_allowed(enum markup where, uint32_t code)
{
    if (where == IN_HTML)
        return (code >= ' ' || code == '\n') && (code < 0x7f || code >= 0xa0);
    return code >= ' ' && code != 0xfffe && code != 0xffff;
}

void markup_add_text(struct buf *out, enum markup where, const char *text, size_t length)
{
    static const char *const special[] = {
        [IN_HTML] = "<>&\"'", [IN_SVG] = "<>&", [IN_SVG_ATTRIBUTE] = "<>&\""};
    static const char *const entities[] = {
        ['<'] = "lt", ['>'] = "gt", ['&'] = "amp", ['"'] = "quot"};
    for (size_t at = 0; at < length;) {
        uint32_t code;
        at += text_decode(text + at, length - at, &code);
        if (!is_allowed(where, code))
            code = REPLACEMENT_CHARACTER;
        if (code < 0x80 ? !is_among((char)code, special[where]) : where != IN_HTML)
            text_add_code(out, code);
        else if (where == IN_HTML)
            buf_printf(out, "&#%u;", code);
        else
            buf_printf(out, "&%s;", entities[code]);
    }
}

void html_add_string(struct buf *out, const char *text)
{
    markup_add_text(out, IN_HTML, text, text ? strlen(text) : 0);
}
