#include "world.h"

#include "base/table.h"
#include "support/require.h"

#include <generate/blp.h>
#include <generate/building.h>
#include <generate/m2.h>
#include <generate/map.h>

#include <stdlib.h>
#include <string.h>

enum {
    DOODADS = WORLD_FIRST_BUILDING,
    BUILDINGS = WORLD_FIRST_ADDED - WORLD_FIRST_BUILDING,
    DOODADS_INSIDE = WORLD_DOODADS_INSIDE,
    FIRST_INSIDE = WORLD_FIRST_INSIDE,
    FIRST_OF_LAYOUTS = WORLD_FIRST_OF_LAYOUTS,
    VARIANTS = 20,
    CUT_OFF_TILE = 3,
    ABSENT_TILE = 12
};

const char *const world_models[WORLD_MODELS] = {"rock.m2", "bush.m2",     "fence.m2", "heavy.m2",
                                                "bare.m2", "imported.m2", "flag.m2",  "gryphonroost.m2",
                                                "full.m2", "absent.m2",   "cut.m2",   "smoke.m2"};

const char *const world_textures[WORLD_TEXTURES] = {"a.blp",    "b.blp",      "heavy.blp",
                                                    "huge.blp", "absent.blp", "cut.blp"};

verdict world_model_verdict(uint32_t model)
{
    static const verdict last[] = {MISSING, FAILED, EMPTY, BUILDING};
    return model < 9 ? SHOWN : last[model - 9];
}

bool world_texture_is_sound(const char *path)
{
    for (uint32_t i = 0; i < 4; i++)
        if (strcmp(path, world_textures[i]) == 0)
            return true;
    return false;
}

bool world_tile_is_sound(uint32_t tile)
{
    return tile != CUT_OFF_TILE && tile != ABSENT_TILE;
}

/* Terrain is slow to build, so few have any. */
bool world_tile_has_ground(uint32_t tile)
{
    return tile % 5 == 0;
}

static float flat(const void *user, double x, double y)
{
    (void)x;
    (void)y;
    return ((const world *)user)->is_revision;
}

static void paint(const void *user, gen_chunk *chunk)
{
    (void)user;
    chunk->layer_count = 1;
    chunk->liquid_count = chunk->index == 0;
    chunk->liquids[0] = (gen_liquid){.id = 1, .level = 2};
}

uint32_t world_object_number(const roost_identity *identity, const roost_transform *transform)
{
    uint32_t id = (uint32_t)identity->id;
    if (identity->origin == ROOST_ORIGIN_BUILDING_DOODAD)
        return FIRST_INSIDE + (id - DOODADS) * DOODADS_INSIDE + identity->doodad_index;
    return id >= FIRST_OF_LAYOUTS && transform->m[3] > 0 ? id + VARIANTS : id;
}

static void add(world *w, const char *path, gen_bytes bytes)
{
    REQUIRE(w->file_count < GEN_COUNT(w->files));
    world_file *file = &w->files[w->file_count++];
    (void)snprintf(file->path, sizeof file->path, "%s", path);
    file->bytes = bytes;
}

static gen_bytes cut_off(const world *w, gen_bytes bytes)
{
    bytes.size = w->is_revision ? bytes.size : 60;
    return bytes;
}

static bool add_copy(void *user, const char *path, const gen_bytes *bytes)
{
    gen_bytes copy = {0};
    gen_append(&copy, bytes->data, bytes->size);
    add(user, path, strcmp(path, "cut.m2") == 0 ? cut_off(user, copy) : copy);
    return true;
}

/* Models begin and cease to move, and take other textures. Textures begin and cease to be streamed. */
static void add_revised_assets(world *w)
{
    for (uint32_t i = 0; i < WORLD_MODELS; i++) {
        const char *texture = world_textures[i % 3 == 2 ? 4 + i % 2 : i % 3];
        gen_model model = i == 8       ? gen_full_model(272)
                          : i % 2 == 0 ? gen_animated_model(264, texture, 20 + (float)i)
                                       : gen_static_model(264, texture, 20 + (float)i);
        gen_m2_visit(&model, world_models[i], add_copy, w);
    }
    static const uint32_t widths[WORLD_TEXTURES] = {128, 32, 256, 64, 4, 128};
    for (uint32_t i = 0; i < WORLD_TEXTURES; i++)
        add(w, world_textures[i], gen_blp(&(gen_image){.encoding = GEN_DXT1, .width = widths[i]}));
}

