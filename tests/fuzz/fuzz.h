/* What libFuzzer calls. A broken property aborts, which it reports like any crash. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(int property)
{
    if (!property)
        abort();
}

#endif
