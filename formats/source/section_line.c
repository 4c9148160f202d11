#include "formats/source/section_line.h"

#include "formats/base/text.h"

bool section_line_parse(const char *text, struct section_line *line)
{
    const char *start = text_after(text, "section_start:");
    int64_t seconds = 0;
    const char *name =
        text_after(scan_count(start ? start : text_after(text, "section_end:"), &seconds), ":");
    if (!name || seconds > UINT32_MAX)
        return false;
    size_t length = strcspn(name, "[\\ \r\n\033");
    const char *end = name + length;
    if (*end == '[')
        end = text_after(end + strcspn(end, "]\r\n"), "]");
    *line = (struct section_line){start != NULL, seconds * SECOND, name, length, end};
    return length > 0 && end;
}
