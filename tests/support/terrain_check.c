#include "terrain_check.h"

#include "require.h"

#include <generate/map.h>

#include <math.h>
#include <string.h>

#define FILE_NAME "sample"
#define SAMPLE_TILE 32

static uint32_t index_at(const roost_mesh *mesh, size_t at)
{
    REQUIRE(at < mesh->index_count);
    uint32_t vertex = mesh->index_size == 2 ? mesh->indices[at] : ((const uint32_t *)mesh->index_data)[at];
    REQUIRE(vertex < mesh->vertex_count);
    return vertex;
}

const float *mesh_corner(const roost_mesh *mesh, size_t at)
{
    REQUIRE(mesh->attributes[0].semantic == ROOST_ATTRIBUTE_POSITION);
    return (const float *)((const char *)mesh->vertex_data +
                           (size_t)index_at(mesh, at) * mesh->layout.stride + mesh->attributes[0].offset);
}

static void check_inside(const float point[3], const roost_box *box)
{
    for (int i = 0; i < 3; i++)
        REQUIRE(isfinite(point[i]) && point[i] >= box->min[i] && point[i] <= box->max[i]);
}

static void check_nested(const roost_box *inner, const roost_box *outer)
{
    check_inside(inner->min, outer);
    check_inside(inner->max, outer);
}

static void check_chunk(const roost_terrain *terrain, const roost_terrain_draw *draw, uint32_t number,
                        const roost_mesh *mesh)
{
    const roost_terrain_chunk *chunk = &terrain->chunks[number];
    REQUIRE(chunk->index_count == 12U * rst_popcount(~chunk->holes));
    REQUIRE(chunk->layer_count <= ROOST_CHUNK_LAYERS);
    check_nested(&chunk->bounds, &draw->bounds);
    for (const roost_terrain_layer *layer = chunk->layers; layer < chunk->layers + chunk->layer_count;
         layer++) {
        REQUIRE(layer->slot < draw->texture_count && draw->textures[layer->slot] == layer->texture);
        REQUIRE(layer->texture < terrain->texture_count && layer->scale > 0);
    }
    for (uint32_t at = chunk->first_index; at < chunk->first_index + chunk->index_count; at++) {
        const roost_terrain_vertex *vertex = (const roost_terrain_vertex *)mesh_corner(mesh, at);
        REQUIRE(vertex->chunk == number && index_at(mesh, at) / ROOST_CHUNK_VERTICES == number);
        REQUIRE((vertex->normal[0] || vertex->normal[1] || vertex->normal[2]) && vertex->color[3] == 255);
        check_inside(vertex->position, &chunk->bounds);
    }
}

/* Weights sum to at most 255, and only a layer that exists has any. */
static void check_square(const roost_texture *blend, size_t number, uint32_t layer_count)
{
    for (size_t i = 0; i < 4096; i++) {
        const uint8_t *texel =
            blend->bytes + 4 * ((number / 16 * 64 + i / 64) * 1024 + number % 16 * 64 + i % 64);
        REQUIRE(texel[0] + texel[1] + texel[2] <= 255 && (texel[3] == 0 || texel[3] == 255));
        REQUIRE((layer_count > 1 || !texel[0]) && (layer_count > 2 || !texel[1]) &&
                (layer_count > 3 || !texel[2]));
    }
}

void terrain_check(const roost_terrain *terrain, const roost_mesh *mesh, const roost_texture *blend)
{
    bool is_drawn[ROOST_TILE_CHUNKS] = {0};
    uint32_t indices = 0;
    uint32_t chunks = 0;
    REQUIRE(blend->format == ROOST_PIXELS_RGBA8 && blend->level_count == 1 && blend->width == blend->height);
    REQUIRE(blend->width == 1024 || (blend->width == 1 && memcmp(blend->bytes, "\0\0\0", 4) == 0));
    REQUIRE(blend->size == 4 * blend->width * blend->width && blend->levels[0].size == blend->size);
    for (const roost_terrain_draw *draw = terrain->draws; draw < terrain->draws + terrain->draw_count;
         draw++) {
        REQUIRE(draw->first_index == indices && draw->first_chunk == chunks && draw->chunk_count);
        REQUIRE(draw->texture_count <= ROOST_TERRAIN_DRAW_TEXTURES);
        check_nested(&draw->bounds, &terrain->bounds);
        for (uint32_t i = 0; i < draw->chunk_count; i++) {
            uint8_t number = terrain->chunk_order[chunks++];
            const roost_terrain_chunk *chunk = &terrain->chunks[number];
            REQUIRE(!is_drawn[number] && chunk->first_index == indices);
            is_drawn[number] = true;
            indices += chunk->index_count;
            check_chunk(terrain, draw, number, mesh);
            if (chunk->index_count && blend->width > 1)
                check_square(blend, number, chunk->layer_count);
        }
        REQUIRE(indices == draw->first_index + draw->index_count);
    }
    REQUIRE(chunks == ROOST_TILE_CHUNKS && indices == 3 * terrain->triangle_count);
    REQUIRE(indices ? mesh->kind == ROOST_MESH_TERRAIN && mesh->index_count == indices : !mesh);
    for (uint32_t i = 0; i < terrain->texture_count; i++)
        REQUIRE(strlen(terrain->texture_paths[i]) <= ROOST_MAX_PATH);
}

