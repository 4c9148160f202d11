#include "snap/output_format.h"

#include "formats/base/text.h"

static bool honours(struct output output, const char *option)
{
    return text_choice(output.format->options, option) >= 0;
}

/* What else the option needs to have any effect, or NULL. */
static const char *missing_for(const char *option, const struct look_options *look)
{
    bool has_window = look->window || look->title || look->frame.bar_style >= 0;
    if (strcmp(option, "bar-height") == 0 && !has_window)
        return "--window";
    if (strcmp(option, "shadow") == 0 && look->frame.margin == 0)
        return "a --margin above 0";
    return NULL;
}

bool outputs_check_options(const struct output *outputs, size_t count, const struct words *given,
                           const struct look_options *look, struct error *err)
{
    for (size_t i = 0; count > 0 && i < given->count; i++) {
        const char *option = given->items[i];
        size_t taker = 0;
        while (taker < count && !honours(outputs[taker], option))
            taker++;
        if (taker == count)
            return fail(err, "--%s does not apply to %s%s", option, outputs->format->name,
                        count > 1 ? ", nor to the other outputs" : "");
        if (missing_for(option, look))
            return fail(err, "--%s goes with %s", option, missing_for(option, look));
    }
    return true;
}

bool output_check_hiding(struct output output, const struct look_options *look, struct error *err)
{
    return !look->crop || honours(output, "crop") ||
           fail(err, "--crop %s does not apply to %s, so %s would show what it hides", look->crop,
                output.format->name, output.path);
}
