#include "layer.h"

#include <roost/m2/path.h>

#include <string.h>

roost_code rst_lookup_serve(rst_lookup *lookup, const rst_reader *file)
{
    lookup->is_answered = true;
    roost_code code = rst_reader_check_size(lookup->context, file);
    if (!code && lookup->hashes_content)
        code = rst_version_of_content(lookup->context, file, &lookup->version);
    return code ? code : lookup->use(lookup->user, file);
}

bool rst_walk_covers(const rst_walk *walk, const char *path, char normal[ROOST_MAX_PATH])
{
    size_t length = strlen(walk->folder);
    return rst_path_normalize(normal, path, NULL) == ROOST_OK &&
           (length == 0 || (strncmp(normal, walk->folder, length) == 0 && normal[length] == '/'));
}

void rst_layer_release(rst_layer *layer, void (*release)(void *block))
{
    if (!layer || --layer->references)
        return;
    if (layer->close)
        layer->close(layer);
    release(layer);
}
