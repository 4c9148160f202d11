#include "formats/base/markup.h"

#include <stdlib.h>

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

/* Returns what follows the reference. */
static const char *read_reference(struct buf *out, const char *name)
{
    static const char *const named[] = {"lt;<", "gt;>", "amp;&", "quot;\""};
    size_t length = strcspn(name, ";");
    if (*name == '#')
        text_add_code(out, (uint32_t)MIN(strtoul(name + 1, NULL, 10), 0x10ffffUL));
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (name[length] && strncmp(name, named[i], length + 1) == 0)
            buf_add_char(out, named[i][length + 1]);
    return name + length + (name[length] != '\0');
}

void markup_read_text(struct buf *out, const char *markup)
{
    while (markup && *markup) {
        if (*markup == '<')
            markup = text_after(strchr(markup, '>'), ">");
        else if (*markup == '&')
            markup = read_reference(out, markup + 1);
        else
            buf_add_char(out, *markup++);
    }
}
