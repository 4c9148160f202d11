#include "replay/query/diff_lines.h"

#include <errno.h>

#include "formats/base/temp_files.h"
#include "formats/base/thread_pool.h"
#include "replay/query/transcript.h"

struct side {
    struct excerpt *excerpt;
    FILE *file; /* NULL if only the digest is wanted */
    struct line_normalizer *normalizer;
    uint64_t digest;
    struct diff_line line;
    struct buf text, out;
    bool ok;
    struct error err;
};

static void end_line(struct side *side)
{
    const struct buf *text = &side->text;
    if (!side->file) {
        const uint64_t hashes[] = {side->digest, mem_hash(buf_string(&side->text), text->length)};
        side->digest = mem_hash(hashes, sizeof hashes);
        return;
    }
    side->line.normalized =
        line_normalizer_read(side->normalizer, buf_string(&side->text), text->length);
    side->line.length = text->length;
    buf_add(&side->out, &side->line, sizeof side->line);
    buf_add(&side->out, text->data, text->length);
    if (side->out.length >= OUTPUT_BATCH)
        buf_flush(&side->out, side->file);
}

static void take_piece(void *user, const struct transcript_row *piece)
{
    struct side *side = user;
    if (piece->row && piece->begins) {
        side->line.time = piece->row->time;
        side->line.log_line = piece->row->log_line;
    }
    if (piece->row)
        row_write_text(piece->row, piece->from, piece->to, &side->text);
    if (!piece->ends)
        return;
    end_line(side);
    side->text.length = 0;
}

static void *read_side(void *user)
{
    struct side *side = user;
    side->ok = transcript_read(side->excerpt, &(struct transcript_plan){take_piece, .user = side},
                               &side->err);
    if (side->file) {
        buf_flush(&side->out, side->file);
        if (side->ok && (fflush(side->file) != 0 || ferror(side->file)))
            side->ok = fail(&side->err, "cannot write a temporary file: %s", strerror(errno));
    }
    buf_free(&side->text);
    buf_free(&side->out);
    return NULL;
}

static bool read_both(struct side sides[2], struct error *err)
{
    pthread_t thread;
    bool has_thread = thread_start(&thread, read_side, &sides[1]);
    read_side(&sides[0]);
    if (has_thread)
        pthread_join(thread, NULL);
    else
        read_side(&sides[1]);
    const struct side *failed = !sides[0].ok ? &sides[0] : !sides[1].ok ? &sides[1] : NULL;
    if (failed)
        *err = failed->err;
    return !failed;
}

bool diff_lines_read(struct diff_lines *lines, struct excerpt *sides[2], struct error *err)
{
    struct side both[2] = {{.excerpt = sides[0]}, {.excerpt = sides[1]}};
    if (!read_both(both, err))
        return false;
    lines->are_same = both[0].digest == both[1].digest;
    if (lines->are_same)
        return true;
    for (int i = 0; i < 2; i++) {
        both[i].file = lines->files[i] = scratch_file(err);
        if (!both[i].file)
            return false;
    }
    for (int i = 0; i < 2; i++)
        both[i].normalizer = line_normalizer_new();
    bool ok = read_both(both, err);
    for (int i = 0; i < 2; i++)
        line_normalizer_free(both[i].normalizer);
    return ok;
}

void diff_lines_close(struct diff_lines *lines)
{
    for (int i = 0; i < 2; i++)
        if (lines->files[i])
            fclose(lines->files[i]);
}

bool diff_lines_each(const struct diff_lines *lines, int side, diff_line_reader *read, void *user,
                     struct error *err)
{
    FILE *file = lines->files[side];
    struct diff_line line;
    struct buf text = {0};
    rewind(file);
    while (fread(&line, sizeof line, 1, file) == 1) {
        char *start = buf_reserve(&text, line.length);
        start[fread(start, 1, line.length, file)] = '\0';
        read(user, &line, start);
    }
    buf_free(&text);
    return !ferror(file) || fail(err, "cannot read a temporary file: %s", strerror(errno));
}
