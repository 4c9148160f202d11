/* Prints why a run or a CI log failed: cc why.c $(pkg-config --cflags --libs ttyreel) */
#include <stdio.h>
#include <ttyreel/ttyreel.h>

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: why LOG\n", stderr);
        return 2;
    }
    ttyreel_recording *log = ttyreel_open(argv[1], NULL);
    char *why = log ? ttyreel_query_text(log, "why", "{\"lines\": 10}") : NULL;
    if (why)
        fputs(why, stdout);
    else
        fprintf(stderr, "%s\n", ttyreel_error());
    fputs(ttyreel_warnings(), stderr);

    int status = why ? 0 : 2;
    ttyreel_free(why);
    ttyreel_close(log);
    return status;
}
