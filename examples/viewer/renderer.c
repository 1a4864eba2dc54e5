/* Roost's renderer callbacks on OpenGL 3.3: with upload.c and textures.c, the start for a renderer of your
 * own. */
#include "scene.h"

#include <stdlib.h>
#include <string.h>

/* The path and the assets last as long as the batch; the two arrays must be copied. */
scene_node *scene_add(node_list *list, const roost_batch_info *info)
{
    scene_node *node =
        malloc(sizeof *node + info->count * (sizeof(roost_identity) + sizeof(roost_transform)));
    if (!node)
        return NULL;
    *node = (scene_node){.path = info->path,
                         .asset = info->asset,
                         .building = info->building,
                         .visibility_end = info->appearance.visibility_end,
                         .count = info->count,
                         .transforms = (roost_transform *)(node->identities + info->count)};
    memcpy(node->identities, info->identities, info->count * sizeof(roost_identity));
    memcpy(node->transforms, info->transforms, info->count * sizeof(roost_transform));
    LIST_ADD(list, node);
    return node;
}

void scene_remove(scene_node *node)
{
    LIST_DROP(node);
    free(node->effects);
    free(node);
}

static roost_code create_batch(void *user, const roost_batch_info *info, roost_object *object)
{
    scene *nodes = user;
    *object = (uintptr_t)scene_add(&nodes->models, info);
    return *object ? ROOST_OK : ROOST_NO_MEMORY;
}

static roost_code create_instance(void *user, roost_object group, const roost_instance_info *info,
                                  roost_object *object)
{
    scene *nodes = user;
    scene_node *node = scene_add(&nodes->models, &(roost_batch_info){.path = info->path,
                                                                     .asset = info->asset,
                                                                     .transforms = info->transform,
                                                                     .identities = info->identity,
                                                                     .count = 1,
                                                                     .appearance = info->appearance,
                                                                     .building = info->building});
    if (!node)
        return ROOST_NO_MEMORY;
    node->is_animated = true;
    node->playback = *info->playback;
    node->playback_clock_ms = nodes->clock_ms;
    *object = (uintptr_t)node;
    return ROOST_OK;
}

/* Transforms go to the GPU every frame, so changing the copy is all that a move takes. */
static roost_code update_node(void *user, roost_object object, const roost_update_info *update)
{
    scene_node *node = (scene_node *)(uintptr_t)object;
    for (uint32_t i = 0; i < update->count; i++)
        node->transforms[update->indices[i]] = update->transforms[i];
    return ROOST_OK;
}

static roost_code update_instances(void *user, roost_object group, const roost_update_info *update)
{
    for (uint32_t i = 0; i < update->count; i++)
        ((scene_node *)(uintptr_t)update->instances[i])->transforms[0] = update->transforms[i];
    return ROOST_OK;
}

static void destroy_node(void *user, roost_object object)
{
    scene_remove((scene_node *)(uintptr_t)object);
}

static roost_code create_buildings(void *user, const roost_batch_info *info, roost_object *object)
{
    scene *nodes = user;
    *object = (uintptr_t)scene_add(&nodes->buildings, info);
    return *object ? ROOST_OK : ROOST_NO_MEMORY;
}

static GLuint upload_layers(const roost_terrain_info *info)
{
    gpu_layer layers[ROOST_TILE_CHUNKS][ROOST_CHUNK_LAYERS];
    for (uint32_t c = 0; c < ROOST_TILE_CHUNKS; c++) {
        const roost_terrain_chunk *chunk = &info->terrain->chunks[c];
        for (uint32_t i = 0; i < ROOST_CHUNK_LAYERS; i++) {
            const roost_terrain_layer *layer = &chunk->layers[i];
            layers[c][i] = (gpu_layer){.slot = -1, .scale = 1};
            if (i < chunk->layer_count && info->textures[layer->texture])
                layers[c][i] = (gpu_layer){layer->slot,
                                           layer->flags & ROOST_LAYER_GLOWS ? -layer->scale : layer->scale,
                                           {layer->velocity[0], layer->velocity[1]}};
        }
    }
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_UNIFORM_BUFFER, buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof layers, layers, GL_STATIC_DRAW);
    return buffer;
}

static roost_code create_terrain(void *user, const roost_terrain_info *info, roost_object *object)
{
    scene *nodes = user;
    terrain_node *node = malloc(sizeof *node);
    if (!node)
        return ROOST_NO_MEMORY;
    *node = (terrain_node){.info = *info, .layers = upload_layers(info)};
    LIST_ADD(&nodes->terrains, node);
    *object = (uintptr_t)node;
    return ROOST_OK;
}

static void destroy_terrain(void *user, roost_object object)
{
    terrain_node *node = (terrain_node *)(uintptr_t)object;
    glDeleteBuffers(1, &node->layers);
    LIST_DROP(node);
    free(node);
}

static roost_code create_water(void *user, const roost_water_info *info, roost_object *object)
{
    scene *nodes = user;
    water_node *node = malloc(sizeof *node);
    if (!node)
        return ROOST_NO_MEMORY;
    node->asset = info->asset;
    LIST_ADD(&nodes->waters, node);
    *object = (uintptr_t)node;
    return ROOST_OK;
}

static void destroy_water(void *user, roost_object object)
{
    water_node *node = (water_node *)(uintptr_t)object;
    LIST_DROP(node);
    free(node);
}

static roost_code create_horizon(void *user, const roost_horizon_info *info, roost_object *object)
{
    scene *nodes = user;
    horizon_node *node = malloc(sizeof *node);
    if (!node)
        return ROOST_NO_MEMORY;
    node->info = *info;
    LIST_ADD(&nodes->horizons, node);
    *object = (uintptr_t)node;
    return ROOST_OK;
}

static void destroy_horizon(void *user, roost_object object)
{
    horizon_node *node = (horizon_node *)(uintptr_t)object;
    LIST_DROP(node);
    free(node);
}

roost_renderer scene_renderer(scene *nodes)
{
    roost_renderer renderer = upload_renderer();
    renderer.user = nodes;
    renderer.create_batch = renderer.create_placeholders = create_batch;
    renderer.destroy_batch = renderer.destroy_placeholders = destroy_node;
    renderer.create_instance = create_instance;
    renderer.destroy_instance = destroy_node;
    renderer.create_buildings = create_buildings;
    renderer.destroy_buildings = destroy_node;
    renderer.update_batch = renderer.update_placeholders = renderer.update_buildings = update_node;
    renderer.update_group = update_instances;
    renderer.create_terrain = create_terrain;
    renderer.destroy_terrain = destroy_terrain;
    renderer.create_water = create_water;
    renderer.destroy_water = destroy_water;
    renderer.create_horizon = create_horizon;
    renderer.destroy_horizon = destroy_horizon;
    return renderer;
}
