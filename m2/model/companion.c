/* Finds the files that belong to a model. */
#include "model.h"

#include <roost/m2/path.h>

bool rst_resolve_file_id(const rst_context *context, uint32_t file_id, char out[ROOST_MAX_PATH])
{
    char given[ROOST_MAX_PATH];
    return file_id && context->resolve && context->resolve(context->user, file_id, given) &&
           rst_path_normalize(out, given, NULL) == ROOST_OK;
}

static size_t stem_length(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strpbrk(dot, "/\\") ? (size_t)(dot - path) : strlen(path);
}

roost_code rst_fetch_companion(const rst_context *context, const rst_fetcher *fetcher, const char *model_path,
                               const char *suffix, uint32_t file_id, char path[ROOST_MAX_PATH],
                               rst_bytes *file)
{
    if (rst_resolve_file_id(context, file_id, path)) {
        roost_code code = fetcher->fetch(fetcher->user, path, file);
        if (code != ROOST_NOT_FOUND)
            return code;
    }
    size_t stem = stem_length(model_path);
    size_t suffix_size = strlen(suffix) + 1;
    if (stem + suffix_size > ROOST_MAX_PATH) {
        path[0] = '\0';
        return rst_fail(context->error, ROOST_OVER_LIMIT,
                        "%s: path length: with \"%s\" it is over the limit of %d bytes", model_path, suffix,
                        ROOST_MAX_PATH - 1);
    }
    memcpy(path, model_path, stem);
    memcpy(path + stem, suffix, suffix_size);
    return fetcher->fetch(fetcher->user, path, file);
}
