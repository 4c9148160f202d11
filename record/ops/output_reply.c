#include "record/ops/output_reply.h"

#include "formats/base/text.h"
#include "record/ops/op_handlers.h"
#include "replay/cause/shorten.h"

enum { USUAL_MAX_REACTION = 1000000 };

bool task_add_output(struct task *task, struct new_output *output, size_t usual_max,
                     bool has_failed)
{
    struct redact_options options = request_redaction(task->request);
    size_t count = 0;
    new_output_end(output);
    bool ok = !live_redaction_may_mask(task->session->redaction, &options) ||
              live_redaction_mask_lines(task->session->redaction, &options, &output->text, &count,
                                        &task->err);
    if (redact_is_wanted(&options))
        json_set(task->reply, "masked",
                 cJSON_CreateNumber(MAX((double)count, json_number(task->reply, "masked", 0))));
    redact_options_free(&options);
    size_t max = (size_t)json_number(task->request, "maxBytes", (double)usual_max);
    size_t left_out = output_shorten(&output->text, max, has_failed);
    json_set(task->reply, "output", cJSON_CreateString(buf_string(&output->text)));
    if (left_out)
        json_set(task->reply, "linesLeftOut", cJSON_CreateNumber((double)left_out));
    if (left_out || output->is_truncated)
        json_set(task->reply, "truncated", cJSON_CreateTrue());
    return ok;
}

bool task_add_reaction(struct task *task, struct new_output *output, const char *typed)
{
    enum question_class class = session_question(task->session).class;
    new_output_end(output);
    new_output_drop_echo(output, typed);
    if (output->has_redrawn || class == CLASS_MENU)
        json_set(task->reply, "redrawn", cJSON_CreateTrue());
    return task_add_output(task, output, USUAL_MAX_REACTION, false);
}

bool task_add_question(struct task *task, struct question question)
{
    const struct grid *grid = term_screen(task->session->term)->grid;
    struct line line = {0};
    line_read(&line, grid, question.row);
    buf_add_char(&line.text, '\n');
    bool ok = task_mask_lines(task, &line.text) && op_read(task);
    text_trim_end(&line.text, " \n");
    cJSON *waiting = cJSON_AddObjectToObject(task->reply, "waiting");
    json_add_text(waiting, "class", question_class_name(question.class));
    json_add_text(waiting, "line", question.class == CLASS_SCREEN ? "" : buf_string(&line.text));
    line_free(&line);
    return ok;
}
