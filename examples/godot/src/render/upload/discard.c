#include "render/upload/discard.h"

#include <godot/RenderingServer.h>

#define MAX_BYTES ((size_t)64 << 20)

void discard_texture(discard_list *list, gd_rid texture, size_t size)
{
    if (list->count == MAX_DISCARDS || list->bytes + size > MAX_BYTES) {
        gd_RenderingServer_free_rid(texture);
        return;
    }
    list->items[list->count].texture = texture;
    list->items[list->count++].size = size;
    list->bytes += size;
}

bool discard_free_one(discard_list *list)
{
    if (!list->count)
        return false;
    gd_RenderingServer_free_rid(list->items[--list->count].texture);
    list->bytes -= list->items[list->count].size;
    return true;
}
