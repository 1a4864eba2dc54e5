#include <roost/m2/context.h>
#include <roost/m2/path.h>

#include <string.h>

static bool is_separator(char c)
{
    return c == '/' || c == '\\';
}

static size_t append_lowered(char *out, size_t used, const char *name, size_t length)
{
    if (used)
        out[used++] = '/';
    for (size_t i = 0; i < length; i++)
        out[used++] = rst_lowered(name[i]);
    return used;
}

roost_code rst_path_normalize(char out[ROOST_MAX_PATH], const char *path, roost_error *error)
{
    if (!path)
        return rst_fail(error, ROOST_INVALID, "path: it is NULL");
    if (strnlen(path, ROOST_MAX_PATH) == ROOST_MAX_PATH)
        return rst_fail(error, ROOST_OVER_LIMIT, "%.60s...: path length: over the limit of %d bytes", path,
                        ROOST_MAX_PATH - 1);
    if (is_separator(path[0]) || (path[0] && path[1] == ':'))
        return rst_fail(error, ROOST_INVALID, "%s: path: it must be relative to the data root", path);

    size_t used = 0;
    for (const char *name = path; *name;) {
        size_t length = strcspn(name, "/\\");
        if (length == 2 && name[0] == '.' && name[1] == '.')
            return rst_fail(error, ROOST_INVALID, "%s: path: \"..\" could leave the data root", path);
        if (length > 1 || (length == 1 && name[0] != '.'))
            used = append_lowered(out, used, name, length);
        name += length + (name[length] != '\0');
    }
    out[used] = '\0';
    if (used == 0)
        return rst_fail(error, ROOST_INVALID, "\"%s\": path: it is empty", path);
    if (used >= 4 && (strcmp(out + used - 4, ".mdx") == 0 || strcmp(out + used - 4, ".mdl") == 0))
        memcpy(out + used - 4, ".m2", 4);
    return ROOST_OK;
}
