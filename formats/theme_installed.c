/* The themes that Ghostty and kitty have installed: see theme.h. */
#include <dirent.h>
#include <stdlib.h>

#include "formats/base/text.h"
#include "formats/theme.h"

static const char *variable_or(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

static void add_folders_in(struct words *folders, const char *parent, int length)
{
    static const char *const places[] = {"ghostty/themes", "kitty/themes",
                                         "kitty/kitty-themes/themes"};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        words_add(folders, format_string("%.*s/%s", length, parent, places[i]));
}

/* The user's own come first. */
static void list_folders(struct words *folders)
{
    static const char *const own[] = {"KITTY_CONFIG_DIRECTORY", "GHOSTTY_RESOURCES_DIR"};
    char *config = format_string("%s/.config", variable_or("HOME", ""));
    char *data = format_string("%s/.local/share", variable_or("HOME", ""));
    char *parents = format_string("%s:%s:%s", variable_or("XDG_CONFIG_HOME", config),
                                  variable_or("XDG_DATA_HOME", data),
                                  variable_or("XDG_DATA_DIRS", "/usr/local/share:/usr/share"));
    for (const char *at = parents; at; at = text_after(strchr(at, ':'), ":"))
        add_folders_in(folders, at, (int)strcspn(at, ":"));
    for (size_t i = 0; i < COUNT_OF(own); i++)
        if (variable_or(own[i], NULL))
            words_add(folders, format_string("%s/themes", getenv(own[i])));
    words_add(folders, mem_string("/Applications/Ghostty.app/Contents/Resources/ghostty/themes"));
    free(parents);
    free(data);
    free(config);
}

/* Each list gets an entry for each theme. */
static void list_themes(struct words *names, struct words *paths)
{
    struct words folders = {0};
    list_folders(&folders);
    for (size_t i = 0; i < folders.count; i++) {
        struct dirent **entries = NULL;
        int count = scandir(folders.items[i], &entries, NULL, alphasort);
        for (int k = 0; k < count; k++) {
            const char *file = entries[k]->d_name;
            size_t length = strlen(file) - (text_ends_with(file, ".conf") ? strlen(".conf") : 0);
            if (*file != '.') {
                words_add(names, mem_string_part(file, length));
                words_add(paths, format_string("%s/%s", folders.items[i], file));
            }
            free(entries[k]);
        }
        free(entries);
    }
    words_free_with_strings(&folders);
}

char *theme_find_installed(const char *name)
{
    struct words names = {0};
    struct words paths = {0};
    char *path = NULL;
    list_themes(&names, &paths);
    for (size_t i = 0; !path && i < names.count; i++)
        if (theme_names_match(names.items[i], name))
            path = mem_string(paths.items[i]);
    words_free_with_strings(&names);
    words_free_with_strings(&paths);
    return path;
}

void theme_list_installed(struct words *names)
{
    struct words all = {0};
    struct words paths = {0};
    list_themes(&all, &paths);
    for (size_t i = 0; i < all.count; i++)
        if (!theme_named(all.items[i]) && !words_have(names, all.items[i]))
            words_add(names, mem_string(all.items[i]));
    words_free_with_strings(&all);
    words_free_with_strings(&paths);
}
