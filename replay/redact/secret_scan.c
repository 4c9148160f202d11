#include "replay/redact/secret_scan.h"

#include <stdlib.h>

#include "formats/base/text.h"
#include "formats/source/log_reader.h"
#include "replay/parallel_segments.h"
#include "replay/redact/lookahead.h"
#include "replay/redact/piece_finder.h"
#include "replay/redact/secret_finder.h"

/* The search for pieces starts this many steps early, to see a secret that is being deleted. */
enum { RUN_UP = 1 << 18 };

/* A player with a finder on it. */
struct scanner {
    struct player *player;
    struct matcher *matcher;
    struct secret_finder *finder;
};

struct secret_scan {
    struct redactor *redactor;
    const struct redact_options *options;
    struct recording *recording;
    bool uses_index; /* which has findings only for the usual patterns */
    struct player player;
    struct scanner scanner;
    struct key_state keys; /* after the last segment that was taken in */
    struct buf packed;
};

static void scanner_open(struct scanner *scanner, struct player *player, struct matcher *matcher)
{
    *scanner = (struct scanner){player, matcher, secret_finder_new(matcher)};
    term_observe(player->term, &scanner->finder->observer);
}

static void scanner_play(struct scanner *scanner)
{
    const struct cast_event *event = &scanner->player->event;
    if (event->code == CAST_MARKER)
        find_in_text(scanner->matcher, event->data, IN_MARKER, event->time,
                     &scanner->finder->findings);
    player_play(scanner->player, MOMENT_END);
}

/* Replaces `packed` with the findings, and the state of keys if one is near. */
static void scanner_pack(struct scanner *scanner, struct buf *packed)
{
    struct secret_finder *finder = scanner->finder;
    packed->length = 0;
    findings_pack(&finder->findings, packed);
    if (!key_is_near(&finder->keys.state))
        finder->keys.state = (struct key_state){0};
    if (packed->length > 0 || key_is_near(&finder->keys.state))
        buf_add(packed, &finder->keys.state, sizeof finder->keys.state);
    findings_free(&finder->findings);
}

static bool scanner_segment(struct scanner *scanner, struct buf *packed, struct error *err)
{
    struct player *player = scanner->player;
    enum cast_step step = CAST_GOT_EVENT;
    for (size_t segment = player->segment;
         player->segment == segment &&
         (step = player_peek(player, MOMENT_END, err)) == CAST_GOT_EVENT;)
        scanner_play(scanner);
    scanner_pack(scanner, packed);
    return step != CAST_FAILED && matcher_check(scanner->matcher, err);
}

static void take_in(struct secret_scan *scan, const struct buf *packed)
{
    struct findings findings = {0};
    scan->keys = (struct key_state){0};
    if (packed->length == 0)
        return;
    size_t length = packed->length - sizeof scan->keys;
    memcpy(&scan->keys, packed->data + length, sizeof scan->keys);
    findings_unpack(&findings, packed->data, length);
    redactor_absorb(scan->redactor, &findings);
}

static void keep_and_take_in(struct secret_scan *scan, size_t segment, const struct buf *packed)
{
    if (scan->uses_index)
        index_add_extra(&scan->recording->index, segment, EXTRA_FINDINGS, packed);
    take_in(scan, packed);
}

static void *start_worker(void *user, struct player *player)
{
    const struct secret_scan *scan = user;
    struct error ignored;
    struct scanner *scanner = mem_alloc(1, sizeof *scanner);
    scanner_open(scanner, player, mem_checked(matcher_new(scan->options, &ignored)));
    return scanner;
}

static void end_worker(void *worker)
{
    struct scanner *scanner = worker;
    secret_finder_free(scanner->finder);
    matcher_free(scanner->matcher);
    free(scanner);
}

static bool work(void *worker, struct buf *result, size_t limit)
{
    (void)limit;
    struct scanner *scanner = worker;
    struct error ignored;
    scanner->finder->keys.state = (struct key_state){0};
    return scanner_segment(scanner, result, &ignored);
}

static bool go_to_segment(struct secret_scan *scan, size_t segment, struct error *err)
{
    scan->scanner.finder->keys.state = scan->keys;
    return player_jump(&scan->player, segment, err);
}

/*
 * A worker cannot know that its segment begins inside a private key, so the caller redoes that one.
 */
static bool take(void *user, size_t segment, const struct buf *result, struct error *err)
{
    struct secret_scan *scan = user;
    if (!result || key_is_near(&scan->keys)) {
        result = &scan->packed;
        if (!go_to_segment(scan, segment, err) ||
            !scanner_segment(&scan->scanner, &scan->packed, err))
            return false;
    }
    keep_and_take_in(scan, segment, result);
    return true;
}

static bool find_in_segments(struct secret_scan *scan, size_t count, struct error *err)
{
    struct index *index = &scan->recording->index;
    const struct segment_job job = {scan, false, start_worker, end_worker, NULL, work, take};
    for (size_t first = 0, end; first < count; first = end) {
        end = first + 1;
        if (scan->uses_index && index_read_extra(index, first, EXTRA_FINDINGS, &scan->packed)) {
            take_in(scan, &scan->packed);
            continue;
        }
        while (end < count && !(scan->uses_index && index->segments[end].has_extra[EXTRA_FINDINGS]))
            end++;
        if (!parallel_run(scan->recording, first, end, &job, err))
            return false;
    }
    return true;
}

