#include "formats/base/units.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "formats/base/text.h"

/* Digits with an optional fraction; strtod alone would also take "nan", "0x1" and "-1". */
static bool take_number(const char **text, double *number)
{
    size_t length = strspn(*text, "0123456789.");
    char *end;
    *number = strtod(*text, &end);
    bool plain = length > 0 && end == *text + length;
    *text += length;
    return plain;
}

static bool parse_clock(const char *text, double *seconds)
{
    for (int field = 0; field < 3; field++) {
        double number;
        if (!take_number(&text, &number) || (field > 0 && number >= 60))
            return false;
        *seconds = *seconds * 60 + number;
        if (*text != ':')
            return *text == '\0';
        text++;
    }
    return false;
}

static bool parse_with_units(const char *text, double *seconds)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"ms", 1e-3}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}, {"", 1}};
    do {
        double number;
        if (!take_number(&text, &number))
            return false;
        size_t unit = 0;
        while (unit + 1 < COUNT_OF(units) && !text_starts_with(text, units[unit].name))
            unit++;
        text += strlen(units[unit].name);
        *seconds += number * units[unit].seconds;
    } while (*text);
    return true;
}

micros micros_from_seconds(double seconds)
{
    return llround(fmin(fmax(seconds * SECOND, 0), LONGEST_TIME));
}

bool parse_time(const char *text, micros *time)
{
    double seconds = 0;
    if (!(strchr(text, ':') ? parse_clock(text, &seconds) : parse_with_units(text, &seconds)))
        return false;
    *time = micros_from_seconds(seconds);
    return true;
}

bool parse_bytes(const char *text, int64_t *bytes)
{
    double number;
    if (!take_number(&text, &number))
        return false;
    text += *text == ' ';
    int decimal = GREATER(text_choice("B|KB|MB|GB|TB", text), text_choice("|K|M|G|T", text));
    int binary = text_choice("B|KiB|MiB|GiB|TiB", text);
    if (decimal < 0 && binary < 0)
        return false;
    *bytes = llround(fmin(number * (decimal >= 0 ? pow(1000, decimal) : pow(1024, binary)), 1e18));
    return true;
}

bool parse_size(const char *text, struct size *size)
{
    char *end;
    if (!isdigit((unsigned char)text[0]))
        return false;
    long cols = strtol(text, &end, 10);
    if (tolower((unsigned char)end[0]) != 'x' || !isdigit((unsigned char)end[1]))
        return false;
    long rows = strtol(end + 1, &end, 10);
    *size = (struct size){(int)LESSER(cols, INT32_MAX), (int)LESSER(rows, INT32_MAX)};
    return *end == '\0';
}

bool parse_integer(const char *text, int64_t low, int64_t high, int64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return end != text && !*end && errno == 0 && *value >= low && *value <= high;
}

bool size_is_allowed(struct size size)
{
    return size.cols >= 1 && size.rows >= 1 && size.cols <= MAX_SCREEN_SIDE &&
           size.rows <= MAX_SCREEN_SIDE;
}

static void add_fraction(struct label *label, micros time, int least_digits)
{
    int fraction = (int)(time % SECOND);
    int digits = 6;
    for (; digits > least_digits && fraction % 10 == 0; digits--)
        fraction /= 10;
    size_t used = strlen(label->text);
    if (digits > 0)
        snprintf(label->text + used, sizeof label->text - used, ".%0*d", digits, fraction);
}

struct label format_seconds(micros time)
{
    struct label label;
    snprintf(label.text, sizeof label.text, "%" PRId64, time / SECOND);
    add_fraction(&label, time, 0);
    return label;
}

struct label format_time(micros time)
{
    struct label label;
    int whole = (int)(LESSER(time, LONGEST_TIME) / SECOND);
    if (whole >= 3600)
        snprintf(label.text, sizeof label.text, "%d:%02d:%02d", whole / 3600, whole / 60 % 60,
                 whole % 60);
    else if (whole >= 60)
        snprintf(label.text, sizeof label.text, "%d:%02d", whole / 60, whole % 60);
    else
        snprintf(label.text, sizeof label.text, "%d", whole);
    add_fraction(&label, time, 3);
    return label;
}

struct label format_bytes(int64_t bytes)
{
    static const char *const units[] = {"B", "KB", "MB", "GB", "TB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 999.5 && unit + 1 < COUNT_OF(units); unit++)
        amount /= 1000;
    struct label label;
    snprintf(label.text, sizeof label.text, "%.3g %s", amount, units[unit]);
    return label;
}

struct label format_date(micros date)
{
    struct label label;
    time_t seconds = date / SECOND;
    struct tm utc;
    gmtime_r(&seconds, &utc);
    size_t used = strftime(label.text, sizeof label.text, "%Y-%m-%dT%H:%M:%S", &utc);
    snprintf(label.text + used, sizeof label.text - used, ".%03dZ",
             (int)(date % SECOND / MILLISECOND));
    return label;
}

static micros read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * SECOND + now.tv_nsec / 1000;
}

micros monotonic_now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

micros date_now(void)
{
    return read_clock(CLOCK_REALTIME);
}
