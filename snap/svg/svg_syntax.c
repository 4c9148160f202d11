#include "snap/svg/svg_syntax.h"

#include <math.h>
#include <stdlib.h>

#include "formats/base/text.h"

void svg_write_escaped(const char *text, size_t length, struct buf *out)
{
    for (size_t at = 0; at < length;) {
        uint32_t code;
        at += text_decode(text + at, length - at, &code);
        bool is_allowed_in_xml = code >= ' ' && code != 0xfffe && code != 0xffff;
        if (code == '<')
            buf_add_string(out, "&lt;");
        else if (code == '>')
            buf_add_string(out, "&gt;");
        else if (code == '&')
            buf_add_string(out, "&amp;");
        else
            text_add_code(out, is_allowed_in_xml ? code : REPLACEMENT_CHARACTER);
    }
}

void svg_write_attribute(const char *name, const char *value, struct buf *out)
{
    buf_printf(out, " %s=\"", name);
    for (size_t length; *value; value += length) {
        length = MAX(strcspn(value, "\""), 1);
        if (*value == '"')
            buf_add_string(out, "&quot;");
        else
            svg_write_escaped(value, length, out);
    }
    buf_add_char(out, '"');
}

/* In hundredths, as short as path data allows. */
static void write_number(long hundredths, struct buf *out)
{
    char last = out->data[out->length - 1];
    if (hundredths < 0 || (last >= '0' && last <= '9'))
        buf_add_char(out, hundredths < 0 ? '-' : ' ');
    hundredths = labs(hundredths);
    if (hundredths >= 100 || hundredths == 0)
        buf_printf(out, "%ld", hundredths / 100);
    if (hundredths % 10)
        buf_printf(out, ".%02ld", hundredths % 100);
    else if (hundredths % 100)
        buf_printf(out, ".%ld", hundredths % 100 / 10);
}

void svg_write_path(const struct path *path, struct buf *out)
{
    long x = 0;
    long y = 0;
    char previous = 0;
    for (const struct path_step *step = path->steps; step < path->steps + path->count; step++) {
        int count = step_points(step);
        long end_x = lround(step->points[count - 1].x * 100);
        long end_y = lround(step->points[count - 1].y * 100);
        char verb = (char)(step->verb - 'A' + 'a');
        if (verb == 'l' && (end_x == x || end_y == y))
            verb = end_y == y ? 'h' : 'v';
        if (verb != previous || verb == 'm')
            buf_add_char(out, verb);
        for (int i = 0; i < count; i++) {
            if (verb != 'v')
                write_number(lround(step->points[i].x * 100) - x, out);
            if (verb != 'h')
                write_number(lround(step->points[i].y * 100) - y, out);
        }
        previous = verb;
        x = end_x;
        y = end_y;
    }
}