void liquid_check(const roost_liquid *liquid, const roost_mesh *mesh)
{
    uint32_t at = 0;
    for (const roost_liquid_draw *draw = liquid->draws; draw < liquid->draws + liquid->draw_count; draw++) {
        REQUIRE(draw->first_index == at && draw->index_count && draw->kind <= ROOST_LIQUID_SLIME);
        REQUIRE(draw->frame_count && draw->first_frame + draw->frame_count <= liquid->texture_count);
        check_nested(&draw->bounds, &liquid->bounds);
        for (; at < draw->first_index + draw->index_count; at++) {
            const roost_liquid_vertex *vertex = (const roost_liquid_vertex *)mesh_corner(mesh, at);
            check_inside(vertex->position, &draw->bounds);
            REQUIRE(isfinite(vertex->uv[0]) && isfinite(vertex->uv[1]) && vertex->depth >= 0);
        }
    }
    REQUIRE(mesh->kind == ROOST_MESH_LIQUID && at && at == mesh->index_count && at == 6 * liquid->cell_count);
    for (uint32_t i = 0; i < liquid->texture_count; i++)
        REQUIRE(strstr(liquid->texture_paths[i], ".blp"));
}

static roost_code conclude(const test_context *test, roost_code code)
{
    REQUIRE(test->live_blocks == 0 && test->warning_count <= 18);
    REQUIRE(!code || (test->error.code == code && strstr(test->error.message, FILE_NAME ": ")));
    return code;
}

/* The middle of a mesh's first triangle. */
static void first_middle(const roost_mesh *mesh, float point[3])
{
    for (int i = 0; i < 3; i++)
        point[i] = (mesh_corner(mesh, 0)[i] + mesh_corner(mesh, 1)[i] + mesh_corner(mesh, 2)[i]) / 3;
}

/* The length of the input chooses among the options. Each file has a block of its own, for the sanitizer. */
static roost_code check_terrain(test_context *test, const uint8_t *data, size_t size)
{
    const uint8_t *second = size > 4 ? memmem(data + 4, size - 4, "REVM", 4) : NULL;
    size_t root_size = second ? (size_t)(second - data) : size;
    rst_tile_files files = {.path = FILE_NAME,
                            .root = test_context_copy(test, data, root_size),
                            .tex =
                                second ? test_context_copy(test, second, size - root_size) : (rst_bytes){0},
                            .has_map_flags = size % 5 == 0,
                            .map_flags = size & 4};
    rst_terrain_options options = {size & 1, size >> 1 & 1, true, true, true};
    roost_terrain *terrain;
    roost_mesh *mesh;
    roost_texture *blend;
    roost_code code = rst_terrain_build(&test->context, &files, &options, &terrain, &mesh, &blend);
    test->context.release(files.root.data);
    test->context.release(files.tex.data);
    REQUIRE(terrain ? !code && rst_terrain_size(terrain) == test->live_bytes : !mesh && !blend);
    if (terrain)
        terrain_check(terrain, mesh, blend);
    if (mesh) {
        float point[3];
        roost_ground ground;
        first_middle(mesh, point);
        if (roost_terrain_ground_at(terrain, point, &ground))
            REQUIRE(&terrain->chunks[ground.chunk] == roost_terrain_chunk_at(terrain, point));
    }
    roost_terrain_release(terrain);
    return conclude(test, code);
}

static roost_code check_water(test_context *test, const uint8_t *data, size_t size)
{
    rst_tile_files files = {.path = FILE_NAME, .root = test_context_copy(test, data, size)};
    rst_liquid_options options = {size & 1, size >> 1 & 1, true, true};
    roost_liquid *liquid;
    roost_mesh *mesh;
    roost_code code = rst_water_build(&test->context, &files, &options, &liquid, &mesh);
    test->context.release(files.root.data);
    REQUIRE(liquid ? !code && rst_liquid_size(liquid) == test->live_bytes : !mesh);
    if (liquid) {
        float point[3];
        roost_liquid_level level;
        liquid_check(liquid, mesh);
        first_middle(mesh, point);
        REQUIRE(roost_liquid_level_at(liquid, point, &level) && isfinite(level.height));
    }
    roost_liquid_release(liquid);
    return conclude(test, code);
}

