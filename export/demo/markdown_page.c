#include "export/demo/markdown_page.h"

#include <cmark.h>
#include <ctype.h>
#include <stdlib.h>

#include "export/demo/rich_codex.h"
#include "formats/base/message.h"
#include "formats/base/paths.h"
#include "formats/base/text.h"
#include "formats/base/working_folder.h"

#define BLANKS " \t\r\n"

struct page_reader {
    const char *path;
    struct page_pictures *pictures;
    struct page_picture next; /* what comments have said of it so far */
    int script_end;           /* the line that its script has come to */
    bool is_next_announced;   /* by a comment of ours */
    bool skips_next;
};

bool path_is_markdown(const char *path)
{
    return path_has_ending(path, "md|markdown|mdx");
}

/*
 * MkDocs indents the content of a note or a tab by four spaces, which CommonMark reads as code.
 * Under a list item of that width it is content.
 */
static char *with_mkdocs_blocks_as_items(const char *text)
{
    char *copy = mem_string(text);
    for (char *line = copy; line; line = (char *)text_after(strchr(line, '\n'), "\n")) {
        char *word = line + strspn(line, " \t");
        size_t marks = strspn(word, "!?=+");
        bool opens = text_starts_with(word, "!!!") || text_starts_with(word, "???") ||
                     text_starts_with(word, "===");
        if (opens && marks <= 4 && word[marks] == ' ' && !is_among(word[marks + 1], BLANKS) &&
            word[marks + 1])
            memcpy(word, "-   x", 5); /* NOLINT(bugprone-not-null-terminated-result) */
    }
    return copy;
}

static int count_newlines(const char *from, const char *to)
{
    int count = 0;
    for (; from < to; from++)
        count += *from == '\n';
    return count;
}

static void free_picture(struct page_picture *picture)
{
    free(picture->path);
    free(picture->text);
    free(picture->title);
    buf_free(&picture->script);
}

static void forget_comments(struct page_reader *reader)
{
    *reader = (struct page_reader){reader->path, .pictures = reader->pictures};
}

static void add_to_script(struct page_reader *reader, int line, const char *script)
{
    struct page_picture *next = &reader->next;
    if (!next->script_line)
        next->script_line = reader->script_end = line;
    else
        buf_add_repeated(&next->script, '\n', MAX(line - reader->script_end, 1));
    buf_add_string(&next->script, script);
    reader->script_end = line + count_newlines(script, strchr(script, '\0'));
}

static void take_their_comment(struct page_reader *reader, int line, const char *yaml)
{
    struct rich_codex_settings settings = {0};
    if (!rich_codex_read(&settings, yaml))
        warn("%s, line %d: this " RICH_CODEX_COMMENT
             " comment is not followed, as it is no YAML mapping",
             reader->path, line);
    else if (settings.ignored.length > 0 && !settings.skips)
        warn("%s, line %d: of this " RICH_CODEX_COMMENT " comment, these are not followed: %s",
             reader->path, line, buf_string(&settings.ignored));
    reader->skips_next |= settings.skips;
    if (settings.script.length > 0)
        add_to_script(reader, line, buf_string(&settings.script));
    if (settings.command && !reader->next.text)
        reader->next.text = mem_string(settings.command);
    rich_codex_free(&settings);
}

static void take_html(struct page_reader *reader, int line, const char *html)
{
    for (const char *at; (at = strstr(html, "<!--"));) {
        line += count_newlines(html, at);
        const char *end = strstr(at + strlen("<!--"), "-->");
        const char *word = at + strlen("<!--") + strspn(at + strlen("<!--"), BLANKS);
        end = end ? end : strchr(at, '\0');
        char *comment = mem_string_part(word, MAX(end - word, 0));
        const char *script = text_after(comment, "reel");
        bool is_ours = script && (!*script || is_among(*script, BLANKS));
        reader->is_next_announced |= is_ours;
        if (is_ours)
            add_to_script(reader, line + count_newlines(at, word), script);
        else if (text_starts_with(comment, RICH_CODEX_COMMENT))
            take_their_comment(reader, line, comment + strlen(RICH_CODEX_COMMENT));
        free(comment);
        line += count_newlines(at, end);
        html = end;
    }
    /*
     * Until a blank line, all that follows a tag is HTML, and so is the line that ends a comment.
     */
    const char *image = strstr(html, reader->is_next_announced ? "![" : "![`");
    if (image) {
        warn("%s, line %d: this picture is not made, as it is inside HTML; put a blank line before "
             "it",
             reader->path, line + count_newlines(html, image));
        free_picture(&reader->next);
        forget_comments(reader);
    }
}

