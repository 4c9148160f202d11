/* A demo's file, read as a tape and as a .reel script. */
#include <stdio.h>

#include "export/demo/reel_file.h"
#include "export/demo/tape.h"
#include "tests/fuzz/fuzz.h"

static void read_as(bool (*read)(struct demo *, const char *, struct error *))
{
    struct demo demo;
    struct error err = {0};
    demo_init(&demo);
    require(read(&demo, "input", &err) || *err.message);
    demo_free(&demo);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *file = fopen("input", "wb");
    require(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
    read_as(tape_read);
    read_as(reel_file_read);
    return 0;
}
