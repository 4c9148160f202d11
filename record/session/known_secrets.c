#include "record/session/known_secrets.h"

#include <ctype.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "formats/base/text.h"
#include "replay/redact/secret_kinds.h"

enum {
    LONGEST_START = 256, /* bytes in which a value may have begun and not yet be known */
    WRAPPED_LINE = 20,   /* after a line this long, a line feed may be a program's own wrapping */
    LONGEST_QUOTING = 6, /* bytes between two characters of a value, such as '"'"' */
    INLINE_IMAGE_OSC = 1337,
    ESC = 0x1b,
};

/* Stands for a line feed that may be a wrap. */
#define WRAP '\v'

#define QUOTING "'\"\\"

/* Output without its quoting and wrapping. */
struct plain_text {
    struct buf text;
    struct span *sources; /* for each byte, the output that it stands for */
    size_t capacity;
};

static void add_output_byte(struct output_bytes *output, uint64_t offset, char byte)
{
    if (output->count == output->capacity)
        output->items =
            mem_grow(output->items, &output->capacity, output->count + 1, sizeof *output->items);
    output->items[output->count++] = (struct output_byte){offset, byte};
}

static void add_plain(struct plain_text *plain, char byte, struct span source)
{
    size_t length = plain->text.length;
    if (is_among(byte, QUOTING) ||
        (byte == ' ' && length > 0 && plain->text.data[length - 1] == ' '))
        return;
    if (length == plain->capacity)
        plain->sources = mem_grow(plain->sources, &plain->capacity, length + 1, sizeof source);
    plain->sources[length] = source;
    buf_add_char(&plain->text, byte);
}

/* Takes a %XX, \xXX, \OOO or \uXXXX at that place. Returns its length, or 0 if there is none. */
static size_t add_escape(struct plain_text *plain, const struct output_bytes *output, size_t at)
{
    static const struct {
        const char *start, *digits;
        size_t count;
        int base;
    } forms[] = {{"%", "0123456789abcdefABCDEF", 2, 16},
                 {"\\x", "0123456789abcdefABCDEF", 2, 16},
                 {"\\u", "0123456789abcdefABCDEF", 4, 16},
                 {"\\", "01234567", 3, 8}};
    char next[8] = {0};
    for (size_t i = 0; i < sizeof next - 1 && at + i < output->count; i++)
        next[i] = output->items[at + i].byte;
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const char *digits = text_after(next, forms[i].start);
        if (!digits || strspn(digits, forms[i].digits) < forms[i].count)
            continue;
        size_t length = strlen(forms[i].start) + forms[i].count;
        next[length] = '\0';
        uint32_t code = strtoul(digits, NULL, forms[i].base);
        char bytes[UTF8_MAX] = {(char)code};
        size_t count = forms[i].count == 4 ? text_encode(code, bytes) : 1;
        for (size_t k = 0; k < count; k++)
            add_plain(plain, (char)(bytes[k] ? bytes[k] : ' '), (struct span){at, at + length});
        return length;
    }
    return 0;
}

/* At the right edge, readline prints a space and returns, and zsh prints a character twice. */
static void make_plain(struct plain_text *plain, const struct output_bytes *output)
{
    bool has_gone_back = false;
    struct buf *text = &plain->text;
    for (size_t at = 0, length; at < output->count; at += MAX(length, 1)) {
        char byte = output->items[at].byte;
        char last = (char)(text->length > 0 ? text->data[text->length - 1] : '\0');
        bool ends_line = at + 1 < output->count && is_among(output->items[at + 1].byte, "\n\v");
        bool goes_back = byte == '\r' || byte == '\b';
        length = byte == '%' || byte == '\\' ? add_escape(plain, output, at) : 0;
        if (byte == '\r' && last == ' ' && !ends_line) {
            text->length--;
            goes_back = false;
        } else if (has_gone_back && byte == last && length == 0) {
            plain->sources[text->length - 1].end = at + 1;
        } else if (!goes_back && byte != WRAP && length == 0) {
            add_plain(plain, (char)(byte == '\t' ? ' ' : byte), (struct span){at, at + 1});
        }
        has_gone_back = goes_back;
    }
    buf_string(text);
}

static void plain_text_free(struct plain_text *plain)
{
    buf_free(&plain->text);
    free(plain->sources);
}

static void output_from_text(struct output_bytes *output, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        add_output_byte(output, i, text[i]);
}

