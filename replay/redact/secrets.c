/*
 * Every run of 8 bytes in a value is in a hash table. Where a text has one, the match is extended
 * in both directions, and the whole of it is then judged.
 */
#include "replay/redact/secrets.h"

#include <ctype.h>
#include <stdlib.h>

#include "replay/redact/randomness.h"
#include "replay/redact/secret_kinds.h"

enum { RECENT = 16, WORDED_PIECE = 12, LONGEST_WORD = 14, MIXED_PIECE_CHANGES = 3 };

/* In the table, beside the place. */
#define IS_GENERATED 0x80000000U

static uint64_t piece_at(const char *text)
{
    uint64_t piece;
    _Static_assert(sizeof piece == SHORTEST_PIECE, "a piece is compared as one word");
    memcpy(&piece, text, sizeof piece);
    return piece;
}

static const char *text_of(const struct secrets *secrets, uint32_t entry)
{
    return secrets->texts.data + (entry & ~IS_GENERATED);
}

static inline uint32_t *slot_for(const struct secrets *secrets, uint64_t piece)
{
    size_t mask = secrets->piece_capacity - 1;
    size_t at = piece * 0x9e3779b97f4a7c15U >> 40 & mask;
    while (secrets->pieces[at] && piece_at(text_of(secrets, secrets->pieces[at])) != piece)
        at = (at + 1) & mask;
    return &secrets->pieces[at];
}

static void make_room(struct secrets *secrets)
{
    enum { FIRST_CAPACITY = 4096 };
    uint32_t *old = secrets->pieces;
    size_t old_capacity = secrets->piece_capacity;
    if (2 * secrets->piece_count < old_capacity)
        return;
    secrets->piece_capacity = MAX(2 * old_capacity, FIRST_CAPACITY);
    secrets->pieces = mem_alloc(secrets->piece_capacity, sizeof *old);
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i])
            *slot_for(secrets, piece_at(text_of(secrets, old[i]))) = old[i];
    free(old);
}

/* Keys are padded with runs such as AAAAAAAB. */
static bool is_monotonous(const char *piece)
{
    int different = 0;
    for (int i = 0; i < SHORTEST_PIECE; i++)
        if (!memchr(piece, piece[i], i))
            different++;
    return different <= 2;
}

/* The words that all of a vendor's tokens begin with, such as "github_pat_". */
static size_t measure_prefix(const char *text)
{
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz_-");
    while (length > 0 && islower((unsigned char)text[length - 1]))
        length--;
    return length;
}

static bool is_common(const char *text, size_t length)
{
    bool is_one_word = !strpbrk(text, "_-./ ") && looks_like_words(text, length);
    bool is_number = strspn(text, "0123456789") == length;
    bool is_path = strchr("/~.", text[0]) && strchr(text + 1, '/');
    return is_path || ((is_one_word || is_number) && length <= LONGEST_WORD);
}

static void add_pieces(struct secrets *secrets, const struct secret *secret)
{
    const char *text = secrets->texts.data + secret->start;
    size_t length = secret->finding.length;
    bool is_generated = kind_is_generated(secret->finding.kind) || looks_random(text, length) ||
                        (length > LONGEST_WORD && has_gibberish(text, length));
    if (!is_generated && is_common(text, length))
        return;
    size_t prefix = is_generated ? measure_prefix(text) : 0;
    for (size_t at = 0; at + SHORTEST_PIECE <= length; at++) {
        if (at + SHORTEST_PIECE <= prefix || is_monotonous(text + at))
            continue;
        make_room(secrets);
        uint32_t *slot = slot_for(secrets, piece_at(text + at));
        if (!*slot)
            secrets->piece_count++;
        if (is_generated || !(*slot & IS_GENERATED))
            *slot = (secret->start + at) | (is_generated ? IS_GENERATED : 0);
    }
}

static struct secret *find_relative(struct secrets *secrets, const char *text, size_t length)
{
    for (size_t back = 1; back <= MIN(secrets->count, RECENT); back++) {
        struct secret *secret = &secrets->items[secrets->count - back];
        if (memcmp(secrets->texts.data + secret->start, text,
                   MIN(length, secret->finding.length)) == 0)
            return secret;
    }
    return NULL;
}

static void store_text(struct secrets *secrets, struct secret *secret, const char *text,
                       size_t length)
{
    struct buf *texts = &secrets->texts;
    bool is_last = secret->start > 0 && secret->start + secret->finding.length + 1 == texts->length;
    if (texts->length == 0)
        buf_add_char(texts, '\0');
    if (is_last)
        texts->length = secret->start;
    secret->start = texts->length;
    secret->finding.length = length;
    buf_add(texts, text, length);
    buf_add_char(texts, '\0');
    add_pieces(secrets, secret);
}

void secrets_learn(struct secrets *secrets, struct finding finding, const char *text)
{
    uint64_t hash = mem_hash(text, finding.length);
    if (map_get(&secrets->seen, hash))
        return;
    size_t bytes = secrets->texts.length + secrets->seen.count * sizeof(struct map_slot);
    if (bytes + finding.length > MAX_SECRET_BYTES) {
        secrets->is_full = true;
        return;
    }
    map_put(&secrets->seen, hash, secrets);
    struct secret *secret = find_relative(secrets, text, finding.length);
    if (secret && secret->finding.length >= finding.length)
        return;
    if (!secret) {
        secrets->items =
            mem_grow(secrets->items, &secrets->capacity, secrets->count + 1, sizeof *secret);
        secret = &secrets->items[secrets->count++];
        *secret = (struct secret){.finding = finding};
    }
    /* A token that is typed after a label is first only a value. */
    secret->finding.kind = MIN(secret->finding.kind, finding.kind);
    store_text(secrets, secret, text, finding.length);
}

size_t secrets_total(const struct secrets *secrets)
{
    size_t total = 0;
    for (size_t i = 0; i < secrets->count; i++)
        if (!secrets->items[i].finding.goes_on)
            total++;
    return total;
}

static bool grow_piece(const char *value, const struct buf *text, struct span *piece)
{
    const char *first = value;
    const char *end = value + SHORTEST_PIECE;
    for (; piece->start > 0 && first[-1] && first[-1] == text->data[piece->start - 1]; first--)
        piece->start--;
    for (; piece->end < text->length && *end && *end == text->data[piece->end]; end++)
        piece->end++;
    return !first[-1] && !*end;
}

bool secrets_next_piece(const struct secrets *secrets, const struct buf *text, struct span *piece)
{
    if (secrets->piece_count == 0)
        return false;
    for (size_t at = piece->end ? piece->end - SHORTEST_PIECE + 1 : 0;
         at + SHORTEST_PIECE <= text->length; at++) {
        uint32_t entry = *slot_for(secrets, piece_at(text->data + at));
        if (!entry)
            continue;
        struct span found = {at, at + SHORTEST_PIECE};
        bool is_whole = grow_piece(text_of(secrets, entry), text, &found);
        size_t length = found.end - found.start;
        if (entry & IS_GENERATED || is_whole || length >= WORDED_PIECE ||
            count_changes(text->data + found.start, length) >= MIXED_PIECE_CHANGES) {
            *piece = found;
            return true;
        }
    }
    return false;
}

void secrets_free(struct secrets *secrets)
{
    free(secrets->items);
    buf_free(&secrets->texts);
    map_free(&secrets->seen, NULL);
    free(secrets->pieces);
}
