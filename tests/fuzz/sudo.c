/* The directory of one of sudo's I/O logs. */
#include "tests/fuzz/sources.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_source(data, size, (struct source_plan){.path = "."},
                       FILES("timing", "log.json", "log", "stdout", "ttyout"));
}
