/* A demo's text, read as a tape, as a .reel script and as a page. */
#include <stdlib.h>

#include "export/demo/markdown_page.h"
#include "export/demo/reel_file.h"
#include "export/demo/tape.h"
#include "formats/base/text.h"
#include "tests/fuzz/fuzz.h"

static void read_as(bool (*read)(struct demo *, const char *, const char *, struct error *),
                    const char *text)
{
    struct demo demo;
    struct error err = {0};
    demo_init(&demo);
    demo.name = "input";
    require(read(&demo, demo.name, text, &err) || *err.message);
    demo_free(&demo);
}

static void read_as_page(const char *text)
{
    struct page_pictures pictures = {0};
    markdown_page_read(&pictures, "input", text);
    for (size_t i = 0; i < pictures.count; i++)
        require(*pictures.items[i].path != '/' && !text_starts_with(pictures.items[i].path, "../"));
    page_pictures_free(&pictures);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct buf text = {0};
    buf_add(&text, data, size);
    if (text_take_file(&text)) {
        read_as(tape_read, text.data);
        read_as(reel_file_read, text.data);
        read_as_page(text.data);
    }
    buf_free(&text);
    return 0;
}
