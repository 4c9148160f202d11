#include "replay/query/hits.h"

#include <ctype.h>
#include <stdlib.h>

#include "formats/base/text.h"

enum {
    WINDOW = 4096,
    WINDOW_BYTES = 4000000,
    BUCKETS = 8 * WINDOW,
    PLACES = 4096,
    /* A counter's first values are reported; after them, only its latest. */
    MAX_VARIANTS = 12,
    REUSED_CAPACITY = 256,
};

/* What stands longer was meant to be read: it is no frame of a spinner, and no slip of a key. */
#define LONGEST_FRAME (2 * SECOND)
#define LONGEST_SLIP SECOND

/* Hits are numbered from 1, and hit N is in slot N % WINDOW while N > printed. */
struct hits {
    struct hit window[WINDOW];
    uint64_t by_text[BUCKETS];
    uint64_t by_place[PLACES];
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
    hits->bytes -= LESSER(hits->bytes, hit_bytes(hit));
    buf_free(&hit->before);
    buf_free(&hit->after);
    if (hit->text.capacity > REUSED_CAPACITY)
        buf_free(&hit->text);
}

void hits_give_early(struct hits *hits, uint64_t unfinished_place)
{
    for (uint64_t number = hits->printed + 1; number <= hits->count; number++)
        if (!unfinished_place || waiting(hits, number)->place != unfinished_place)
            give(hits, waiting(hits, number));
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
    for (size_t i = 0; i <= LESSER(hits->count, WINDOW - 1); i++)
        buf_free(&hits->window[i].text);
    buf_free(&hits->skeletons[0]);
    buf_free(&hits->skeletons[1]);
    free(hits);
}

static bool same_bytes(const struct buf *a, const struct buf *b)
{
    return a->length == b->length && (a->length == 0 || memcmp(a->data, b->data, a->length) == 0);
}

/* What spinners and bars are made of. Ticks, crosses and warning signs say something. */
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
static void write_skeleton(const struct buf *text, bool with_digits, struct buf *skeleton)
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
    write_skeleton(a, with_digits, &hits->skeletons[0]);
    write_skeleton(b, with_digits, &hits->skeletons[1]);
    return same_bytes(&hits->skeletons[0], &hits->skeletons[1]);
}

static bool starts_with(const struct buf *text, const struct buf *start)
{
    return start->length <= text->length &&
           (start->length == 0 || memcmp(text->data, start->data, start->length) == 0);
}

static struct hit *find_text(struct hits *hits, const struct buf *text, uint64_t hash)
{
    struct hit *hit = waiting(hits, hits->by_text[hash % BUCKETS]);
    while (hit && !(hit->hash == hash && same_bytes(&hit->text, text)))
        hit = waiting(hits, hit->older_in_bucket);
    return hit;
}

static void set_text(struct hits *hits, uint64_t number, const struct buf *text, uint64_t hash)
{
    struct hit *hit = &hits->window[number % WINDOW];
    uint64_t *link = &hits->by_text[hit->hash % BUCKETS];
    while (waiting(hits, *link) && *link != number)
        link = &waiting(hits, *link)->older_in_bucket;
    if (*link == number)
        *link = hit->older_in_bucket;
    /* Chains stay ordered, newest first, so that one ends where the window does. */
    for (link = &hits->by_text[hash % BUCKETS]; *link > number;)
        link = &hits->window[*link % WINDOW].older_in_bucket;
    hit->older_in_bucket = *link;
    *link = number;
    hit->hash = hash;
    hits->bytes += text->length - hit->text.length;
    hit->text.length = 0;
    buf_add(&hit->text, text->data, text->length);
    buf_string(&hit->text);
}

static uint64_t *place_slot(struct hits *hits, uint64_t place)
{
    return &hits->by_place[place % PLACES];
}

