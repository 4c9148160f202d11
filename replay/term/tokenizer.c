#include "replay/term/tokenizer.h"

enum { BEL = 0x07, CAN = 0x18, SUB = 0x1a };

static void begin_escape(struct tokenizer *t)
{
    t->state = IN_ESCAPE;
    t->ignored = false;
    t->sequence.leader = t->sequence.intermediate = t->sequence.final = 0;
    t->sequence.count = 0;
    t->sequence.after_colon = 0;
}

/* Controls act even in the middle of a sequence. */
static void take_control(struct tokenizer *t, unsigned char byte)
{
    if (byte == ESC) {
        begin_escape(t);
    } else if (byte == CAN || byte == SUB) {
        t->state = IN_GROUND;
    } else if (byte != DEL) {
        t->kind = TOKEN_CONTROL;
        t->code = byte;
    }
}

static size_t decode(struct tokenizer *t, const char *bytes, size_t length)
{
    size_t used = text_decode(bytes, length, &t->code);
    t->kind = t->code >= 0xa0 ? TOKEN_CODE : TOKEN_NONE;
    t->length = 1;
    return used;
}

/* Borders and bars repeat one character of three bytes. */
static size_t decode_repeated(struct tokenizer *t, const char *bytes, size_t length)
{
    size_t used = decode(t, bytes, length);
    for (; used == 3 * t->length && used + 3 <= length && memcmp(bytes + used, bytes, 3) == 0;
         used += 3)
        t->length++;
    return used;
}

/* Near the end of the input, where a character may be split. */
static size_t take_character(struct tokenizer *t, const char *bytes, size_t length)
{
    size_t held = t->partial_length;
    size_t total = held + MIN(length, UTF8_MAX - held);
    memcpy(t->partial + held, bytes, total - held);
    t->state = IN_CHARACTER;
    t->partial_length = total;
    if (text_unfinished(t->partial, total) == total)
        return total - held;
    size_t used = decode(t, t->partial, total);
    t->partial_length = used < held ? held - used : 0;
    memmove(t->partial, t->partial + held - t->partial_length, t->partial_length);
    if (t->partial_length == 0)
        t->state = IN_GROUND;
    return used > held ? used - held : 0;
}

static size_t take_ground(struct tokenizer *t, const char *bytes, size_t length)
{
    unsigned char byte = bytes[0];
    if (byte > DEL)
        return length < UTF8_MAX ? take_character(t, bytes, length)
                                 : decode_repeated(t, bytes, length);
    take_control(t, byte);
    return 1;
}

static void take_intermediate(struct tokenizer *t, char byte)
{
    t->ignored |= t->sequence.intermediate != 0;
    t->sequence.intermediate = byte;
}

static void finish_sequence(struct tokenizer *t, char byte, enum token_kind kind)
{
    t->sequence.final = byte;
    t->kind = t->ignored ? TOKEN_NONE : kind;
    t->state = IN_GROUND;
}

static void take_escape(struct tokenizer *t, char byte)
{
    bool bare = !t->sequence.intermediate;
    if (bare && byte == '[') {
        t->state = IN_CSI;
    } else if (byte < '0') {
        take_intermediate(t, byte);
    } else if (bare && strchr("]PX^_k", byte)) {
        t->state = IN_STRING;
        t->introducer = byte;
        t->string_length = t->string_lines = 0;
        t->string_goes_on = false;
    } else {
        finish_sequence(t, byte, TOKEN_ESCAPE);
    }
}

static void take_parameter(struct tokenizer *t, char byte)
{
    struct sequence *s = &t->sequence;
    t->ignored |= s->intermediate != 0;
    if (s->count == 0)
        s->params[s->count++] = PARAM_MISSING;
    if (byte <= '9') {
        int *param = &s->params[s->count - 1];
        int value = MAX(*param, 0) * 10 + byte - '0';
        *param = MIN(value, MAX_PARAM);
    } else if (s->count < MAX_PARAMS) {
        s->after_colon |= (uint64_t)(byte == ':') << s->count;
        s->params[s->count++] = PARAM_MISSING;
    } else {
        t->ignored = true;
    }
}

static void take_csi(struct tokenizer *t, char byte)
{
    if (byte >= '@') {
        finish_sequence(t, byte, TOKEN_CSI);
    } else if (byte < '0') {
        take_intermediate(t, byte);
    } else if (byte <= ';') {
        take_parameter(t, byte);
    } else {
        t->ignored |= t->sequence.leader || t->sequence.count;
        t->sequence.leader = byte;
    }
}

static size_t take_sequence(struct tokenizer *t, const char *bytes, size_t length)
{
    size_t used = 0;
    do {
        unsigned char byte = bytes[used++];
        if (byte > DEL) {
            t->state = IN_GROUND;
            return used - 1;
        }
        if (!is_printable(byte))
            take_control(t, byte);
        else if (t->state == IN_CSI)
            take_csi(t, (char)byte);
        else
            take_escape(t, (char)byte);
    } while (used < length && t->kind == TOKEN_NONE &&
             (t->state == IN_CSI || t->state == IN_ESCAPE));
    return used;
}

static bool is_tmux_passthrough(const struct tokenizer *t)
{
    if (t->string_goes_on)
        return t->is_passthrough;
    return t->introducer == 'P' && t->string_length >= 5 && memcmp(t->string, "tmux;", 5) == 0;
}

