#include "replay/query/handlers.h"
#include "replay/widgets/tree.h"

static bool read_tree(struct tree *shown, const struct excerpt *excerpt, struct error *err)
{
    struct tree tree;
    bool ok = tree_read(&tree, &excerpt->recording.source, excerpt->range.to.time, err);
    tree_copy_masked(shown, &tree, excerpt->redactor);
    tree_free(&tree);
    return ok;
}

static void write_json(const struct screen_view *view, const struct screen *screen,
                       const struct excerpt *excerpt, struct buf *out)
{
    cJSON *object = cJSON_CreateObject();
    struct tree tree;
    screen_view_add_json(view, screen, object);
    if (read_tree(&tree, excerpt, &(struct error){0}))
        json_add_copy(object, "widgets", tree.widgets);
    json_write_line(out, object);
    tree_free(&tree);
    cJSON_Delete(object);
}

static bool write_screen(const struct query_request *request, struct buf *out, struct error *err)
{
    struct moment moment = request->excerpt->range.to;
    struct player player;
    player_open(&player, &request->excerpt->recording, PLAYER_MASKED);
    bool ok = player_seek(&player, moment, err);
    struct screen_view view = {.format = request->format, .time = player_time_at(&player, moment)};
    if (ok && view.format == VIEW_JSON)
        write_json(&view, term_screen(player.term), request->excerpt, out);
    else if (ok)
        screen_view_write(&view, term_screen(player.term), out);
    player_close(&player);
    return ok;
}

static bool write_tree(const struct excerpt *excerpt, struct buf *out, struct error *err)
{
    struct tree tree;
    bool ok = read_tree(&tree, excerpt, err);
    tree_write_outline(&tree, out);
    tree_free(&tree);
    return ok;
}

bool query_screen(const struct query_request *request, struct error *err)
{
    struct buf out = {0};
    bool ok = request->format == VIEW_TREE ? write_tree(request->excerpt, &out, err)
                                           : write_screen(request, &out, err);
    buf_flush(&out, request->out);
    buf_free(&out);
    return ok;
}