static void add_line(struct known_secrets *known, const char *line, size_t length)
{
    struct output_bytes output = {0};
    struct plain_text plain = {0};
    output_from_text(&output, line, length);
    make_plain(&plain, &output);
    text_trim_end(&plain.text, " ");
    const char *value = buf_string(&plain.text);
    value += *value == ' ';
    length = strlen(value);
    buf_add(&known->echo, value, length);
    if (length >= SHORTEST_KNOWN_SECRET) {
        const struct buf *values = &known->values;
        size_t at = 0;
        while (at < values->length && strcmp(values->data + at, value) != 0)
            at += strlen(values->data + at) + 1;
        if (at == values->length)
            buf_add(&known->values, value, length + 1);
        secrets_learn(&known->pieces, (struct finding){.length = length, .kind = KIND_OWN}, value);
        for (const char *byte = value; *byte; byte++)
            known->is_in_a_value[(unsigned char)*byte] = true;
    }
    plain_text_free(&plain);
    free(output.items);
}

void known_secrets_add(struct known_secrets *known, const char *value)
{
    known->echo.length = 0;
    for (size_t length; *value; value += length + (value[length] != '\0')) {
        length = strcspn(value, "\r\n");
        add_line(known, value, length);
    }
}

struct value_search {
    const struct output_bytes *output;
    struct plain_text plain;
    secret_byte_reader *hide;
    void *user;
};

/* Quotes and escapes inside a value are hidden too. A long gap is only the layout of the screen. */
static void hide_span(const struct value_search *search, struct span span)
{
    const struct span *sources = search->plain.sources;
    for (size_t i = span.start; i < span.end; i++) {
        bool joins = i > span.start && sources[i].start <= sources[i - 1].end + LONGEST_QUOTING;
        for (size_t at = joins ? sources[i - 1].end : sources[i].start; at < sources[i].end; at++)
            if ((unsigned char)search->output->items[at].byte >= ' ')
                search->hide(search->user, search->output->items[at].offset);
    }
}

static void hide_values(const struct known_secrets *known, const struct value_search *search)
{
    const struct buf *text = &search->plain.text;
    for (size_t at = 0, length; at < known->values.length; at += length + 1) {
        const char *value = known->values.data + at;
        length = strlen(value);
        for (const char *found = text->data; (found = strstr(found, value)); found += length)
            hide_span(search, (struct span){found - text->data, found - text->data + length});
    }
    for (struct span piece = {0}; secrets_next_piece(&known->pieces, text, &piece);)
        hide_span(search, piece);
}

/* An echo comes key by key, so new text that could be part of the value is hidden at once. */
static void hide_echo(struct known_secrets *known, const struct value_search *search,
                      size_t first_new)
{
    const struct output_bytes *output = search->output;
    const struct plain_text *plain = &search->plain;
    size_t line_end = first_new;
    while (line_end < output->count && !is_among(output->items[line_end].byte, "\n\v"))
        line_end++;
    struct span span = {0};
    while (span.start < plain->text.length && plain->sources[span.start].end <= first_new)
        span.start++;
    for (span.end = span.start;
         span.end < plain->text.length && plain->sources[span.end].start < line_end;)
        span.end++;
    if (memmem(known->echo.data, known->echo.length, plain->text.data + span.start,
               span.end - span.start))
        hide_span(search, span);
    if (line_end < output->count)
        known->echo.length = 0;
}

static void keep_possible_start(const struct known_secrets *known, struct output_bytes *output)
{
    size_t first = output->count;
    for (; first > 0 && output->count - first < LONGEST_START && known->values.length > 0;
         first--) {
        char byte = output->items[first - 1].byte;
        if (!known->is_in_a_value[(unsigned char)byte] && !isxdigit((unsigned char)byte) &&
            !is_among(byte, QUOTING "%xu \t\r\b\v"))
            break;
    }
    while (first < output->count && is_among(output->items[first].byte, " \t\r\b\v"))
        first++;
    output->count -= first;
    if (output->count > 0)
        memmove(output->items, output->items + first, output->count * sizeof *output->items);
}

static void take_text(struct known_secrets *known, char byte)
{
    if (byte == '\n') {
        add_output_byte(&known->text, known->offset,
                        known->line_length < WRAPPED_LINE ? '\n' : WRAP);
        known->line_length = 0;
    } else if ((unsigned char)byte >= ' ' || is_among(byte, "\r\b\t")) {
        add_output_byte(&known->text, known->offset, byte);
        known->line_length += known->line_length < WRAPPED_LINE && byte != '\r';
    }
}

static enum scan_state after_escape(char byte)
{
    if (byte == '[' || byte == ']')
        return byte == '[' ? SCAN_CSI : SCAN_OSC_NUMBER;
    if (is_among(byte, "PX^_"))
        return SCAN_OTHER_STRING;
    return byte >= ' ' && byte < '0' ? SCAN_ESCAPE : SCAN_TEXT;
}

