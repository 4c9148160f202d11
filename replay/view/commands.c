#include "replay/query/commands.h"
#include "formats/base/text.h"
#include "formats/base/tty.h"
#include "replay/view/views.h"

struct lister {
    const struct view_request *request;
    bool in_color;
    struct buf out;
    struct buf folder; /* of the command before */
};

/* As a heading, when it changes. */
static void write_folder(struct lister *lister, const char *folder)
{
    if (!folder || strcmp(folder, buf_string(&lister->folder)) == 0)
        return;
    lister->folder.length = 0;
    buf_add_string(&lister->folder, folder);
    buf_add_string(&lister->out, "in ");
    text_add_printable(&lister->out, folder);
    buf_add_char(&lister->out, '\n');
}

static void print_command(void *user, const struct command *command)
{
    struct lister *lister = user;
    cJSON *object = command_to_json(command, &lister->request->excerpt->recording);
    if (lister->request->format == VIEW_JSON) {
        json_write_line(&lister->out, object);
    } else {
        write_folder(lister, json_text(object, "cwd"));
        view_write_command(&lister->out, object, command->depth, lister->in_color);
    }
    cJSON_Delete(object);
    buf_flush(&lister->out, stdout);
}

static void flush(void *user)
{
    (void)user;
    fflush(stdout);
}

bool view_commands(const struct view_request *request, struct error *err)
{
    struct lister lister = {request, .in_color = request->format == VIEW_ANSI || tty_wants_color()};
    bool ok = query_commands(request->excerpt,
                             &(struct commands_plan){print_command, flush, &lister}, err);
    buf_free(&lister.out);
    buf_free(&lister.folder);
    return ok;
}
