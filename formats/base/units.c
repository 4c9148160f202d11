#include "formats/base/units.h"

#include <ctype.h>
#include <errno.h>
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
    int decimal = MAX(text_choice("B|KB|MB|GB|TB", text), text_choice("|K|M|G|T", text));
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
    *size = (struct size){(int)MIN(cols, INT32_MAX), (int)MIN(rows, INT32_MAX)};
    return *end == '\0';
}

bool parse_integer(const char *text, int64_t low, int64_t high, int64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return end != text && !*end && errno == 0 && *value >= low && *value <= high;
}

const char *scan_count(const char *text, int64_t *count)
{
    enum { MAX_DIGITS = 18 };
    size_t digits = text ? strspn(text, "0123456789") : 0;
    if (digits == 0 || digits > MAX_DIGITS)
        return NULL;
    *count = 0;
    for (size_t i = 0; i < digits; i++)
        *count = *count * 10 + text[i] - '0';
    return text + digits;
}

const char *scan_pair(const char *text, const char *between, int64_t *first, int64_t *second)
{
    return scan_count(text_after(scan_count(text, first), between), second);
}

/* Takes exactly that many digits, and one of the characters after them if any are given. */
static const char *scan_field(const char *text, int digits, const char *after, int *value)
{
    int64_t count = 0;
    const char *end = scan_count(text, &count);
    if (!end || end - text != digits || (*after && !(*end && strchr(after, *end))))
        return NULL;
    *value = (int)count;
    return end + (*after != '\0');
}

static const char *scan_zone(const char *text, micros *ahead)
{
    int hours = 0;
    int minutes = 0;
    if (*text == 'Z')
        return text + 1;
    if (*text != '+' && *text != '-')
        return NULL;
    const char *end = scan_field(scan_field(text + 1, 2, ":", &hours), 2, "", &minutes);
    if (!end && (end = scan_field(text + 1, 4, "", &minutes))) {
        hours = minutes / 100;
        minutes %= 100;
    }
    *ahead = (micros)(hours * 60 + minutes) * 60 * (*text == '-' ? -SECOND : SECOND);
    return end;
}

const char *scan_date(const char *text, micros *date)
{
    struct tm parts = {0};
    text = scan_field(scan_field(text, 4, "-", &parts.tm_year), 2, "-", &parts.tm_mon);
    text = scan_field(scan_field(text, 2, "T ", &parts.tm_mday), 2, ":", &parts.tm_hour);
    text = scan_field(scan_field(text, 2, ":", &parts.tm_min), 2, "", &parts.tm_sec);
    if (!text || parts.tm_year <= 1970)
        return NULL;
    micros fraction = 0;
    if (*text == '.')
        for (micros place = SECOND / 10; *++text >= '0' && *text <= '9'; place /= 10)
            fraction += (*text - '0') * place;
    micros ahead = 0;
    parts.tm_year -= 1900;
    parts.tm_mon--;
    if ((text = scan_zone(text, &ahead)))
        *date = timegm(&parts) * SECOND + fraction - ahead;
    return text;
}

bool size_is_allowed(struct size size)
{
    return size.cols >= 1 && size.rows >= 1 && size.cols <= MAX_SCREEN_SIDE &&
           size.rows <= MAX_SCREEN_SIDE;
}

/* Times are printed for every line of a log, and snprintf would be most of that work. */
static char *put_number(char *at, int64_t number, int least_digits, char after)
{
    int digits = 1;
    uint64_t rest = number;
    for (uint64_t limit = 10; limit <= rest || digits < least_digits; limit *= 10)
        digits++;
    for (int i = digits - 1; i >= 0; i--, rest /= 10)
        at[i] = (char)('0' + rest % 10);
    at[digits] = after;
    return at + digits + 1;
}

struct label format_count(int64_t count)
{
    struct label label;
    put_number(label.text, count, 1, 0);
    return label;
}

struct label format_seconds(micros time)
{
    struct label label;
    char *end = put_number(put_number(label.text, time / SECOND, 1, '.'), time % SECOND, 6, 0) - 1;
    while (end[-1] == '0')
        end--;
    end[end[-1] == '.' ? -1 : 0] = '\0';
    return label;
}

struct label format_time(micros time)
{
    struct label label;
    char *at = label.text;
    int64_t whole = time / SECOND;
    if (whole >= 3600)
        at = put_number(at, whole / 3600, 1, ':');
    if (whole >= 60)
        at = put_number(at, whole / 60 % 60, whole >= 3600 ? 2 : 1, ':');
    at = put_number(at, whole % 60, whole >= 60 ? 2 : 1, '.');
    if (time % MILLISECOND == 0)
        put_number(at, time % SECOND / MILLISECOND, 3, 0);
    else
        put_number(at, time % SECOND, 6, 0);
    return label;
}

struct label format_minutes(micros time)
{
    struct label label;
    int seconds = (int)(time / SECOND % 60);
    int minutes = (int)(time / SECOND / 60 % 60);
    long long hours = time / SECOND / 3600;
    if (hours > 0)
        snprintf(label.text, sizeof label.text, "%lld:%02d:%02d", hours, minutes, seconds);
    else
        snprintf(label.text, sizeof label.text, "%d:%02d", minutes, seconds);
    return label;
}

struct label format_duration(micros time)
{
    struct label label;
    long long millis = (time + MILLISECOND / 2) / MILLISECOND;
    long long tenths = (time + SECOND / 20) / (SECOND / 10);
    long long seconds = (time + SECOND / 2) / SECOND;
    long long minutes = (time + 30 * SECOND) / (60 * SECOND);
    if (millis < 1000)
        snprintf(label.text, sizeof label.text, "%lldms", millis);
    else if (tenths < 100)
        snprintf(label.text, sizeof label.text, "%lld.%llds", tenths / 10, tenths % 10);
    else if (seconds < 60)
        snprintf(label.text, sizeof label.text, "%llds", seconds);
    else if (seconds < 3600)
        snprintf(label.text, sizeof label.text, "%lldm %llds", seconds / 60, seconds % 60);
    else
        snprintf(label.text, sizeof label.text, "%lldh %lldm", minutes / 60, minutes % 60);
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

size_t count_before(micros time, const void *items, size_t count, size_t size)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (*(const micros *)((const char *)items + middle * size) < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

micros monotonic_now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

micros date_now(void)
{
    return read_clock(CLOCK_REALTIME);
}
