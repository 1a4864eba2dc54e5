#include "describe_world.h"

#include "data/map_tiles.h"
#include "figures.h"
#include "json.h"

enum {
    CHUNKS_A_SIDE = 16,
    CELL_INDICES = 6 /* of a liquid */
};

/* One row for each distinct path that is placed, in order of path. */
static cJSON *tally(const char *const *paths, const roost_placement *placements, uint32_t count)
{
    names placed = {0};
    for (uint32_t i = 0; i < count; i++)
        names_add(&placed, paths[placements[i].path_index]);
    names_sort(&placed);
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0, run = 0; i < placed.count; i += run) {
        run = names_run(&placed, i);
        cJSON *row = add_row(list);
        cJSON_AddNumberToObject(row, "placements", (double)run);
        json_add_text(row, "path", placed.items[i]);
    }
    names_free(&placed);
    return list;
}

void describe_tile(cJSON *out, const roost_listing *listing)
{
    if (!listing)
        return;
    cJSON *models = tally(listing->model_paths, listing->placements, listing->placement_count);
    cJSON_AddNumberToObject(out, "placements", listing->placement_count);
    cJSON_AddNumberToObject(out, "models", cJSON_GetArraySize(models));
    cJSON_AddNumberToObject(out, "wmos", listing->building_count);
    double mean[3] = {0};
    for (uint32_t i = 0; i < listing->placement_count; i++)
        for (size_t axis = 0; axis < 3; axis++)
            mean[axis] += (double)listing->placements[i].transform.m[4 * axis + 3] / listing->placement_count;
    if (listing->placement_count)
        add_point(out, "mean_position", mean);
    else
        cJSON_AddNullToObject(out, "mean_position");
    cJSON_AddItemToObject(out, "model_list", models);
    cJSON_AddItemToObject(out, "wmo_list",
                          tally(listing->building_paths, listing->buildings, listing->building_count));
}

/* Adds the mean weight of each of the chunk's layers to its texture's share. */
static void add_chunk_weights(double *shares, const roost_terrain *terrain, uint32_t index)
{
    const roost_texture *blend = terrain->blend;
    const roost_terrain_chunk *chunk = &terrain->chunks[index];
    size_t side = blend->width / CHUNKS_A_SIDE; /* 0 where nothing is blended */
    uint32_t sums[ROOST_CHUNK_LAYERS] = {0};
    for (size_t y = 0; y < side; y++) {
        const uint8_t *row = blend->bytes + (index / CHUNKS_A_SIDE * side + y) * blend->levels[0].row_size;
        for (size_t x = 0; x < side; x++)
            for (size_t layer = 1; layer < ROOST_CHUNK_LAYERS; layer++)
                sums[layer] += row[4 * (index % CHUNKS_A_SIDE * side + x) + layer - 1];
    }
    double rest = 1;
    for (uint32_t layer = 1; side && layer < chunk->layer_count; layer++) {
        double weight = sums[layer] / (255.0 * (double)(side * side));
        shares[chunk->layers[layer].texture] += weight;
        rest -= weight;
    }
    if (chunk->layer_count && rest > 0)
        shares[chunk->layers[0].texture] += rest;
}

static cJSON *coverage(const roost_terrain *terrain)
{
    double shares[ROOST_MAX_GROUND_TEXTURES] = {0};
    double total = 0;
    for (uint32_t i = 0; i < ROOST_TILE_CHUNKS; i++)
        add_chunk_weights(shares, terrain, i);
    for (uint32_t i = 0; i < terrain->texture_count; i++)
        total += shares[i];
    for (uint32_t i = 0; total > 0 && i < terrain->texture_count; i++)
        shares[i] /= total;
    return cJSON_CreateDoubleArray(shares, (int)terrain->texture_count);
}

static void add_paths(cJSON *out, const char *key, const char *const *paths, uint32_t count)
{
    cJSON *list = cJSON_AddArrayToObject(out, key);
    for (uint32_t i = 0; i < count; i++) {
        cJSON *row = add_row(list);
        cJSON_AddNumberToObject(row, "index", i);
        json_add_text(row, "path", paths[i]);
    }
}

cJSON *describe_terrain(const roost_terrain *terrain)
{
    if (!terrain)
        return cJSON_CreateNull();
    uint32_t layers = 0;
    for (uint32_t i = 0; i < ROOST_TILE_CHUNKS; i++)
        layers += terrain->chunks[i].layer_count;
    const roost_mesh *mesh = terrain->mesh;
    const figure figures[] = {
        {"col", terrain->col},
        {"row", terrain->row},
        {"triangles", terrain->triangle_count},
        {"surface_area", mesh ? surface_area(mesh, 0, mesh->index_count) : 0},
        {"min_height", terrain->bounds.min[2]},
        {"max_height", terrain->bounds.max[2]},
        {"textures", terrain->texture_count},
        {"layers", layers},
        {"draws", terrain->draw_count},
    };
    cJSON *out = cJSON_CreateObject();
    add_figures(out, figures, GEN_COUNT(figures));
    cJSON_AddItemToObject(out, "coverage", coverage(terrain));
    add_paths(out, "texture_list", terrain->texture_paths, terrain->texture_count);
    return out;
}

