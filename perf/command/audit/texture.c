#include "texture.h"

#include <string.h>

roost_code texture_create(void *user, const roost_texture_info *info, roost_object *handle)
{
    audit *a = user;
    const roost_texture *texture = info->texture;
    bool is_partial = texture->first_level > 0;
    if (texture->first_level >= MOST_LEVELS) {
        audit_fault(a, OBJECT_TEXTURE, "starts past the end of any chain");
        return ROOST_INVALID;
    }
    mip_chain *chain = is_partial ? heap_alloc(&a->heap, sizeof *chain) : NULL;
    object *made = chain || !is_partial ? audit_create(a, OBJECT_TEXTURE, texture->size, 0) : NULL;
    if (!made) {
        heap_free(&a->heap, chain, sizeof *chain);
        return ROOST_NO_MEMORY;
    }
    if (chain)
        *chain = (mip_chain){.format = texture->format,
                             .full_width = texture->full_width,
                             .full_height = texture->full_height,
                             .first_level = texture->first_level,
                             .base_level = texture->first_level};
    made->chain = chain;
    made->small_bytes = texture->size;
    made->path = info->path;
    return audit_hand_over(made, handle);
}

static size_t side_at(uint32_t full_side, uint32_t level)
{
    return full_side >> level ? full_side >> level : 1;
}

/* Of the first `height` rows of a level. */
static size_t rows_size(const mip_chain *chain, uint32_t level, size_t height)
{
    size_t width = side_at(chain->full_width, level);
    if (chain->format == ROOST_PIXELS_RGBA8)
        return width * height * 4;
    return (width + 3) / 4 * ((height + 3) / 4) * (chain->format <= ROOST_PIXELS_DXT1A ? 8 : 16);
}

static roost_code refuse(audit *a, const char *what)
{
    audit_fault(a, OBJECT_TEXTURE, what);
    return ROOST_INVALID;
}

static roost_code fill_finer(audit *a, mip_chain *chain, const roost_texture_slice *slice)
{
    uint32_t index = slice->first_level + slice->level;
    if (!chain || index >= chain->base_level)
        return refuse(a, "was filled in a level that is sampled");
    mip_level *level = &chain->finer[index];
    if (!level->bytes) {
        level->size = rows_size(chain, index, side_at(chain->full_height, index));
        if (!(level->bytes = heap_alloc(&a->heap, level->size)))
            return ROOST_NO_MEMORY;
    }
    if (slice->format != chain->format || slice->width != side_at(chain->full_width, index) ||
        rows_size(chain, index, slice->y) != level->filled || slice->size > level->size - level->filled)
        return refuse(a, "was filled out of order");
    memcpy(level->bytes + level->filled, slice->bytes, slice->size);
    level->filled += slice->size;
    return ROOST_OK;
}

roost_code texture_fill(void *user, roost_object handle, const roost_texture_slice *slice)
{
    audit *a = user;
    object *texture = audit_find(a, handle, OBJECT_TEXTURE, AUDIT_STALE);
    if (!texture)
        return ROOST_INVALID;
    if (texture->is_complete && !a->swaps_textures)
        return fill_finer(a, texture->chain, slice);
    return audit_fill(a, texture, slice->offset, slice->bytes, slice->size, slice->is_last);
}

static void free_levels(audit *a, mip_chain *chain, uint32_t end)
{
    for (mip_level *level = chain->finer; level < chain->finer + end; level++) {
        heap_free(&a->heap, level->bytes, level->size);
        *level = (mip_level){0};
    }
}

void texture_destroy(void *user, roost_object handle)
{
    audit *a = user;
    const object *texture = audit_peek(a, handle);
    if (texture && texture->kind == OBJECT_TEXTURE && texture->chain) {
        free_levels(a, texture->chain, texture->chain->first_level);
        heap_free(&a->heap, texture->chain, sizeof *texture->chain);
    }
    audit_destroy(a, handle, OBJECT_TEXTURE);
}

void texture_set_base_level(void *user, roost_object handle, uint32_t level)
{
    object *texture = audit_find(user, handle, OBJECT_TEXTURE, AUDIT_STALE);
    if (!texture)
        return;
    mip_chain *chain = texture->chain;
    bool is_filled = texture->is_complete && level <= (chain ? chain->first_level : 0);
    for (uint32_t i = level; is_filled && chain && i < chain->first_level; i++)
        is_filled = chain->finer[i].bytes && chain->finer[i].filled == chain->finer[i].size;
    if (!is_filled) {
        audit_fault(user, OBJECT_TEXTURE, "was sampled from a level that is not filled");
    } else if (chain) {
        free_levels(user, chain, level);
        chain->base_level = level;
    }
}

static void take_image(object *to, const object *from)
{
    to->uses = from->uses;
    to->bytes = from->bytes;
    to->size = from->size;
    to->filled = from->filled;
    to->chain = from->chain;
}

void texture_swap(void *user, roost_object handle, roost_object replacement_handle)
{
    object *texture = audit_find(user, handle, OBJECT_TEXTURE, AUDIT_STALE);
    object *replacement = audit_find(user, replacement_handle, OBJECT_TEXTURE, AUDIT_STALE);
    if (!texture || !replacement)
        return;
    if (!texture->is_complete || !replacement->is_complete) {
        audit_fault(user, OBJECT_TEXTURE, "was swapped before it was complete");
    } else if (texture == replacement || replacement->users ||
               strcmp(texture->path, replacement->path) != 0) {
        audit_fault(user, OBJECT_TEXTURE, "was swapped with one that is not its replacement");
    } else {
        object old = *texture;
        take_image(texture, replacement);
        take_image(replacement, &old);
        replacement->is_complete = false; /* its name must never be used */
    }
}

bool texture_lacks_detail(const object *upload)
{
    return upload && upload->chain && upload->chain->base_level > 0;
}

size_t texture_finer_bytes(const object *upload)
{
    size_t sum = 0;
    for (uint32_t i = 0; upload && upload->chain && i < upload->chain->first_level; i++)
        sum += upload->chain->finer[i].size;
    return sum;
}
