/* The cast reader, on any file. */
#include <unistd.h>

#include "formats/base/message.h"
#include "formats/cli/outfile.h"
#include "formats/source/cast_reader.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static FILE *file;
    struct error err;
    quiet = true;
    if (!file)
        file = mem_checked(scratch_file(&err));
    int fd = dup(fileno(file));
    require(ftruncate(fd, 0) == 0 && pwrite(fd, data, size, 0) == (ssize_t)size &&
            lseek(fd, 0, SEEK_SET) == 0);

    struct cast_source source = {.name = "input"};
    struct cast_reader *reader = cast_reader_open(fd, &source, &err);
    require(!reader || size_is_allowed(cast_reader_header(reader)->size));
    struct cast_event event;
    for (micros time = 0; reader && cast_reader_next(reader, &event, &err) == CAST_GOT_EVENT;
         time = event.time) {
        require(event.time >= time && event.time <= LONGEST_TIME &&
                event.data[event.length] == '\0');
        require(event.code != CAST_RESIZE || size_is_allowed(event.size));
    }
    cast_reader_close(reader);
    return 0;
}
