/* A log of Azure Pipelines. */
#include "tests/fuzz/sources.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_source(data, size, (struct source_plan){"input", .format = "azure"},
                       FILES("input"));
}
