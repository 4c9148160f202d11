#include "export/html/page.h"

#include <nettle/sha2.h>

#include "formats/base/markup.h"
#include "formats/base/text.h"
#include "formats/os/linked_file.h"
#include "snap/html/fragment.h"

extern const char page_css[], dom_js[], address_js[], clipboard_js[], chunk_js[], screen_js[],
    list_js[], entries_js[];
LINK_FILE(page_css, "export/html/page/page.css");
LINK_FILE(dom_js, "export/html/page/dom.js");
LINK_FILE(address_js, "export/html/page/address.js");
LINK_FILE(clipboard_js, "export/html/page/clipboard.js");
LINK_FILE(chunk_js, "export/html/page/chunk.js");
LINK_FILE(screen_js, "export/html/page/screen.js");
LINK_FILE(list_js, "export/html/page/list.js");
LINK_FILE(entries_js, "export/html/page/entries.js");

void page_add_code(struct buf *out, const char *const *sources)
{
    for (; *sources; sources++) {
        for (const char *line = *sources; *line; line = strchr(line, '\n') + 1) {
            line += strspn(line, " ");
            int length = (int)strcspn(line, "\n");
            const char *comment_end = text_starts_with(line, "/*") ? strstr(line, "*/") : NULL;
            if (comment_end && comment_end[2] == '\n')
                line = comment_end;
            else if (length > 0 && !text_starts_with(line, "//"))
                buf_printf(out, "%.*s\n", length, line);
        }
    }
}

void page_add_css(struct buf *css)
{
    page_add_code(css, (const char *[]){screen_css, page_css, NULL});
}

void page_add_scripts(struct buf *script, bool has_lists)
{
    page_add_code(script, (const char *[]){dom_js, clipboard_js, chunk_js, screen_js, NULL});
    if (has_lists)
        page_add_code(script, (const char *[]){address_js, list_js, entries_js, NULL});
}

static void write_hash(const char *directive, const struct buf *text, struct buf *out)
{
    struct sha256_ctx hash;
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_init(&hash);
    sha256_update(&hash, text->length, (const uint8_t *)text->data);
    sha256_digest(&hash, sizeof digest, digest);
    buf_printf(out, "; %s 'sha256-", directive);
    text_add_base64(out, (const char *)digest, sizeof digest);
    buf_add_char(out, '\'');
}

void page_write_head(const char *title, struct buf *css, struct buf *script, bool connects,
                     struct buf *out)
{
    buf_add_string(out, "<!doctype html>\n<html lang=\"en\" class=\"tr-document\">\n<head>\n<meta "
                        "charset=\"utf-8\">\n"
                        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src "
                        "'none'; img-src data: blob:; "
                        "base-uri 'none'; form-action 'none'");
    write_hash("script-src", script, out);
    write_hash("style-src", css, out);
    buf_printf(out,
               "%s\">\n<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
               "<link rel=\"icon\" href=\"data:,\">\n<title>",
               connects ? "; connect-src 'self'" : "");
    html_add_string(out, title);
    buf_printf(out, "</title>\n<style>%s</style>\n</head>\n", buf_string(css));
}