static uint64_t add_hit(struct hits *hits, uint64_t place, int variants)
{
    if (hits->count > hits->printed) {
        const struct hit *newest = &hits->window[hits->count % WINDOW];
        hits->bytes += hit_bytes(newest) - newest->text.length;
    }
    while (hits->count - hits->printed >= WINDOW ||
           (hits->bytes > WINDOW_BYTES && hits->printed < hits->count))
        print_oldest(hits);
    struct hit *hit = &hits->window[++hits->count % WINDOW];
    *hit = (struct hit){.text = hit->text, .place = place, .variants = variants};
    hit->text.length = 0;
    *place_slot(hits, place) = hits->count;
    return hits->count;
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

/* The text is that of no waiting hit. `hit` is the latest at its place, or NULL. */
static struct hit *replace(struct hits *hits, struct hit *hit, const struct buf *text,
                           uint64_t hash, struct glimpse glimpse, bool *is_new)
{
    uint64_t number = *place_slot(hits, glimpse.place);
    bool stood_long = hit && glimpse.time - hit->shown_since >= LONGEST_FRAME;
    bool grew = hit && grows(hit, text, stood_long);
    if (hit && !grew && (!stood_long || hash == hit->shown_hash) &&
        look_alike(hits, text, &hit->text, true))
        return hit;
    bool shrank = hit && starts_with(&hit->text, text);
    bool lost_a_key = shrank && is_one_character_longer(&hit->text, text);
    bool counts = hit && !grew && look_alike(hits, text, &hit->text, false);
    if (!grew && !(counts && hit->variants >= MAX_VARIANTS))
        number = add_hit(hits, glimpse.place, counts ? hit->variants + 1 : 0);
    set_text(hits, number, text, hash);
    hit = &hits->window[number % WINDOW];
    hit->is_remnant = shrank;
    hit->lost_a_key = lost_a_key;
    *is_new = true;
    return hit;
}

static struct hit *find_hit(struct hits *hits, const struct buf *text, struct glimpse glimpse,
                            bool *is_new)
{
    struct hit *hit = waiting(hits, *place_slot(hits, glimpse.place));
    if (hit && hit->place != glimpse.place)
        hit = NULL;
    bool is_same = hit && same_bytes(&hit->text, text);
    uint64_t hash = is_same ? hit->hash : mem_hash(text->data, text->length);
    struct hit *twin = is_same ? hit : find_text(hits, text, hash);
    /* The line was only being painted again. */
    if (twin && !is_same && hit && hit->is_remnant && starts_with(text, &hit->text))
        hit->is_void |= glimpse.time - hit->first < LONGEST_SLIP;
    /* A line that moves belongs to a repainted log, and is no state of a counter. */
    if (twin && twin->place != glimpse.place)
        twin->place = 0;
    *is_new = twin && twin->is_void;
    struct hit *found = twin ? twin : replace(hits, hit, text, hash, glimpse, is_new);
    struct hit *shown = twin && hit ? hit : found;
    if (shown->shown_hash != hash)
        shown->shown_since = glimpse.time;
    shown->shown_hash = hash;
    return found;
}

struct hit *hits_note(struct hits *hits, const struct buf *text, struct glimpse glimpse)
{
    bool is_new;
    struct hit *hit = find_hit(hits, text, glimpse, &is_new);
    if (is_new) {
        hit->first = glimpse.time;
        hit->bytes = glimpse.bytes;
        hit->context_is_final = hit->needs_bytes = hit->is_void = hit->was_given = false;
    }
    hit->last = glimpse.time;
    if (hit->first == glimpse.time && glimpse.fate != LINE_STANDING)
        hit->needs_bytes = glimpse.fate != LINE_SHOWN ||
                           (!is_new && hit->needs_bytes && !same_bytes(&hit->text, text));
    if (glimpse.fate == LINE_BEING_DESTROYED && hit->lost_a_key)
        hit->is_void = glimpse.time - hit->first < LONGEST_SLIP;
    /* What follows a line is known best when it is about to go. */
    bool wants_context = !hit->context_is_final;
    hit->context_is_final |= glimpse.fate != LINE_SHOWN;
    return wants_context ? hit : NULL;
}
