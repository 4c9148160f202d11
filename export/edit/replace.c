#include "export/edit/replace.h"

#include <stdlib.h>

#include "export/edit/repaint.h"
#include "replay/term/tokenizer.h"

/* So many bytes scroll fewer rows than the history holds. */
enum { BYTES_BETWEEN_PAINTS = 512 };

struct replacer {
    struct replacements rules;
    struct masking inner; /* the recording's own */
    struct copier copier;
    struct repainter repainter;
    struct tokenizer tokenizer;
    bool was_cleared;
};

/* For titles, links, marks, markers and the log. */
static void mask_and_replace(void *user, struct buf *text)
{
    struct replacer *replacer = user;
    if (replacer->inner.text)
        replacer->inner.text(replacer->inner.user, text);
    replacements_edit_text(&replacer->rules, text);
}

static void replace_in_header(struct replacer *replacer, struct cast_header *header)
{
    char **texts[] = {&header->command, &header->title, &header->term, &header->shell};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        if (!*texts[i])
            continue;
        struct buf text = {*texts[i], strlen(*texts[i]), strlen(*texts[i]) + 1};
        replacements_edit_text(&replacer->rules, &text);
        *texts[i] = buf_string(&text);
    }
}

static void note_clearing(void *user, const struct term_event *event)
{
    (void)event;
    ((struct replacer *)user)->was_cleared = true;
}

/* Whether it may do more than draw, or does something that depends on what has been drawn. */
static bool needs_painted_screen(const struct tokenizer *token)
{
    const struct sequence *sequence = &token->sequence;
    if (token->kind == TOKEN_STRING)
        return token->piece.last && !text_starts_with(token->piece.text, "8;");
    if (token->kind == TOKEN_CSI)
        return is_among(sequence->final, sequence->leader == '?' ? "hlJ" : "Jt");
    return token->kind == TOKEN_ESCAPE && sequence->final == 'c';
}

static void play(struct replacer *replacer, size_t length)
{
    struct player *player = &replacer->copier.player;
    replacer->copier.tee.length = 0;
    if (length > 0)
        player_play(player, (struct moment){NEVER, player_moment(player).step + length});
}

/* Does to the copy what the token that was just played did besides drawing. */
static void pass_token(struct replacer *replacer, bool was_alternate)
{
    struct copier *copier = &replacer->copier;
    struct repainter *repainter = &replacer->repainter;
    const struct tokenizer *token = &replacer->tokenizer;
    const struct screen *screen = term_screen(copier->player.term);
    bool is_erasing = token->kind == TOKEN_CSI && token->sequence.final == 'J';
    int which = sequence_param(&token->sequence, 0, 0);
    /* zsh erases downward before each prompt, and is known by that. */
    bool passes = token->kind == TOKEN_STRING || token->sequence.final == 't' ||
                  (is_erasing && !replacer->was_cleared &&
                   (which == 3 || (which == 0 && screen->cursor.x == 0)));
    struct buf *text = &repainter->text;
    if (token->kind != TOKEN_STRING)
        ansi_set_pen(&repainter->writer, &(struct style){0});
    if (passes)
        buf_add(text, copier->tee.data, copier->tee.length);
    if (screen->alternate != was_alternate)
        buf_printf(text, "\033[?1049%c", screen->alternate ? 'h' : 'l');
    bool clears = token->kind == TOKEN_ESCAPE || (is_erasing && replacer->was_cleared);
    if (clears)
        buf_printf(text, "\033[H\033[2J\033[%dH", screen->cursor.y + 1);
    repainter->is_at_edge &= text->length == 0;
    copier_flush(copier, text);
    if (clears)
        repaint_anew(repainter);
}

static void copy_output(struct replacer *replacer)
{
    struct player *player = &replacer->copier.player;
    const char *bytes = player->event.data;
    size_t length = player->event.length;
    for (size_t at = 0, played = 0; at < length;) {
        at += tokenizer_next(&replacer->tokenizer, bytes + at,
                             MIN(length - at, BYTES_BETWEEN_PAINTS));
        bool is_special = needs_painted_screen(&replacer->tokenizer) && at > played;
        if (!is_special && at < length && at - played < BYTES_BETWEEN_PAINTS)
            continue;
        if (is_special) {
            bool was_alternate = term_screen(player->term)->alternate;
            play(replacer, at - 1 - played);
            repaint(&replacer->repainter);
            replacer->was_cleared = false;
            play(replacer, 1);
            pass_token(replacer, was_alternate);
        } else {
            play(replacer, at - played);
        }
        played = at;
        repaint(&replacer->repainter);
    }
}

static bool copy_all(struct replacer *replacer, struct error *err)
{
    struct copier *copier = &replacer->copier;
    const struct cast_event *event = &copier->player.event;
    struct observer observer = {TERM_CLEARING, note_clearing, replacer, NULL};
    struct audience audience = CAST_AUDIENCE;
    audience.gets_links = false;
    term_tee_to(copier->player.term, &copier->tee, audience);
    term_observe(copier->player.term, &observer);
    replacer->repainter.copier = copier;
    replacer->repainter.rules = &replacer->rules;
    repaint_anew(&replacer->repainter);
    enum cast_step step;
    while ((step = player_peek(&copier->player, MOMENT_END, err)) == CAST_GOT_EVENT) {
        bool resizes = event->code == CAST_RESIZE;
        copier->time = event->time;
        if (event->code == CAST_OUTPUT && event->length > 0)
            copy_output(replacer);
        else
            copier_pass_event(copier);
        if (resizes) {
            repaint_anew(&replacer->repainter);
            repaint(&replacer->repainter);
        }
    }
    term_unobserve(copier->player.term, &observer);
    copier_copy_log(copier, NULL, NULL);
    return step != CAST_FAILED;
}

const char *replace_write(struct excerpt *excerpt, const struct words *pairs, struct error *err)
{
    struct recording *recording = &excerpt->recording;
    struct replacer *replacer = mem_alloc(1, sizeof *replacer);
    replacer->inner = recording->mask;
    bool ok = replacements_open(&replacer->rules, pairs, err) &&
              replacements_find_parts(&replacer->rules, recording, err);
    if (ok) {
        recording->mask = (struct masking){replacer->inner.char_ids, mask_and_replace, replacer};
        replace_in_header(replacer, &recording->header);
    }
    ok = ok && copier_open(&replacer->copier, excerpt, SCRATCH_REPLACED, err) &&
         copy_all(replacer, err) && replacements_finish(&replacer->rules, err);
    const char *path = copier_close(&replacer->copier, ok, err);
    recording->mask = replacer->inner;
    buf_free(&replacer->repainter.text);
    replacements_free(&replacer->rules);
    free(replacer);
    return path;
}
