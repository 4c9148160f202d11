#include "formats/base/markdown.h"

#include "formats/base/text.h"

static size_t longest_run_of_backticks(const char *text)
{
    size_t longest = 0;
    for (; (text = strchr(text, '`')); text += strspn(text, "`"))
        longest = MAX(longest, strspn(text, "`"));
    return longest;
}

void markdown_add_code(struct buf *out, const char *text)
{
    size_t inside = longest_run_of_backticks(text);
    const char *padding = inside > 0 || !*text ? " " : "";
    buf_add_repeated(out, '`', inside + 1);
    buf_add_string(out, padding);
    text_add_on_one_line(out, text);
    buf_add_string(out, padding);
    buf_add_repeated(out, '`', inside + 1);
}

size_t markdown_fence_for(const char *text)
{
    return MAX(longest_run_of_backticks(text) + 1, strlen("```"));
}

void markdown_add_fence(struct buf *out, size_t length)
{
    buf_add_repeated(out, '`', length);
    buf_add_char(out, '\n');
}

void markdown_add_block(struct buf *out, const char *lines)
{
    markdown_add_fence(out, markdown_fence_for(lines));
    buf_add_string(out, lines);
    markdown_add_fence(out, markdown_fence_for(lines));
}
