/* A timing file of script, and its typescript. */
#include "tests/fuzz/sources.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_source(data, size, (struct source_plan){"data", .timing = "timing"},
                       FILES("timing", "data"));
}