static char *text_of(cmark_node *image)
{
    struct buf text = {0};
    cmark_iter *parts = cmark_iter_new(image);
    while (cmark_iter_next(parts) != CMARK_EVENT_DONE) {
        cmark_node *part = cmark_iter_get_node(parts);
        if (cmark_node_get_literal(part))
            buf_add_string(&text, cmark_node_get_literal(part));
        else if (cmark_node_get_type(part) == CMARK_NODE_SOFTBREAK)
            buf_add_char(&text, ' ');
    }
    cmark_iter_free(parts);
    return buf_string(&text);
}

/* NULL for an address on another site, or from the root of this one. */
static char *path_of_url(const char *page, const char *url)
{
    if (*url == '/' || url[strcspn(url, ":/?#")] == ':')
        return NULL;
    struct buf name = {0};
    for (; *url && !is_among(*url, "?#"); url++) {
        bool is_escape =
            *url == '%' && isxdigit((unsigned char)url[1]) && isxdigit((unsigned char)url[2]);
        if (is_escape)
            buf_add_char(&name, (char)strtol((char[]){url[1], url[2], '\0'}, NULL, 16));
        else
            buf_add_char(&name, *url);
        url += is_escape ? 2 : 0;
    }
    char *beside = path_beside(page, buf_string(&name));
    char *path = working_folder_locate(beside);
    free(beside);
    buf_free(&name);
    return path;
}

static void take_image(struct page_reader *reader, cmark_node *image)
{
    struct page_picture picture = reader->next;
    struct page_pictures *pictures = reader->pictures;
    cmark_node *first = cmark_node_first_child(image);
    const char *title = cmark_node_get_title(image);
    bool is_command = cmark_node_get_type(first) == CMARK_NODE_CODE && !cmark_node_next(first);
    bool is_wanted =
        (is_command || picture.text || reader->is_next_announced) && !reader->skips_next;
    forget_comments(reader);
    picture.line = cmark_node_get_start_line(image);
    picture.path = is_wanted ? path_of_url(reader->path, cmark_node_get_url(image)) : NULL;
    if (is_wanted && !picture.path)
        warn("%s, line %d: %s is not made, as it is no file in the working directory", reader->path,
             picture.line, cmark_node_get_url(image));
    if (!picture.path) {
        free_picture(&picture);
        return;
    }
    picture.text = picture.text ? picture.text : text_of(image);
    picture.title = title && *title ? mem_string(title) : NULL;
    pictures->items =
        mem_grow(pictures->items, &pictures->capacity, pictures->count + 1, sizeof picture);
    pictures->items[pictures->count++] = picture;
}

static void take_node(struct page_reader *reader, cmark_node *node)
{
    cmark_node_type type = cmark_node_get_type(node);
    if (type == CMARK_NODE_IMAGE)
        take_image(reader, node);
    else if (type == CMARK_NODE_HTML_BLOCK || type == CMARK_NODE_HTML_INLINE)
        take_html(reader, cmark_node_get_start_line(node), cmark_node_get_literal(node));
}

void markdown_page_read(struct page_pictures *pictures, const char *path, const char *text)
{
    struct page_reader reader = {path, .pictures = pictures};
    char *markdown = with_mkdocs_blocks_as_items(text);
    cmark_node *document = cmark_parse_document(markdown, strlen(markdown), CMARK_OPT_SOURCEPOS);
    cmark_iter *nodes = cmark_iter_new(document);
    for (cmark_event_type event; (event = cmark_iter_next(nodes)) != CMARK_EVENT_DONE;)
        if (event == CMARK_EVENT_ENTER)
            take_node(&reader, cmark_iter_get_node(nodes));
    if (reader.is_next_announced)
        warn("%s, line %d: no picture follows this comment", path, reader.next.script_line);
    free_picture(&reader.next);
    cmark_iter_free(nodes);
    cmark_node_free(document);
    free(markdown);
}

void page_pictures_free(struct page_pictures *pictures)
{
    for (size_t i = 0; i < pictures->count; i++)
        free_picture(&pictures->items[i]);
    free(pictures->items);
}
