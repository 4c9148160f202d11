#include "replay/query/hits.h"

#include <ctype.h>
#include <stdlib.h>

#include "formats/base/text.h"

enum {
    WINDOW = 4096,
    WINDOW_BYTES = 4000000,
    BUCKETS = 2 * WINDOW,
    /* A counter's first values are reported; after them, only its latest. */
    MAX_VARIANTS = 12,
    REUSED_CAPACITY = 256,
};

/* Text that stays longer than this is a line of its own, and not a spinner's frame or a typo. */
#define LONGEST_FRAME (2 * SECOND)
#define MAX_TYPO_TIME SECOND

/* An erased line that shows on another row within this time has only moved. */
#define LONGEST_REPAINT (500 * MILLISECOND)

/* Hits are numbered from 1, and hit N is in slot N % WINDOW while N > printed. */
struct hits {
    struct hit window[WINDOW];
    uint64_t tables[HIT_KEYS][BUCKETS]; /* chains, with the latest to join at their head */
    uint64_t newest_by_text[BUCKETS];
    size_t erased, owed; /* how many hits are in the second table; how many are owed context */
    uint64_t count, printed, given;
    size_t bytes;
    struct buf skeletons[2];
    hit_reader *read;
    void *user;
};

struct hits *hits_new(hit_reader *read, void *user)
{
    struct hits *hits = mem_alloc(1, sizeof *hits);
    hits->read = read;
    hits->user = user;
    return hits;
}

static struct hit *waiting(struct hits *hits, uint64_t number)
{
    return number > hits->printed ? &hits->window[number % WINDOW] : NULL;
}

static uint64_t number_of(const struct hits *hits, const struct hit *hit)
{
    return hits->count - (hits->count - (uint64_t)(hit - hits->window)) % WINDOW;
}

/* A key of 0 takes the hit out of that table. */
static void set_key(struct hits *hits, struct hit *hit, enum hit_key table, uint64_t key)
{
    uint64_t number = number_of(hits, hit);
    if (hit->keys[table]) {
        uint64_t *link = &hits->tables[table][hit->keys[table] % BUCKETS];
        while (*link != number)
            link = &hits->window[*link % WINDOW].next[table];
        *link = hit->next[table];
    }
    if (table == BY_ERASED_TEXT)
        hits->erased += (key != 0) - (hit->keys[table] != 0);
    hit->keys[table] = key;
    if (key) {
        hit->next[table] = hits->tables[table][key % BUCKETS];
        hits->tables[table][key % BUCKETS] = number;
    }
}

static struct hit *find_by_key(struct hits *hits, enum hit_key table, uint64_t key)
{
    struct hit *hit = waiting(hits, hits->tables[table][key % BUCKETS]);
    while (hit && hit->keys[table] != key)
        hit = waiting(hits, hit->next[table]);
    return hit;
}

/* Only the latest hit on a row can be found by that row. */
static void set_place(struct hits *hits, struct hit *hit, uint64_t row_id)
{
    struct hit *before = find_by_key(hits, BY_ROW_ID, row_id);
    if (before)
        set_key(hits, before, BY_ROW_ID, 0);
    set_key(hits, hit, BY_ROW_ID, row_id);
    hit->row_id = row_id;
}

static size_t hit_bytes(const struct hit *hit)
{
    return hit->text.length + hit->before.length + hit->after.length;
}

static void give(struct hits *hits, struct hit *hit)
{
    if (hit->is_void || hit->was_given)
        return;
    hits->read(hits->user, hit);
    hit->was_given = true;
    hits->given++;
}

static void print_oldest(struct hits *hits)
{
    struct hit *hit = &hits->window[++hits->printed % WINDOW];
    give(hits, hit);
    set_key(hits, hit, BY_ROW_ID, 0);
    set_key(hits, hit, BY_ERASED_TEXT, 0);
    hits->owed -= hit->lines_owed != 0;
    hits->bytes -= MIN(hits->bytes, hit_bytes(hit));
    buf_free(&hit->before);
    buf_free(&hit->after);
    if (hit->text.capacity > REUSED_CAPACITY)
        buf_free(&hit->text);
}