/* Images, the clipboard and a command's text may; anything else with a newline was never ended. */
static bool may_span_lines(struct tokenizer *t)
{
    if (t->string_goes_on)
        return t->may_span_lines;
    t->string[t->string_length] = '\0';
    if (t->introducer == ']')
        return text_starts_with(t->string, "1337;") || text_starts_with(t->string, "52;") ||
               text_starts_with(t->string, "133;C;");
    return t->introducer == 'P' || (t->introducer == '_' && t->string[0] == 'G');
}

static void give_piece(struct tokenizer *t, bool last)
{
    t->is_passthrough = is_tmux_passthrough(t);
    t->may_span_lines = (!last || t->string_lines > 0) && may_span_lines(t);
    t->string[t->string_length] = '\0';
    t->kind = TOKEN_STRING;
    t->piece = (struct string_piece){t->introducer, t->string, t->string_length, !t->string_goes_on,
                                     .last = last};
    t->string_goes_on = true;
    t->string_length = 0;
    if (last)
        t->state = IN_GROUND;
}

static void end_string(struct tokenizer *t, bool is_terminated)
{
    give_piece(t, true);
    if (!is_terminated || !t->may_span_lines)
        t->hidden_lines += t->string_lines;
    t->string_lines = 0;
}

uint64_t tokenizer_hidden_lines(const struct tokenizer *tokenizer)
{
    return tokenizer->hidden_lines + tokenizer->string_lines;
}

static size_t take_string(struct tokenizer *t, const char *bytes, size_t length)
{
    size_t used = 0;
    bool bell_ends = t->introducer == ']' || t->introducer == 'k' || t->reads_log;
    while (used < length && t->state == IN_STRING) {
        unsigned char byte = bytes[used];
        bool cancels = byte == CAN || byte == SUB;
        if (byte == ESC) {
            t->state = IN_STRING_ESCAPE;
        } else if (cancels || (byte == BEL && bell_ends)) {
            end_string(t, !cancels);
            t->piece.cancelled = cancels;
        } else if (byte == '\n' && t->reads_log && !may_span_lines(t)) {
            end_string(t, false);
            t->piece.cancelled = true;
            break;
        } else if (t->string_length == MAX_STRING) {
            give_piece(t, false);
            break;
        } else if (byte >= ' ') {
            t->string[t->string_length++] = (char)byte;
        } else {
            t->string_lines += byte == '\n';
        }
        used++;
    }
    return used;
}

static size_t take_string_escape(struct tokenizer *t, char byte)
{
    /* Passthrough doubles every ESC of its payload. */
    if (byte != '\\' && is_tmux_passthrough(t)) {
        t->state = IN_STRING;
        return 1;
    }
    end_string(t, byte == '\\');
    if (byte == '\\')
        return 1;
    begin_escape(t);
    return 0;
}

size_t tokenizer_next_rare(struct tokenizer *tokenizer, const char *bytes, size_t length)
{
    tokenizer->kind = TOKEN_NONE;
    switch (tokenizer->state) {
    case IN_GROUND:
        return bytes[0] == ESC ? take_sequence(tokenizer, bytes, length)
                               : take_ground(tokenizer, bytes, length);
    case IN_CHARACTER:
        return take_character(tokenizer, bytes, length);
    case IN_STRING:
        return take_string(tokenizer, bytes, length);
    case IN_STRING_ESCAPE:
        return take_string_escape(tokenizer, bytes[0]);
    default:
        return take_sequence(tokenizer, bytes, length);
    }
}

static void write_param(struct buf *out, int param)
{
    for (int place = 1000; param != PARAM_MISSING && place > 0; place /= 10)
        if (param >= place || place == 1)
            buf_add_char(out, (char)('0' + param / place % 10));
}

void sequence_write(const struct sequence *sequence, enum token_kind kind, struct buf *out)
{
    buf_add_string(out, kind == TOKEN_CSI ? "\033[" : "\033");
    buf_add(out, &sequence->leader, sequence->leader != 0);
    for (int i = 0; i < sequence->count; i++) {
        if (i > 0)
            buf_add_char(out, sequence->after_colon >> i & 1 ? ':' : ';');
        write_param(out, sequence->params[i]);
    }
    buf_add(out, &sequence->intermediate, sequence->intermediate != 0);
    buf_add(out, &sequence->final, sequence->final != 0);
}

void tokenizer_write_unfinished(const struct tokenizer *tokenizer, struct buf *out)
{
    enum tokenizer_state state = tokenizer->state;
    if (state == IN_CHARACTER)
        buf_add(out, tokenizer->partial, tokenizer->partial_length);
    if (state == IN_ESCAPE || state == IN_CSI)
        sequence_write(&tokenizer->sequence, state == IN_CSI ? TOKEN_CSI : TOKEN_ESCAPE, out);
    if (state == IN_STRING || state == IN_STRING_ESCAPE) {
        buf_add(out, (char[]){ESC, tokenizer->introducer}, 2);
        /* The rest of a long string must not pass for a string of its own. */
        if (tokenizer->string_goes_on)
            buf_add_string(out, tokenizer->is_passthrough ? "tmux;" : "?");
        else
            buf_add(out, tokenizer->string, tokenizer->string_length);
        if (state == IN_STRING_ESCAPE)
            buf_add_char(out, '\033');
    }
}