/* Images are left alone, as they are long enough to hold a short value by chance. */
static enum scan_state take_byte(struct known_secrets *known, char byte)
{
    bool is_in_string = known->state >= SCAN_OSC_NUMBER;
    bool ends = byte == ESC || is_among(byte, "\030\032") || (is_in_string && byte == '\a');
    if (ends && known->state == SCAN_OSC)
        add_output_byte(&known->osc, known->offset, '\n');
    if (ends)
        return byte == ESC ? SCAN_ESCAPE : SCAN_TEXT;
    switch (known->state) {
    case SCAN_ESCAPE:
        known->osc_number = 0;
        return after_escape(byte);
    case SCAN_CSI:
        return byte >= ' ' && byte < '@' ? SCAN_CSI : SCAN_TEXT;
    case SCAN_OSC_NUMBER:
        if (!isdigit((unsigned char)byte))
            return known->osc_number == INLINE_IMAGE_OSC ? SCAN_OTHER_STRING : SCAN_OSC;
        known->osc_number = MIN(10 * known->osc_number + byte - '0', INT16_MAX);
        break;
    case SCAN_OSC:
        add_output_byte(&known->osc, known->offset, (char)(byte ? byte : ' '));
        break;
    case SCAN_OTHER_STRING:
        /* No image has a line of its own; a string that was never ended must not hide the rest. */
        return byte == '\n' ? SCAN_TEXT : SCAN_OTHER_STRING;
    case SCAN_TEXT:
        take_text(known, byte);
    }
    return known->state;
}

void known_secrets_scan(struct known_secrets *known, const char *bytes, size_t length,
                        secret_byte_reader *hide, void *user)
{
    size_t first_new = known->text.count;
    for (size_t i = 0; i < length; i++, known->offset++)
        known->state = take_byte(known, bytes[i]);
    struct output_bytes *const both[] = {&known->text, &known->osc};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        struct value_search search = {both[i], .hide = hide, .user = user};
        make_plain(&search.plain, both[i]);
        hide_values(known, &search);
        if (both[i] == &known->text && known->echo.length > 0)
            hide_echo(known, &search, first_new);
        plain_text_free(&search.plain);
        keep_possible_start(known, both[i]);
    }
}

uint64_t known_secrets_oldest(const struct known_secrets *known)
{
    uint64_t oldest = known->text.count > 0 ? known->text.items->offset : known->offset;
    return known->osc.count > 0 ? MIN(oldest, known->osc.items->offset) : oldest;
}

void known_secrets_break_output(struct known_secrets *known)
{
    known->state = SCAN_TEXT;
    known->text.count = known->osc.count = 0;
}

void text_add_masked(struct buf *out, const char *bytes, size_t length, const bool *hidden)
{
    for (size_t at = 0, used; at < length; at += used) {
        uint32_t code;
        used = text_decode(bytes + at, length - at, &code);
        if (memchr(hidden + at, true, used))
            buf_add_repeated(out, '*', utf8proc_charwidth((int32_t)code));
        else
            buf_add(out, bytes + at, used);
    }
}

static void set_flag(void *flags, uint64_t offset)
{
    ((bool *)flags)[offset] = true;
}

char *known_secrets_mask_text(const struct known_secrets *known, const char *text)
{
    size_t length = strlen(text);
    struct output_bytes output = {0};
    struct value_search search = {&output, .hide = set_flag,
                                  .user = mem_alloc(length + 1, sizeof(bool))};
    struct buf masked = {0};
    output_from_text(&output, text, length);
    make_plain(&search.plain, &output);
    hide_values(known, &search);
    text_add_masked(&masked, text, length, search.user);
    plain_text_free(&search.plain);
    free(search.user);
    free(output.items);
    return buf_string(&masked);
}

void known_secrets_mask_entry(const struct known_secrets *known, cJSON *entry)
{
    struct buf containers = {0};
    if (known->values.length > 0)
        buf_add(&containers, &entry, sizeof(cJSON *));
    for (size_t i = 0; i < containers.length / sizeof(cJSON *); i++) {
        cJSON *item;
        cJSON_ArrayForEach (item, ((cJSON **)containers.data)[i]) {
            if (item->child)
                buf_add(&containers, &item, sizeof(cJSON *));
            if (!cJSON_IsString(item) ||
                (i == 0 && text_choice("ts|type|source", item->string) >= 0))
                continue;
            char *masked = known_secrets_mask_text(known, item->valuestring);
            cJSON_SetValuestring(item, masked);
            free(masked);
        }
    }
    buf_free(&containers);
}

void known_secrets_free(struct known_secrets *known)
{
    buf_free(&known->values);
    buf_free(&known->echo);
    secrets_free(&known->pieces);
    free(known->text.items);
    free(known->osc.items);
    *known = (struct known_secrets){0};
}
