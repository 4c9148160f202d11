/* POS, and the times and sizes that options take. */
#include "replay/position.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = format_string("%.*s", (int)size, (const char *)data);
    struct position position;
    struct error err;
    if (position_parse(&position, text, &err))
        require(position.time >= 0 && position.time <= LONGEST_TIME &&
                llabs(position.offset) <= LONGEST_TIME);
    micros time;
    micros again;
    if (parse_time(text, &time))
        require(parse_time(format_time(time).text, &again) && again == time);
    int64_t bytes;
    struct size cells;
    require(!parse_bytes(text, &bytes) || bytes >= 0);
    require(!parse_size(text, &cells) || (cells.cols >= 0 && cells.rows >= 0));
    free(text);
    return 0;
}
