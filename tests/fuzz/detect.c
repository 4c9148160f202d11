/* Any file, with its format, its encoding and its jobs still to be found. */
#include "tests/fuzz/sources.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_source(data, size, (struct source_plan){.path = "input"}, FILES("input"));
}
