#include "record/ops/op_handlers.h"

#include "record/ops/replies.h"

bool task_open_redactor(struct task *task, struct redactor **reader)
{
    struct redact_options options = request_redaction(task->request);
    bool redacts = redact_is_wanted(&options);
    *reader =
        redacts ? live_redaction_reader(task->session->redaction, &options, &task->err) : NULL;
    redact_options_free(&options);
    return !redacts || *reader;
}

bool task_mask_json(struct task *task, cJSON *object)
{
    struct redactor *reader;
    bool ok = task_open_redactor(task, &reader);
    if (reader)
        redactor_mask_json(reader, object);
    redactor_free(reader);
    return ok;
}

bool task_mask_lines(struct task *task, struct buf *lines)
{
    struct redact_options options = request_redaction(task->request);
    bool ok = !live_redaction_may_mask(task->session->redaction, &options) ||
              live_redaction_mask_lines(task->session->redaction, &options, lines, &(size_t){0},
                                        &task->err);
    redact_options_free(&options);
    return ok;
}