static bool find_until_settled(struct secret_scan *scan, struct moment end, struct error *err)
{
    struct player *player = &scan->player;
    struct lookahead lookahead = {.matcher = scan->redactor->matcher, .end = end};
    enum cast_step step;
    while ((step = lookahead_peek(&lookahead, player, err)) == CAST_GOT_EVENT) {
        size_t segment = player->segment;
        scanner_play(&scan->scanner);
        if (scan->uses_index && player->segment > segment) {
            scanner_pack(&scan->scanner, &scan->packed);
            keep_and_take_in(scan, segment, &scan->packed);
        } else if (!scan->uses_index && player->at_checkpoint) {
            redactor_absorb(scan->redactor, &scan->scanner.finder->findings);
        }
    }
    redactor_absorb(scan->redactor, &scan->scanner.finder->findings);
    lookahead_free(&lookahead);
    return step != CAST_FAILED;
}

static void learn_from_header(struct redactor *redactor, const struct cast_header *header)
{
    const char *texts[] = {header->command, header->title, header->term, header->shell};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        redactor_learn_text(redactor, texts[i], IN_HEADER, 0);
}

/* A label and its value, or two halves of a token, may have been sent one after the other. */
static void learn_from_log(struct redactor *redactor, const struct source *source, micros end)
{
    struct log_reader log;
    struct buf sent = {0};
    cJSON *entry = NULL;
    bool has_log = log_reader_open(&log, source->path, &source->header);
    while (has_log && (entry = log_reader_next(&log)) && eventlog_time(entry) <= end) {
        const char *text = eventlog_sent_text(entry);
        redactor_learn_json(redactor, entry, IN_EVENT_LOG, eventlog_time(entry));
        if (text && sent.length > 0 && is_among(sent.data[sent.length - 1], "=: \"'")) {
            buf_add_string(&sent, text);
            redactor_learn_text(redactor, buf_string(&sent), IN_EVENT_LOG, eventlog_time(entry));
        }
        if (text) {
            sent.length = 0;
            buf_add_string(&sent, text);
        }
        cJSON_Delete(entry);
    }
    cJSON_Delete(entry);
    buf_free(&sent);
    log_reader_close(&log);
}

bool secret_scan_find(struct redactor *redactor, const struct redact_options *options,
                      struct recording *recording, struct moment end, struct error *err)
{
    const struct index *index = &recording->index;
    struct secret_scan scan = {
        .redactor = redactor,
        .options = options,
        .recording = recording,
        .uses_index = index->is_kept && options->patterns.count + options->spared.count == 0,
    };
    size_t whole = segments_before(index, end);
    learn_from_header(redactor, &recording->source.header);
    player_open(&scan.player, recording, PLAYER_UNMASKED);
    scanner_open(&scan.scanner, &scan.player, redactor->matcher);
    bool ok = find_in_segments(&scan, whole, err) && go_to_segment(&scan, whole, err) &&
              find_until_settled(&scan, end, err);
    if (ok)
        learn_from_log(redactor, &recording->source, scan.player.at_end ? NEVER : scan.player.time);
    ok = ok && redactor_check(redactor, term_char_count(scan.player.term), err);
    player_close(&scan.player);
    secret_finder_free(scan.scanner.finder);
    buf_free(&scan.packed);
    return ok;
}

static bool seek_run_up(struct player *player, struct moment from, struct error *err)
{
    if (!player_seek(player, from, err))
        return false;
    uint64_t step = player_moment(player).step;
    return player_seek(player, (struct moment){from.time, step - MIN(step, RUN_UP)}, err);
}

bool secret_scan_pieces(struct redactor *redactor, struct recording *recording, struct range range,
                        struct error *err)
{
    if (redactor->secrets.count == 0)
        return true;
    struct player player;
    struct lookahead lookahead = {.matcher = redactor->matcher, .end = range.to};
    struct piece_finder *piece_finder =
        piece_finder_new(redactor->matcher, &redactor->secrets, &redactor->masked);
    player_open(&player, recording, PLAYER_UNMASKED);
    enum cast_step step = seek_run_up(&player, range.from, err) ? CAST_GOT_EVENT : CAST_FAILED;
    piece_finder_review(piece_finder, term_grid(player.term, false));
    piece_finder_review(piece_finder, term_grid(player.term, true));
    term_observe(player.term, &piece_finder->observer);
    while (step == CAST_GOT_EVENT &&
           (step = lookahead_peek(&lookahead, &player, err)) == CAST_GOT_EVENT)
        player_play(&player, MOMENT_END);
    bool ok = step != CAST_FAILED && redactor_check(redactor, term_char_count(player.term), err);
    player_close(&player);
    piece_finder_free(piece_finder);
    lookahead_free(&lookahead);
    return ok;
}
