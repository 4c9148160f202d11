#include "formats/config/config.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { MAX_CONFIG = 1000000 };

static const struct setting settings[] = {{"rules", SETTING_LIST, NULL},
                                          {"dangerWords", SETTING_TEXTS, NULL},
                                          {"onDanger", SETTING_CHOICE, "human|decider"},
                                          {"onUnanswered", SETTING_OBJECT, NULL},
                                          {"deciders", SETTING_OBJECT, NULL},
                                          {"look", SETTING_OBJECT, NULL},
                                          {0}};

static bool add_layer(struct config *config, const char *path, bool is_trusted, struct error *err)
{
    struct config_layer *layer = &config->layers[config->count++];
    *layer = (struct config_layer){.name = mem_string(path), .is_trusted = is_trusted};
    return buf_read_file(&layer->text, path, MAX_CONFIG, err) && layer_parse(layer, err) &&
           layer_check(layer, layer->root, settings, err);
}

/* Takes over the path, which may be NULL. */
static bool add_if_present(struct config *config, char *path, bool is_trusted, struct error *err)
{
    struct stat status;
    bool ok = true;
    if (path && stat(path, &status) == 0)
        ok = S_ISREG(status.st_mode) ? add_layer(config, path, is_trusted, err)
                                     : fail(err, "%s is not a regular file", path);
    free(path);
    return ok;
}

static char *user_path(void)
{
    const char *folder = getenv("XDG_CONFIG_HOME");
    const char *home = getenv("HOME");
    if (folder && *folder == '/')
        return format_string("%s/ttyreel/config.json", folder);
    return home && *home ? format_string("%s/.config/ttyreel/config.json", home) : NULL;
}

static char *project_path(const char *folder)
{
    return format_string("%s%s.ttyreel.json", folder ? folder : "", folder ? "/" : "");
}

bool config_load(struct config *config, const struct config_plan *plan, struct error *err)
{
    *config = (struct config){0};
    return (plan->skips_files ||
            (add_if_present(config, user_path(), true, err) &&
             add_if_present(config, project_path(plan->folder), false, err))) &&
           (!plan->policy || add_layer(config, plan->policy, true, err));
}

void config_free(struct config *config)
{
    while (config->count > 0)
        layer_free(&config->layers[--config->count]);
}
