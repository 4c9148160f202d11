#include "formats/base/paths.h"

#include "formats/base/buf.h"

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
