#include "replay/redact/findings.h"

void findings_add(struct findings *findings, struct finding finding, const char *text)
{
    uint64_t hash = mem_hash(text, finding.length);
    if (map_get(&findings->seen, hash))
        return;
    map_put(&findings->seen, hash, findings);
    buf_add(&findings->values, &finding, sizeof finding);
    buf_add(&findings->values, text, finding.length);
}

const char *findings_next(const struct findings *findings, size_t *at, struct finding *finding)
{
    if (*at == findings->values.length)
        return NULL;
    const char *next = findings->values.data + *at;
    mem_take(&next, finding, sizeof *finding);
    *at += sizeof *finding + finding->length;
    return next;
}

/* Each range is counted from the one before, which is what compresses. */
void findings_pack(struct findings *findings, struct buf *out)
{
    struct char_set *char_ids = &findings->char_ids;
    if (char_ids->count == 0 && findings->values.length == 0)
        return;
    char_set_sort(char_ids);
    buf_add(out, &char_ids->count, sizeof char_ids->count);
    for (size_t i = 0; i < char_ids->count; i++) {
        struct char_range range = char_ids->ranges[i];
        uint32_t lengths[] = {range.first - (i ? char_ids->ranges[i - 1].last : 0),
                              range.last - range.first};
        buf_add(out, lengths, sizeof lengths);
    }
    buf_add(out, findings->values.data, findings->values.length);
}

void findings_unpack(struct findings *findings, const char *packed, size_t length)
{
    if (length == 0)
        return;
    const char *end = packed + length;
    size_t count;
    mem_take(&packed, &count, sizeof count);
    for (struct char_range range = {0}; count > 0; count--) {
        uint32_t lengths[2];
        mem_take(&packed, lengths, sizeof lengths);
        range.first = range.last + lengths[0];
        range.last = range.first + lengths[1];
        char_set_add_range(&findings->char_ids, range);
    }
    buf_add(&findings->values, packed, end - packed);
}

void findings_free(struct findings *findings)
{
    buf_free(&findings->values);
    char_set_free(&findings->char_ids);
    map_free(&findings->seen, NULL);
}

void char_set_add_text(struct char_set *set, struct line *line, size_t start, size_t end)
{
    const uint32_t *char_ids = line_char_ids(line);
    for (size_t i = start; i < end; i++)
        char_set_add(set, char_ids[i]);
}
