#include "formats/base/paths.h"

#include "formats/base/buf.h"
#include "formats/base/text.h"

const char *path_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_beside(const char *path, const char *name)
{
    int folder_length = *name == '/' ? 0 : (int)(path_file_name(path) - path);
    return format_string("%.*s%s", folder_length, path, name);
}

bool path_has_ending(const char *path, const char *endings)
{
    const char *ending = text_after(strrchr(path, '.'), ".");
    return ending && text_choice(endings, ending) >= 0;
}
