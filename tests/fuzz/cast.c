/* A source and its cursors, on any file. */
#include <unistd.h>

#include "formats/base/message.h"
#include "formats/cli/outfile.h"
#include "formats/source/cursor.h"
#include "tests/fuzz/fuzz.h"

/* A second cursor, sent to each event's place, must find the same event there. */
static void read_events(struct source *source)
{
    struct cursor *straight = cursor_open(source, 0);
    struct cursor *seeking = cursor_open(source, 0);
    struct cast_event event;
    struct cast_event again;
    struct error err;
    require(size_is_allowed(source->header.size));
    for (struct place place = source->first; cursor_next(straight, &event, &err) == CAST_GOT_EVENT;
         place = event.after) {
        require(event.time >= place.time && event.time <= LONGEST_TIME &&
                event.data[event.length] == '\0');
        require(event.code != CAST_RESIZE || size_is_allowed(event.size));
        cursor_seek(seeking, place);
        require(cursor_next(seeking, &again, &err) == CAST_GOT_EVENT && again.time == event.time &&
                again.code == event.code && again.length == event.length);
    }
    cursor_close(straight);
    cursor_close(seeking);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static FILE *file;
    struct error err;
    quiet = true;
    if (!file)
        file = mem_checked(scratch_file(&err));
    int fd = dup2(fileno(file), STDIN_FILENO);
    require(ftruncate(fd, 0) == 0 && pwrite(fd, data, size, 0) == (ssize_t)size &&
            lseek(fd, 0, SEEK_SET) == 0);
    struct source source;
    if (source_open(&source, &(struct source_plan){.is_read_again = true}, &err))
        read_events(&source);
    source_close(&source);
    return 0;
}
