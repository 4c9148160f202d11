/* Times, byte sizes and screen sizes as people write them. */
#ifndef FORMATS_BASE_UNITS_H
#define FORMATS_BASE_UNITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef int64_t micros;

#define MILLISECOND ((micros)1000)
#define SECOND ((micros)1000000)
#define DAY (86400 * SECOND)
/* Longer times are read as this one (31 years), so sums of a few never overflow. */
#define LONGEST_TIME (1000000000 * SECOND)
#define NEVER INT64_MAX

enum { MAX_SCREEN_SIDE = 1000 };

struct pixels {
    int width, height;
};

struct size {
    int cols, rows;
};

/* Short text returned by value: use `.text` within the same expression. */
struct label {
    char text[40];
};

/* "12.5", "300ms", "1m30s", "1:30", "1:02:03". */
bool parse_time(const char *text, micros *time);
/* "700KB", "1.5MB": decimal. "MiB" and its kin are binary. */
bool parse_bytes(const char *text, int64_t *bytes);
/* "80x24". The numbers are not checked against any limit. */
bool parse_size(const char *text, struct size *size);
/* A whole decimal number within [low, high]. */
bool parse_integer(const char *text, int64_t low, int64_t high, int64_t *value);

/* These read the start of a text and return what follows, or NULL. They pass NULL along. */
const char *scan_count(const char *text, int64_t *count);
const char *scan_pair(const char *text, const char *between, int64_t *first, int64_t *second);
/* RFC 3339, also with a space for the T; in microseconds since 1970. */
const char *scan_date(const char *text, micros *date);

bool size_is_allowed(struct size size);
micros micros_from_seconds(double seconds);

/* From 0 up, and much quicker than printf. */
struct label format_count(int64_t count);
/* Exact seconds as a JSON number: "41.5". */
struct label format_seconds(micros time);
/* Exact, for people and for parse_time: "9.100", "1:02:03.250". */
struct label format_time(micros time);
/* In whole seconds, as a player shows it: "0:09", "1:02:03". */
struct label format_minutes(micros time);
/* Rounded, for people: "340ms", "2.5s", "1m 12s", "3h 5m". */
struct label format_duration(micros time);
/* "2.3 MB". */
struct label format_bytes(int64_t bytes);
/* RFC 3339 in UTC, from microseconds since 1970. */
struct label format_date(micros date);

/* How many items come before that time. Each begins with a `micros`, and they are in its order. */
size_t count_before(micros time, const void *items, size_t count, size_t size);

micros monotonic_now(void);
micros date_now(void);

#endif
