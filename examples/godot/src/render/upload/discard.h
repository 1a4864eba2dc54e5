/* Textures that wait to be freed. Now and then, freeing one has the allocator give many megabytes back to the
 * system, which takes most of a budget and which nothing can foresee. So they are freed as a frame begins. */
#ifndef ROOST_GODOT_DISCARD_H
#define ROOST_GODOT_DISCARD_H

#include "binding/types.h"

#define MAX_DISCARDS 1024U

/* Zeroed, it is empty. */
typedef struct discard_list {
    struct {
        gd_rid texture;
        size_t size;
    } items[MAX_DISCARDS];
    uint32_t count;
    size_t bytes;
} discard_list;

/* Frees the texture at once if too much is waiting. */
void discard_texture(discard_list *list, gd_rid texture, size_t size);
/* False if none was waiting. */
bool discard_free_one(discard_list *list);

#endif
