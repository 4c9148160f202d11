/* Scripts: quoting, verbs and their options. */
#include "record/script/script.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct script script = {0};
    struct error err;
    bool ok = script_add_text(&script, "input", (const char *)data, size, &err);
    for (size_t i = 0; ok && i < script.count; i++)
        require(request_check(script.steps[i].verb.request, &err) != NULL);
    script_free(&script);
    return 0;
}