/* Two of a cell's four corners are in both of its triangles. */
static double cell_height(const roost_mesh *mesh, uint32_t first_index)
{
    const float *corners[CELL_INDICES];
    double sum = 0;
    for (uint32_t i = 0; i < CELL_INDICES; i++) {
        corners[i] = corner_position(mesh, first_index + i);
        if (i < 3 || (corners[i] != corners[0] && corners[i] != corners[1] && corners[i] != corners[2]))
            sum += corners[i][2];
    }
    return sum / 4;
}

cJSON *describe_water(const roost_liquid *water)
{
    uint32_t cells = water ? water->cell_count : 0;
    double sum = 0;
    for (uint32_t i = 0; i < cells; i++)
        sum += cell_height(water->mesh, CELL_INDICES * i);
    cJSON *out = cJSON_CreateObject();
    cJSON_AddNumberToObject(out, "cells", cells);
    cJSON_AddItemToObject(out, "mean_height", cells ? cJSON_CreateNumber(sum / cells) : cJSON_CreateNull());
    return out;
}

static void list_groups(cJSON *list, const roost_building *building)
{
    for (uint32_t i = 0; i < building->group_count; i++) {
        const roost_building_group *group = building->groups[i];
        cJSON *row = add_row(list);
        cJSON_AddNumberToObject(row, "index", i);
        cJSON_AddBoolToObject(row, "loaded", !group->is_missing);
        cJSON_AddBoolToObject(row, "interior", (group->flags & ROOST_GROUP_INTERIOR) != 0);
        cJSON_AddNumberToObject(row, "triangles", group->triangle_count);
        cJSON_AddNumberToObject(row, "batches", group->draw_count);
        cJSON_AddNumberToObject(row, "portals", group->link_count);
        cJSON_AddNumberToObject(row, "doodads", group->doodad_count);
        json_add_text(row, "name", group->name);
    }
}

void describe_building(cJSON *out, const roost_building *building)
{
    double interior = 0;
    double area = 0;
    double collision = 0;
    double cells = 0;
    for (uint32_t i = 0; i < building->group_count; i++) {
        const roost_building_group *group = building->groups[i];
        interior += (group->flags & ROOST_GROUP_INTERIOR) != 0;
        collision += group->collision.triangle_count;
        cells += group->liquid ? group->liquid->cell_count : 0;
        for (uint32_t j = 0; j < group->draw_count; j++)
            area += surface_area(group->mesh, group->draws[j].first_index, group->draws[j].index_count);
    }
    const figure figures[] = {
        {"groups", building->group_count},
        {"interior_groups", interior},
        {"materials", building->material_count},
        {"portals", building->portal_count},
        {"doodads", building->doodad_count},
        {"lights", building->light_count},
        {"textures", building->texture_count},
        {"triangles", building->triangle_count},
        {"surface_area", area},
        {"collision_triangles", collision},
        {"liquid_cells", cells},
    };
    add_figures(out, figures, GEN_COUNT(figures));
    add_bounds(out, &building->bounds);
    list_groups(cJSON_AddArrayToObject(out, "group_list"), building);
    add_paths(out, "texture_list", building->texture_paths, building->texture_count);
}

void describe_map(cJSON *out, const roost_map *map)
{
    map_tiles listed = {0};
    tile_coord tiles[MAP_TILES];
    map_tiles_add_set(&listed, map->listed_tiles);
    size_t count = map_tiles_list(&listed, tiles);
    cJSON_AddNumberToObject(out, "tiles", (double)count);
    cJSON_AddNumberToObject(out, "present_tiles", map->tile_count);
    cJSON_AddNumberToObject(out, "wmos", map->is_building);
    cJSON_AddItemToObject(out, "start", cJSON_CreateFloatArray(map->start, 3));
    cJSON *list = cJSON_AddArrayToObject(out, "tile_list");
    for (size_t i = 0; i < count; i++) {
        cJSON *row = add_row(list);
        cJSON_AddNumberToObject(row, "col", tiles[i].col);
        cJSON_AddNumberToObject(row, "row", tiles[i].row);
        cJSON_AddBoolToObject(row, "present", (map->tiles[tiles[i].row] >> tiles[i].col & 1) != 0);
    }
    cJSON_AddItemToObject(out, "wmo_list",
                          tally(&map->building_path, &(roost_placement){0}, map->is_building));
}