void hits_give_early(struct hits *hits, uint64_t unfinished_row_id, bool needs_context)
{
    for (uint64_t number = hits->printed + 1; number <= hits->count; number++) {
        struct hit *hit = waiting(hits, number);
        if (needs_context && !hit->was_given && (!hit->context_is_final || hit->lines_owed))
            return;
        if (hit->row_id != unfinished_row_id)
            give(hits, hit);
    }
}

uint64_t hits_finish(struct hits *hits)
{
    while (hits->printed < hits->count)
        print_oldest(hits);
    uint64_t given = hits->given;
    hits->given = hits->bytes = 0;
    return given;
}

void hits_free(struct hits *hits)
{
    if (!hits)
        return;
    for (size_t i = 0; i <= MIN(hits->count, WINDOW - 1); i++)
        buf_free(&hits->window[i].text);
    buf_free(&hits->skeletons[0]);
    buf_free(&hits->skeletons[1]);
    free(hits);
}

static bool same_bytes(const struct buf *a, const struct buf *b)
{
    return a->length == b->length && (a->length == 0 || memcmp(a->data, b->data, a->length) == 0);
}

/* The characters of spinners and bars. Ticks, crosses and warning signs are content. */
static bool is_animation(uint32_t code)
{
    static const uint32_t ranges[][2] = {{u'·', u'·'}, {u'•', u'…'},       {u'←', u'↙'},
                                         {u'∙', u'∙'}, {u'─', u'◿'},       {u'✢', u'❋'},
                                         {u'⠀', u'⣿'}, {0x1f311, 0x1f318}, {0x1f550, 0x1f567}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (code >= ranges[i][0] && code <= ranges[i][1])
            return true;
    return code < 0x80 && strchr(" |/-\\*.:#=>_+", (int)code);
}

/* A digit, or a sign or point before one. */
static bool is_in_number(const struct buf *text, size_t at)
{
    at += is_among(text->data[at], "+-.:/") && at + 1 < text->length;
    return isdigit((unsigned char)text->data[at]);
}

/* A line without the spinners, bars and spaces that move around in it. */
static void write_without_animation(const struct buf *text, bool with_digits, struct buf *skeleton)
{
    skeleton->length = 0;
    for (size_t at = 0; at < text->length;) {
        uint32_t code;
        bool in_number = is_in_number(text, at);
        at += text_decode(text->data + at, text->length - at, &code);
        if (in_number ? with_digits : !is_animation(code))
            text_add_code(skeleton, code);
    }
}

static bool look_alike(struct hits *hits, const struct buf *a, const struct buf *b,
                       bool with_digits)
{
    write_without_animation(a, with_digits, &hits->skeletons[0]);
    write_without_animation(b, with_digits, &hits->skeletons[1]);
    return same_bytes(&hits->skeletons[0], &hits->skeletons[1]);
}

static bool starts_with(const struct buf *text, const struct buf *start)
{
    return start->length <= text->length &&
           (start->length == 0 || memcmp(text->data, start->data, start->length) == 0);
}

/* Of the text without its spinner, which may have turned by the time that it is painted again. */
static uint64_t key_of_text(struct hits *hits, const struct buf *text)
{
    struct buf *rest = &hits->skeletons[0];
    rest->length = 0;
    for (size_t at = 0, length; at < text->length; at += length) {
        uint32_t code;
        length = text_decode(text->data + at, text->length - at, &code);
        if (code < 0x80 || !is_animation(code))
            buf_add(rest, text->data + at, length);
    }
    return mem_hash(buf_string(rest), rest->length) | 1ULL << 63;
}

/* The hit that this line is a repaint of, if that was erased just now. */
static struct hit *find_erased(struct hits *hits, const struct buf *text,
                               struct occurrence occurrence)
{
    struct hit *hit =
        hits->erased ? find_by_key(hits, BY_ERASED_TEXT, key_of_text(hits, text)) : NULL;
    if (!hit)
        return NULL;
    micros longest = hit->row_id == occurrence.row_id ? LONGEST_FRAME : LONGEST_REPAINT;
    bool is_same_line = hit->row_id != occurrence.row_id || same_bytes(&hit->text, text);
    return is_same_line && occurrence.time - hit->erased_at < longest ? hit : NULL;
}

static void set_text(struct hits *hits, struct hit *hit, const struct buf *text, uint64_t hash)
{
    hits->newest_by_text[hash % BUCKETS] = number_of(hits, hit);
    hit->hash = hash;
    hits->bytes += text->length - hit->text.length;
    hit->text.length = 0;
    buf_add(&hit->text, text->data, text->length);
    buf_string(&hit->text);
}

static struct hit *add_hit(struct hits *hits, uint64_t row_id, int variants)
{
    if (hits->count > hits->printed) {
        const struct hit *newest = &hits->window[hits->count % WINDOW];
        hits->bytes += hit_bytes(newest) - newest->text.length;
    }
    while (hits->count - hits->printed >= WINDOW ||
           (hits->bytes > WINDOW_BYTES && hits->printed < hits->count &&
            !waiting(hits, hits->printed + 1)->lines_owed))
        print_oldest(hits);
    struct hit *hit = &hits->window[++hits->count % WINDOW];
    *hit = (struct hit){.text = hit->text, .variants = variants};
    hit->text.length = 0;
    set_place(hits, hit, row_id);
    return hit;
}

static bool is_one_character_longer(const struct buf *text, const struct buf *start)
{
    size_t at = start->length + strspn(text->data + start->length, " ");
    uint32_t code;
    return at + text_decode(text->data + at, text->length - at, &code) == text->length;
}

/* Typing goes on where it stopped; 1 that stands and then becomes 10 is another value. */
static bool grows(const struct hit *hit, const struct buf *text, bool stood_long)
{
    size_t end = hit->text.length;
    return starts_with(text, &hit->text) &&
           !(stood_long && isdigit((unsigned char)text->data[end - 1]) &&
             isdigit((unsigned char)text->data[end]));
}

/* For a line that is no repaint. `hit` is the latest at its place, or NULL. */
static struct hit *replace(struct hits *hits, struct hit *hit, const struct buf *text,
                           uint64_t hash, struct occurrence occurrence, bool *is_new)
{
    bool stood_long = hit && occurrence.time - hit->shown_since >= LONGEST_FRAME;
    bool grew = hit && grows(hit, text, stood_long);
    if (hit && !grew && (!stood_long || hash == hit->shown_hash) &&
        look_alike(hits, text, &hit->text, true))
        return hit;
    bool shrank = hit && starts_with(&hit->text, text);
    bool lost_a_key = shrank && is_one_character_longer(&hit->text, text);
    bool counts = hit && !grew && look_alike(hits, text, &hit->text, false);
    if (!grew && !(counts && hit->variants >= MAX_VARIANTS))
        hit = add_hit(hits, occurrence.row_id, counts ? hit->variants + 1 : 0);
    set_text(hits, hit, text, hash);
    hit->is_remnant = shrank;
    hit->lost_a_key = lost_a_key;
    *is_new = true;
    return hit;
}

/* NULL for a line whose hit has left the window. */
static struct hit *find_hit(struct hits *hits, const struct buf *text, struct occurrence occurrence,
                            bool *is_new)
{
    struct hit *hit = find_by_key(hits, BY_ROW_ID, occurrence.row_id);
    if (!hit && !occurrence.has_changed)
        return NULL;
    bool is_same = hit && same_bytes(&hit->text, text);
    uint64_t hash = is_same ? hit->hash : mem_hash(text->data, text->length);
    if (is_same && hit->keys[BY_ERASED_TEXT] &&
        occurrence.written - hit->erased_at >= LONGEST_FRAME) {
        hit = NULL;
        is_same = false;
    }
    struct hit *twin = is_same                  ? hit
                       : occurrence.has_changed ? find_erased(hits, text, occurrence)
                                                : NULL;
    if (twin && !is_same) {
        /* The earlier hit on this row was only the first part of this repaint. */
        if (hit && hit->is_remnant && starts_with(text, &hit->text))
            hit->is_void |= occurrence.time - hit->first < MAX_TYPO_TIME;
        /* A line that moves belongs to a repainted log, and is no state of a counter. */
        if (twin->row_id != occurrence.row_id)
            twin->variants = 0;
        set_place(hits, twin, occurrence.row_id);
    }
    *is_new = twin && twin->is_void;
    struct hit *found = twin ? twin : replace(hits, hit, text, hash, occurrence, is_new);
    if (found->shown_hash != hash)
        found->shown_since = occurrence.time;
    found->shown_hash = hash;
    return found;
}

/* A repaint that moves a line up can show the new copy before it erases the old one. */
static void note_erased(struct hits *hits, struct hit *hit, const struct buf *text, micros time)
{
    struct hit *copy = waiting(hits, hits->newest_by_text[hit->hash % BUCKETS]);
    if (copy && copy->keys[BY_ROW_ID] && copy->row_id < hit->row_id &&
        !copy->keys[BY_ERASED_TEXT] && !copy->was_given && copy->first > hit->first &&
        time - copy->first < LONGEST_REPAINT && same_bytes(&copy->text, &hit->text)) {
        copy->is_void = true;
        set_place(hits, hit, copy->row_id);
        return;
    }
    hit->erased_at = time;
    set_key(hits, hit, BY_ERASED_TEXT, key_of_text(hits, text));
}

struct hit *hits_note(struct hits *hits, const struct buf *text, struct occurrence occurrence)
{
    bool is_new;
    struct hit *hit = find_hit(hits, text, occurrence, &is_new);
    if (!hit)
        return NULL;
    if (occurrence.end_reason == LINE_BEING_DESTROYED)
        note_erased(hits, hit, text, occurrence.time);
    else if (hit->keys[BY_ERASED_TEXT])
        set_key(hits, hit, BY_ERASED_TEXT, 0);
    if (is_new) {
        hit->first = occurrence.time;
        hit->log_line = occurrence.log_line;
        hit->bytes = occurrence.bytes;
        hit->context_is_final = hit->needs_bytes = hit->is_void = hit->was_given = false;
    }
    hit->last = occurrence.time;
    if (hit->first == occurrence.time && occurrence.end_reason != LINE_STANDING)
        hit->needs_bytes = occurrence.end_reason != LINE_SHOWN ||
                           (!is_new && hit->needs_bytes && !same_bytes(&hit->text, text));
    if (occurrence.end_reason == LINE_BEING_DESTROYED && hit->lost_a_key)
        hit->is_void = occurrence.time - hit->first < MAX_TYPO_TIME;
    /* The lines after a hit are most complete just before it leaves the screen. */
    bool wants_context = !hit->context_is_final;
    hit->context_is_final |= occurrence.end_reason != LINE_SHOWN;
    return wants_context ? hit : NULL;
}

bool hits_note_leaving(struct hits *hits, uint64_t row_id, micros time)
{
    struct hit *hit = find_by_key(hits, BY_ROW_ID, row_id);
    if (!hit || hit->shown_hash != hit->hash || hit->keys[BY_ERASED_TEXT] || hit->is_void ||
        hit->first == time)
        return false;
    hit->last = time;
    hit->context_is_final = true;
    return true;
}

struct hit *hits_wanting_context(struct hits *hits, uint64_t row_id)
{
    struct hit *hit = find_by_key(hits, BY_ROW_ID, row_id);
    return hit && !hit->context_is_final ? hit : NULL;
}

void hits_owe_context(struct hits *hits, struct hit *hit, int count)
{
    hits->owed += hit->lines_owed == 0;
    hit->lines_owed = -count;
    hit->after.length = 0;
}

bool hits_are_owed_context(const struct hits *hits)
{
    return hits->owed > 0;
}

void hits_add_context(struct hits *hits, const struct buf *line)
{
    for (uint64_t number = hits->count, left = hits->owed; left > 0; number--) {
        struct hit *hit = waiting(hits, number);
        left -= hit->lines_owed != 0;
        if (hit->lines_owed > 0) {
            buf_add(&hit->after, line->data, line->length);
            buf_add_char(&hit->after, '\n');
            hits->owed -= --hit->lines_owed == 0;
        }
        hit->lines_owed = abs(hit->lines_owed);
    }
}