static void add_assets(world *w)
{
    const gen_model models[WORLD_MODELS] = {
        gen_static_model(264, "a.blp", 1),
        gen_static_model(256, "a.blp", 2),
        gen_static_model(264, "b.blp", 3),
        gen_static_model(264, "heavy.blp", 4),
        gen_static_model(264, "cut.blp", 5),
        gen_static_model(264, "absent.blp", 6),
        gen_animated_model(264, "a.blp", 7),
        gen_animated_model(264, "b.blp", 8),
        gen_full_model(264),
        [10] = gen_static_model(264, "a.blp", 1),
        {.version = 264, .textures = GEN_ITEMS(gen_texture, {.path = "b.blp"}), .particle_count = 1},
    };
    for (uint32_t i = 0; i < WORLD_MODELS; i++)
        if (world_model_verdict(i) != MISSING)
            gen_m2_visit(&models[i], world_models[i], add_copy, w);
    add(w, "a.blp", gen_blp(&(gen_image){.encoding = GEN_DXT1, .width = 16}));
    add(w, "b.blp", gen_blp(&(gen_image){.encoding = GEN_PALETTE, .width = 64}));
    add(w, "heavy.blp", gen_blp(&(gen_image){.encoding = GEN_DXT5, .width = 512}));
    add(w, "huge.blp", gen_blp(&(gen_image){.encoding = GEN_DXT5, .width = 1024}));
    add(w, "cut.blp", cut_off(w, gen_blp(&(gen_image){0})));
}

static void add_building(world *w)
{
    gen_doodad doodads[DOODADS_INSIDE];
    for (uint32_t i = 0; i < DOODADS_INSIDE; i++) {
        doodads[i] = (gen_doodad){.path = world_models[3 * i],
                                  .position = {(float)i, w->is_revision && i % 2 ? 1.0F : 0.0F}};
        for (uint32_t building = 0; building < WORLD_FIRST_ADDED_MODEL - DOODADS; building++)
            w->model_of[FIRST_INSIDE + building * DOODADS_INSIDE + i] = (uint8_t)(3 * i);
    }
    gen_rooms rooms;
    gen_rooms_init(&rooms, DOODADS_INSIDE - 1);
    rooms.building.furnishing = (gen_building){.doodads = GEN_ARRAY(doodads)};
    rooms.materials[0].textures[0] = "b.blp";
    for (uint32_t i = 0; w->is_revision && i < DOODADS_INSIDE; i++)
        rooms.quads[i][0].corners[0][2] -= 1;
    add(w, "inn.wmo", gen_wmo_root(&rooms.building));
    for (uint32_t i = 0; i < DOODADS_INSIDE; i++) {
        char path[32];
        gen_bytes group = gen_wmo_group(&rooms.building, i);
        (void)snprintf(path, sizeof path, "inn_%03u.wmo", i);
        add(w, path, i == WORLD_CUT_GROUP ? cut_off(w, group) : group);
    }
}

/* An object has a home tile, and about one in four is also listed by each of its next neighbours. */
static bool is_listed(uint32_t object, uint32_t tile)
{
    uint32_t steps = (tile + WORLD_TILES - object * 5 % WORLD_TILES) % WORLD_TILES;
    bool is_neighbour = steps == 1 || steps == WORLD_SIDE || steps == WORLD_SIDE + 1;
    return steps == 0 || (is_neighbour && (object >= DOODADS || rst_mix(object * 16 + steps) % 4 == 0));
}

/* The revision moves some objects, gives some another model, and has other tiles list some. */
static bool is_changed(uint32_t object)
{
    return object % 3 == 0 || object % 7 == 0 || object > DOODADS;
}

static void add_tile(world *w, uint32_t number)
{
    gen_placement doodads[DOODADS];
    gen_placement buildings[BUILDINGS];
    gen_tile tile = {.col = WORLD_FIRST + number % WORLD_SIDE,
                     .row = WORLD_FIRST + number / WORLD_SIDE,
                     .doodads.items = doodads,
                     .buildings.items = buildings,
                     .ground = world_tile_has_ground(number) ? flat : NULL,
                     .ground_user = w,
                     .paint = paint,
                     .textures = GEN_ITEMS(char *, "a.blp"),
                     .chunk_count = 2};
    for (uint32_t id = 1; id < DOODADS + BUILDINGS; id++) {
        uint32_t model = id < DOODADS ? (uint32_t)(rst_mix(id) % 18 % WORLD_MODELS) : WORLD_MODELS;
        model = w->is_revision && id % 7 == 0 ? (model + 1) % WORLD_MODELS : model;
        w->model_of[id] = (uint8_t)model;
        if (!is_listed(id, (number + (w->is_revision && id % 11 == 0)) % WORLD_TILES))
            continue;
        gen_placement placed = {.id = id, .position = {world_north_of(id), 5, 1}, .heading = (float)id};
        placed.position[2] += w->is_revision && id % 3 == 0 ? 1.0F : 0.0F;
        /* The last building's file is absent, so it has no doodads. */
        bool is_inn = id >= DOODADS && id < DOODADS + BUILDINGS - 1;
        placed.path = id < DOODADS ? world_models[model] : is_inn ? "inn.wmo" : "absent.wmo";
        *(id < DOODADS ? &doodads[tile.doodads.count++] : &buildings[tile.buildings.count++]) = placed;
        w->listed[number][id] = world_tile_is_sound(number);
        for (uint32_t i = 0; is_inn && i < DOODADS_INSIDE; i++)
            w->listed[number][FIRST_INSIDE + (id - DOODADS) * DOODADS_INSIDE + i] =
                world_tile_is_sound(number);
    }
    char path[64];
    (void)snprintf(path, sizeof path, "world/maps/sim/sim_%u_%u.adt", tile.col, tile.row);
    if (number != ABSENT_TILE || w->is_revision)
        add(w, path, number == CUT_OFF_TILE ? cut_off(w, gen_adt(&tile)) : gen_adt(&tile));
}

