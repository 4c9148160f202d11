#include "replay/position_syntax.h"

#include <ctype.h>
#include <stdlib.h>

#include "formats/base/text.h"
#include "replay/analysis/commands.h"

/* Takes "+TIME:" or "-TIME:". The time has colons of its own only before a POS that is a word. */
static bool take_offset(const char **text, micros *offset)
{
    const char *start = *text + 1;
    size_t length = strcspn(start, ":");
    size_t clock = strspn(start, "0123456789.:");
    if (clock > length && start[clock - 1] == ':' && isalpha((unsigned char)start[clock]))
        length = clock - 1;
    char *number = mem_string_part(start, length);
    micros time = 0;
    bool ok = start[length] == ':' && parse_time(number, &time);
    free(number);
    *offset += **text == '-' ? -time : time;
    *offset = MAX(MIN(*offset, LONGEST_TIME), -LONGEST_TIME);
    *text = start + length + (ok ? strlen(":") : 0);
    return ok;
}

/* "10:00" or "10:00:05.250". */
static bool parse_time_of_day(const char *text, micros *time)
{
    const char *colon = strchr(text, ':');
    char *whole = format_string("%s%s", text, colon && !strchr(colon + 1, ':') ? ":00" : "");
    bool ok = colon && parse_time(whole, time) && *time < DAY;
    free(whole);
    return ok;
}

static bool parse_base(struct position *position, const char *text)
{
    static const char *const prefixes[] = {[POSITION_MARKER] = "marker:",
                                           [POSITION_MATCH] = "match:",
                                           [POSITION_LAST_MATCH] = "last-match:",
                                           [POSITION_BYTE] = "byte:",
                                           [POSITION_COMMAND] = "command:",
                                           [POSITION_COMMAND_START] = "command-start:",
                                           [POSITION_LINE] = "line:",
                                           [POSITION_CLOCK] = "clock:"};
    for (size_t kind = 0; kind < COUNT_OF(prefixes); kind++) {
        if (!prefixes[kind] || !text_starts_with(text, prefixes[kind]))
            continue;
        position->kind = (enum position_kind)kind;
        position->argument = text + strlen(prefixes[kind]);
        if (kind == POSITION_COMMAND || kind == POSITION_COMMAND_START)
            return command_choice_is_valid(position->argument);
        if (kind == POSITION_CLOCK)
            return parse_time_of_day(position->argument, &position->time);
        return (kind != POSITION_BYTE && kind != POSITION_LINE) ||
               parse_integer(position->argument, kind == POSITION_LINE, INT64_MAX,
                             &position->count);
    }
    const char *after_date = scan_date(text, &position->time);
    if (after_date) {
        position->kind = POSITION_DATE;
        return !*after_date;
    }
    if (text_ends_with(text, "%")) {
        char *end;
        position->kind = POSITION_SHARE;
        position->share = strtod(text, &end) / 100;
        return end != text && strcmp(end, "%") == 0 && position->share >= 0 && position->share <= 1;
    }
    if (strcmp(text, "end") == 0)
        position->kind = POSITION_END;
    if (strcmp(text, "alt") == 0)
        position->kind = POSITION_ALT;
    if (strcmp(text, "why") == 0)
        position->kind = POSITION_WHY;
    return position->kind != POSITION_TIME || strcmp(text, "start") == 0 ||
           parse_time(text, &position->time);
}

bool position_parse(struct position *position, const char *text, struct error *err)
{
    *position = (struct position){.kind = POSITION_TIME};
    const char *rest = text;
    bool ok = true;
    while (ok && (*rest == '+' || *rest == '-'))
        ok = take_offset(&rest, &position->offset);
    return (ok && parse_base(position, rest)) ||
           fail(err,
                "invalid position '%s': expected a time, start, end, 50%%, marker:LABEL, "
                "match:REGEX, last-match:REGEX, alt, why, byte:N, line:N, command:N, "
                "command-start:N, "
                "clock:HH:MM:SS, a date such as 2026-03-01T10:00:05Z, or -2s:POS",
                text);
}