static roost_code check_wdl(test_context *test, const uint8_t *data, size_t size)
{
    rst_bytes file = test_context_copy(test, data, size);
    rst_horizon *horizon;
    roost_code code = rst_horizon_read(&test->context, FILE_NAME, file, &horizon);
    test->context.release(file.data);
    REQUIRE(code ? !horizon : rst_horizon_size(horizon) == test->live_bytes);
    for (uint32_t col = SAMPLE_TILE - 1; !code && col <= SAMPLE_TILE + 1; col++) {
        roost_mesh *mesh;
        roost_box bounds;
        code = rst_horizon_build_mesh(&test->context, FILE_NAME, horizon, col, SAMPLE_TILE, size & 1,
                                      size >> 1 & 1, &mesh, &bounds);
        for (size_t at = 0; mesh && at < mesh->index_count; at++)
            check_inside(mesh_corner(mesh, at), &bounds);
        test->context.release(mesh);
    }
    test->context.release(horizon);
    return conclude(test, code);
}

static float slope(const void *user, double x, double y)
{
    (void)user;
    return (float)(0.1 * x - 0.3 * y);
}

static void paint_layers(const void *user, gen_chunk *chunk)
{
    (void)user;
    chunk->layer_count = chunk->index ? 1 : 3;
    chunk->layers[1] = (gen_layer){.texture = 1, .flags = 0x4B};
    chunk->has_shadow = chunk->has_colors = chunk->lacks_last_texels = chunk->index == 0;
    chunk->fine_holes = chunk->index;
    chunk->holes = 0x8001;
    chunk->shadow[3] = chunk->colors[0][0] = 9;
    memset(chunk->alphas[0], 200, 1000);
    memset(chunk->alphas[1], 100, 2000);
}

static void paint_liquids(const void *user, gen_chunk *chunk)
{
    (void)user;
    if (chunk->index) {
        chunk->liquids[chunk->liquid_count++] =
            (gen_liquid){.id = 2, .dry_cells = ~UINT64_C(6), .is_old = true};
        return;
    }
    chunk->liquids[0] = (gen_liquid){.id = 5, .column = 1, .width = 2, .height = 2, .dry_cells = 2};
    chunk->liquids[1] = (gen_liquid){.id = 3, .format = 1, .object_id = 50, .width = 1, .height = 1};
    chunk->liquids[2] = (gen_liquid){.id = 2, .format = 2, .width = 1, .height = 2, .level = 4};
    chunk->liquid_count = 3;
}

static gen_tile two_chunks(void (*paint)(const void *user, gen_chunk *chunk))
{
    return (gen_tile){
        .col = SAMPLE_TILE, .row = SAMPLE_TILE, .ground = slope, .paint = paint, .chunk_count = 2};
}

static gen_bytes sample_terrain(uint32_t number)
{
    static const char *textures[] = {"A.blp", "b\\c.BLP"};
    gen_tile tile = two_chunks(paint_layers);
    tile.textures.items = textures;
    tile.textures.count = GEN_COUNT(textures);
    if (number != 1)
        return number ? (gen_bytes){0} : gen_adt(&tile);
    tile.alpha = GEN_ALPHA_COMPRESSED;
    gen_bytes file = gen_adt_root(&tile);
    gen_bytes tex = gen_adt_tex0(&tile);
    gen_append(&file, tex.data, tex.size);
    gen_append(&file, "DIDM\4\0\0\0\7\0\0\0FXTM\4\0\0\0\x21\0\0\0", 24);
    gen_bytes_free(&tex);
    return file;
}

static gen_bytes sample_water(uint32_t number)
{
    gen_tile tile = two_chunks(paint_liquids);
    return number ? (gen_bytes){0} : gen_adt(&tile);
}

static gen_bytes sample_wdl(uint32_t number)
{
    gen_map map = {.tiles[SAMPLE_TILE] = UINT64_C(3) << SAMPLE_TILE};
    return number ? (gen_bytes){0} : gen_wdl(&map, slope, NULL, (uint16_t[16]){5});
}

const test_parser terrain_parser = {"terrain", check_terrain, sample_terrain};
const test_parser water_parser = {"water", check_water, sample_water};
const test_parser wdl_parser = {"wdl", check_wdl, sample_wdl};