/* These share ids with each other, repeat some within a tile, and give some ids two transforms. */
static void add_layout(world *w, uint32_t layout)
{
    for (uint32_t i = 0; i < WORLD_LAYOUT_SIZE; i++) {
        uint64_t dice = rst_mix(layout * 100 + i + 1);
        bool is_tag = i % 4 == 0;
        uint32_t id = (is_tag ? WORLD_FIRST_TAG : FIRST_OF_LAYOUTS) + (uint32_t)(dice % VARIANTS);
        roost_placement *placement = &w->layouts[layout][i];
        *placement = (roost_placement){
            .transform = {{1, 0, 0, !is_tag && dice >> 32 & 1 ? 1.0F : 0.0F, 0, 1, 0, 0, 0, 0, 1, 0}},
            .identity = {.id = id, .origin = is_tag ? ROOST_ORIGIN_HOST : ROOST_ORIGIN_DOODAD},
            .path_index = id % 5 * 7 % WORLD_MODELS};
        uint32_t object = world_object_number(&placement->identity, &placement->transform);
        w->model_of[object] = (uint8_t)placement->path_index;
        w->listed[WORLD_TILES + layout][object]++;
    }
}

static void add_all(world *w)
{
    (w->is_revision ? add_revised_assets : add_assets)(w);
    add_building(w);
    gen_map map = {0};
    for (uint32_t tile = 0; tile < WORLD_TILES; tile++) {
        add_tile(w, tile);
        map.tiles[WORLD_FIRST + tile / WORLD_SIDE] |= UINT64_C(1) << (WORLD_FIRST + tile % WORLD_SIDE);
    }
    add(w, "world/maps/sim/sim.wdt", gen_wdt(&map));
    add(w, "world/maps/sim/sim.wdl", gen_wdl(&map, flat, w, NULL));
    for (uint32_t id = WORLD_FIRST_ADDED; id < FIRST_INSIDE; id++)
        w->model_of[id] = (uint8_t)(id < WORLD_FIRST_ADDED_MODEL ? WORLD_MODELS : 4 + id % 5);
    for (uint32_t layout = 0; layout < WORLD_LAYOUTS; layout++)
        add_layout(w, layout);
}

void world_make(world *w)
{
    memset(w, 0, sizeof *w);
    REQUIRE((w->revision = calloc(1, sizeof *w)));
    w->revision->is_revision = true;
    add_all(w);
    add_all(w->revision);
}

void world_free(world *w)
{
    for (uint32_t i = 0; i < WORLD_FILES; i++) {
        gen_bytes_free(&w->files[i].bytes);
        gen_bytes_free(&w->revision->files[i].bytes);
    }
    free(w->revision);
}

bool world_is_mended(const world *w, const char *path)
{
    const gen_bytes *original = world_find(w, path);
    return !original || original->size == 60 || strncmp(path, "cut", 3) == 0 || strncmp(path, "inn", 3) == 0;
}

bool world_may_show_twice(uint32_t object)
{
    uint32_t listers = 0;
    for (uint32_t tile = 0; object < FIRST_OF_LAYOUTS && tile < WORLD_TILES; tile++)
        listers += object >= DOODADS || is_listed(object, tile);
    return is_changed(object) && listers + (object % 11 == 0) > 1;
}

bool world_is_inside_inn(uint32_t object)
{
    return object >= FIRST_INSIDE && object < FIRST_OF_LAYOUTS;
}

bool world_has_variant(const world *w, uint32_t object)
{
    bool has = false;
    for (uint32_t layout = 0; layout < WORLD_LAYOUTS; layout++)
        has |= w->listed[WORLD_TILES + layout][object + VARIANTS] > 0;
    return has;
}

float world_north_of(uint32_t object)
{
    return (float)object * 20;
}

const gen_bytes *world_find(const world *w, const char *path)
{
    for (uint32_t i = 0; i < w->file_count; i++)
        if (strcmp(w->files[i].path, path) == 0)
            return &w->files[i].bytes;
    return NULL;
}
