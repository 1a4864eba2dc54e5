/* The names of a tile's ground textures, and the draws that bind them. */
#include "terrain.h"

#include <roost/m2/checked.h>
#include <roost/m2/path.h>

#include <stdio.h>

static roost_code over_limit(const rst_terrain_builder *builder, const char *tag)
{
    return rst_fail(builder->context->error, ROOST_OVER_LIMIT, "%s: %s: over the limit of %u ground textures",
                    builder->painted->path, tag, ROOST_MAX_GROUND_TEXTURES);
}

/* A name without a normal form stays as it is, so that loading it fails with the cause. */
static roost_code add_name(rst_terrain_builder *builder, const char *name)
{
    char normal[ROOST_MAX_PATH];
    const char *kept = rst_path_normalize(normal, name, NULL) ? name : normal;
    size_t size = strlen(kept) + 1;
    memcpy(builder->names + builder->names_size, kept, size);
    builder->names_size += size;
    return ++builder->texture_count % 32 ? ROOST_OK
                                         : rst_checked_proceed(builder->context, builder->painted->path);
}

static roost_code read_paths(rst_terrain_builder *builder, rst_view text)
{
    if (text.size > ROOST_MAX_GROUND_TEXTURES * ROOST_MAX_PATH)
        return over_limit(builder, "MTEX");
    while (text.size && !text.data[text.size - 1])
        text.size--;
    builder->names = rst_checked_alloc(builder->context, builder->painted->path, text.size + 1);
    roost_code code = builder->names ? ROOST_OK : ROOST_NO_MEMORY;
    for (size_t at = 0, length; !code && at < text.size; at += length + 1) {
        if (builder->texture_count == ROOST_MAX_GROUND_TEXTURES)
            return over_limit(builder, "MTEX");
        char name[ROOST_MAX_PATH + 1] = {0}; /* an overlong one is cut, but stays overlong */
        length = strnlen((const char *)text.data + at, text.size - at);
        memcpy(name, text.data + at, rst_min((uint32_t)length, ROOST_MAX_PATH));
        code = add_name(builder, name);
    }
    return code;
}

static roost_code read_file_ids(rst_terrain_builder *builder, rst_view ids)
{
    const rst_context *context = builder->context;
    size_t count = ids.size / 4;
    if (count > ROOST_MAX_GROUND_TEXTURES)
        return over_limit(builder, "MDID");
    builder->names = rst_checked_alloc(context, builder->painted->path, count * ROOST_MAX_PATH);
    roost_code code = builder->names ? ROOST_OK : ROOST_NO_MEMORY;
    bool has_warned = false;
    for (size_t i = 0; !code && i < count; i++) {
        char name[ROOST_MAX_PATH];
        uint32_t id = rst_u32(ids.data + 4 * i);
        if (!context->resolve || !context->resolve(context->user, id, name)) {
            (void)snprintf(name, sizeof name, "file-id/%u.blp", id);
            if (!has_warned)
                rst_warn(context, ROOST_INCOMPLETE, "%s: MDID: file id %u needs a listfile that has its path",
                         builder->painted->path, id);
            has_warned = true;
        }
        name[ROOST_MAX_PATH - 1] = '\0';
        code = add_name(builder, name);
    }
    return code;
}

roost_code rst_read_ground_textures(rst_terrain_builder *builder)
{
    const rst_tile_file *file = builder->painted;
    return file->mdid.size && !file->mtex.size ? read_file_ids(builder, file->mdid)
                                               : read_paths(builder, file->mtex);
}

/* The draw's texture count if it lacks that one. */
static uint32_t slot_of(const roost_terrain_draw *draw, uint16_t texture)
{
    uint32_t slot = 0;
    while (slot < draw->texture_count && draw->textures[slot] != texture)
        slot++;
    return slot;
}

static uint32_t count_lacking(const roost_terrain_draw *draw, const roost_terrain_chunk *chunk)
{
    uint32_t lacking = 0;
    for (uint32_t i = 0; i < chunk->layer_count; i++) {
        bool is_new = slot_of(draw, chunk->layers[i].texture) == draw->texture_count;
        for (uint32_t earlier = 0; is_new && earlier < i; earlier++)
            is_new = chunk->layers[earlier].texture != chunk->layers[i].texture;
        lacking += is_new;
    }
    return lacking;
}

/* The draw that needs the fewest more textures for the chunk, or a new one. */
static uint32_t choose_draw(rst_terrain_builder *builder, const roost_terrain_chunk *chunk)
{
    uint32_t best = builder->draw_count;
    uint32_t fewest = UINT32_MAX;
    for (uint32_t i = 0; fewest && i < builder->draw_count; i++) {
        uint32_t lacking = count_lacking(&builder->draws[i], chunk);
        if (lacking < fewest && builder->draws[i].texture_count + lacking <= ROOST_TERRAIN_DRAW_TEXTURES) {
            best = i;
            fewest = lacking;
        }
    }
    if (best == builder->draw_count)
        builder->draws[builder->draw_count++] = (roost_terrain_draw){0};
    return best;
}

roost_code rst_plan_draws(rst_terrain_builder *builder)
{
    uint32_t compared = 0;
    for (uint32_t i = 0; i < ROOST_TILE_CHUNKS; i++) {
        roost_terrain_chunk *chunk = &builder->chunks[i];
        builder->draw_of_chunk[i] = (uint8_t)choose_draw(builder, chunk);
        roost_terrain_draw *draw = &builder->draws[builder->draw_of_chunk[i]];
        for (roost_terrain_layer *layer = chunk->layers; layer < chunk->layers + chunk->layer_count;
             layer++) {
            layer->slot = (uint8_t)slot_of(draw, layer->texture);
            if (layer->slot == draw->texture_count)
                draw->textures[draw->texture_count++] = layer->texture;
        }
        draw->chunk_count++;
        draw->index_count += chunk->index_count;
        compared += builder->draw_count;
        if (compared >= 1024) {
            compared = 0;
            if (rst_checked_proceed(builder->context, builder->root.path))
                return ROOST_CANCELLED;
        }
    }
    return ROOST_OK;
}
