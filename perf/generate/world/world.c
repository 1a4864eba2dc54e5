/* Writes the world's files, tile by tile. */
#include "ground.h"
#include "land.h"

#include <generate/character.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define FIGURE_PATH "Character\\Storm\\Figure.m2"
#define MAP_STEM "World\\Maps\\" WORLD_MAP "\\" WORLD_MAP

enum {
    PATH_CAPACITY = CAST_PATH_CAPACITY + 16,
    CIRCLE_STONES = 9,
    LEAST_GROUND_PIXELS = 512, /* at real weight */
    MAP_HAS_VERTEX_COLORS = 0x2,
    MAP_HAS_8_BIT_ALPHA = 0x4
};

typedef struct tile_plan {
    cast cast;
    gen_bytes overhanging; /* of `object`: those of its own that reach past its edges */
} tile_plan;

typedef struct writer {
    const char *folder;
    world_options options;
    tile_plan *tiles; /* row by row */
    texture_cache textures;
    bool is_shared[PAINT_COUNT]; /* its untinted file is written */
    land *land;                  /* of the tile that is being written */
    char *error;
    size_t error_capacity;
} writer;

static bool report(writer *out, bool saved, const char *path)
{
    if (!saved)
        (void)snprintf(out->error, out->error_capacity, "%s: cannot write %s: %s", out->folder, path,
                       strerror(errno));
    return saved;
}

static bool save(writer *out, const char *path, gen_bytes bytes)
{
    return report(out, gen_save_and_free(out->folder, path, bytes), path);
}

static bool is_real(const writer *out)
{
    return out->options.weight == WORLD_REAL;
}

static bool save_shared_texture(writer *out, paint which, char path[PATH_CAPACITY])
{
    (void)snprintf(path, PATH_CAPACITY, "World\\Storm\\Textures\\%s.blp", paint_name(which));
    if (!out->is_shared[which]) {
        const gen_bytes file = textures_plain(&out->textures, (subject){paint_blp, which}, NULL);
        out->is_shared[which] = report(out, gen_save(out->folder, path, &file), path);
    }
    return out->is_shared[which];
}

/* The picture of one part in a shade of its own, named after the model. The cliff is always very large. */
static bool save_own_texture(writer *out, const role *part, shape *model, uint32_t index,
                             char path[PATH_CAPACITY])
{
    const subject picture = {paint_blp, model->parts[index].paint};
    (void)snprintf(path, PATH_CAPACITY, "%.*s%s.blp", (int)(strlen(part->path) - strlen(".m2")), part->path,
                   index ? paint_name(model->parts[index].paint) : "");
    if (index == 0 && part->lacks_texture)
        return true;
    const texture_form *form =
        is_real(out) && picture.which != PAINT_CLIFF ? textures_choose_form(&model->dice, 0) : NULL;
    return save(out, path, textures_tinted(&out->textures, picture, form, &model->dice));
}

static bool save_model(writer *out, const role *part)
{
    shape model = {.dice = {part->seed}, .foliage = part->species->foliage};
    part->species->build(&model);
    char paths[SHAPE_MAX_PARTS][PATH_CAPACITY];
    const char *textures[SHAPE_MAX_PARTS];
    bool saved = true;
    for (uint32_t i = 0; saved && i < model.part_count; i++) {
        textures[i] = paths[i];
        saved = is_real(out) || (i == 0 && part->has_own_texture)
                    ? save_own_texture(out, part, &model, i, paths[i])
                    : save_shared_texture(out, model.parts[i].paint, paths[i]);
    }
    saved = saved && report(out, shape_save(&model, textures, out->folder, part->path), part->path);
    shape_free(&model);
    return saved;
}

/* No tile places it. */
static bool save_figure(writer *out)
{
    const gen_model figure = gen_character_model(264);
    return report(out, gen_m2_save(&figure, out->folder, FIGURE_PATH), FIGURE_PATH);
}

/* A ring of stones, with a fire in its second doodad set. */
static bool save_circle(writer *out, const cast *tile)
{
    gen_doodad doodads[CIRCLE_STONES + 1];
    for (int i = 0; i < CIRCLE_STONES; i++) {
        float angle = TAU * (float)i / CIRCLE_STONES;
        doodads[i] = (gen_doodad){.path = tile->roles[CAST_MENHIR].path,
                                  .position = {CIRCLE_YARDS * cosf(angle), CIRCLE_YARDS * sinf(angle)},
                                  .rotation = {0, 0, sinf(angle / 2), cosf(angle / 2)},
                                  .color = {255, 255, 255, 255}};
    }
    doodads[CIRCLE_STONES] =
        (gen_doodad){.path = tile->roles[CAST_CAMPFIRE].path, .color = {255, 255, 255, 255}};
    const gen_building circle = {.doodads = GEN_ARRAY(doodads),
                                 .sets = GEN_ITEMS(gen_doodad_set, {0, CIRCLE_STONES}, {CIRCLE_STONES, 1}),
                                 .reach = {CIRCLE_YARDS + 2, CIRCLE_YARDS + 2, 6}};
    return save(out, CIRCLE_PATH, gen_wmo(&circle));
}

/* How far an object's centre is outside a tile, along the axis where that is most; below 0 inside. */
static double yards_outside(const object *thing, const cast *tile)
{
    const double half = GEN_TILE_YARDS / 2;
    return fmax(fabs(tile_edge(tile->row) - half - thing->placement.position[0]),
                fabs(tile_edge(tile->col) - half - thing->placement.position[1])) -
           half;
}

static void plan_tile(tile_plan *plan, const world_options *options, uint32_t col, uint32_t row)
{
    gen_bytes objects = {0};
    cast_choose(&plan->cast, options, col, row);
    scatter_doodads(&objects, options, &plan->cast);
    for (size_t at = 0; at < objects.size; at += sizeof(object)) {
        const object *thing = (const object *)(objects.data + at);
        if (yards_outside(thing, &plan->cast) > -thing->radius)
            gen_append(&plan->overhanging, thing, sizeof *thing);
    }
    gen_bytes_free(&objects);
}

static void list_those_touching(gen_bytes *placements, land *under, const gen_bytes *objects,
                                const cast *tile)
{
    for (size_t at = 0; at < objects->size; at += sizeof(object)) {
        const object *thing = (const object *)(objects->data + at);
        if (yards_outside(thing, tile) < thing->radius) {
            gen_append(placements, &thing->placement, sizeof thing->placement);
            land_cast_shadow(under, thing);
        }
    }
}

static float ground_of(const void *options, double x, double y)
{
    return world_ground_height(options, x, y);
}

/* The textures of a tile's ground: the map's, and at real weight its own. It points into itself. */
typedef struct tileset {
    const char *paths[LAND_TEXTURES + LAND_OWN_TEXTURES];
    char own_paths[LAND_OWN_TEXTURES][PATH_CAPACITY];
    uint32_t count;
} tileset;

static bool save_tileset(writer *out, const cast *tile, tileset *set)
{
    *set = (tileset){.count = LAND_TEXTURES};
    memcpy(set->paths, land_textures, sizeof land_textures);
    dice own = {seed_for(seed_for(~out->options.seed, tile->col), tile->row)};
    bool saved = true;
    for (uint32_t i = 0; saved && is_real(out) && i < LAND_OWN_TEXTURES; i++) {
        char *path = set->own_paths[i];
        (void)snprintf(path, PATH_CAPACITY, "Tileset\\Storm\\Tile_%u_%u\\Grass%u.blp", tile->col, tile->row,
                       i);
        set->paths[set->count++] = path;
        const texture_form *form = textures_choose_form(&own, LEAST_GROUND_PIXELS);
        saved = save(out, path,
                     textures_tinted(&out->textures, (subject){land_texture_blp, LAND_GRASS}, form, &own));
    }
    return saved;
}

/* Scatters the tile again, which is cheaper than keeping every tile's objects at a large scale. */
static bool save_tile(writer *out, uint32_t index)
{
    const cast *tile = &out->tiles[index].cast;
    const uint32_t cols = out->options.cols;
    tileset ground;
    if (!save_tileset(out, tile, &ground))
        return false;
    gen_bytes own = {0};
    gen_bytes placements = {0};
    scatter_doodads(&own, &out->options, tile);
    land_start(out->land, &out->options, tile->col, tile->row);
    list_those_touching(&placements, out->land, &own, tile);
    for (uint32_t i = 0; i < 9; i++) {
        uint32_t col = index % cols + i % 3 - 1; /* wraps past the world's first column */
        uint32_t row = index / cols + i / 3 - 1;
        if (col < cols && row < out->options.rows && row * cols + col != index)
            list_those_touching(&placements, out->land, &out->tiles[row * cols + col].overhanging, tile);
    }
    gen_placement buildings[TILE_BUILDINGS];
    scatter_buildings(buildings, &out->options, tile);
    gen_bytes file = gen_adt(&(gen_tile){.col = tile->col,
                                         .row = tile->row,
                                         .doodads = {(const gen_placement *)placements.data,
                                                     (uint32_t)(placements.size / sizeof(gen_placement))},
                                         .buildings = GEN_ARRAY(buildings),
                                         .ground = ground_of,
                                         .ground_user = &out->options,
                                         .paint = land_paint,
                                         .paint_user = out->land,
                                         .textures = {ground.paths, ground.count},
                                         .alpha = is_real(out) ? GEN_ALPHA_8_BIT : GEN_ALPHA_4_BIT});
    gen_bytes_free(&own);
    gen_bytes_free(&placements);
    char path[PATH_CAPACITY];
    (void)snprintf(path, sizeof path, MAP_STEM "_%u_%u.adt", tile->col, tile->row);
    return save(out, path, file);
}

static bool save_land_textures(writer *out)
{
    const texture_form real_form = {LEAST_GROUND_PIXELS, LEAST_GROUND_PIXELS};
    bool saved = true;
    for (uint32_t i = 0; saved && i < LAND_TEXTURES; i++)
        saved = save(out, land_textures[i], land_texture_blp(i, is_real(out) ? &real_form : NULL));
    for (uint32_t frame = 0; saved && frame < LAND_WATER_FRAMES; frame++) {
        char path[PATH_CAPACITY];
        (void)snprintf(path, sizeof path, "XTextures\\river\\lake_a.%u.blp", frame + 1);
        saved = save(out, path, land_water_blp(frame));
    }
    return saved;
}

/* The map's own file comes last, so that a world cut short by a full disk is not taken for a whole one. */
static bool save_world(writer *out)
{
    gen_map map = {.flags = MAP_HAS_VERTEX_COLORS | (is_real(out) ? MAP_HAS_8_BIT_ALPHA : 0U)};
    bool saved = save_circle(out, &out->tiles[0].cast) && save_figure(out);
    for (uint32_t i = 0; saved && i < out->options.cols * out->options.rows; i++) {
        const cast *tile = &out->tiles[i].cast;
        if (i == 0 || is_real(out))
            saved = report(out, houses_save(out->folder, &out->options, tile, &out->textures), "the houses");
        for (uint32_t rank = 0; saved && rank < CAST_SIZE; rank++)
            saved = !tile->roles[rank].is_new || save_model(out, &tile->roles[rank]);
        saved = saved && save_tile(out, i);
        map.tiles[tile->row] |= (uint64_t)1 << tile->col;
    }
    saved = saved && save_land_textures(out) &&
            save(out, MAP_STEM ".wdl", gen_wdl(&map, ground_of, &out->options, NULL));
    return saved && save(out, MAP_STEM ".wdt", gen_wdt(&map));
}

world_options world_with_defaults(const world_options *options)
{
    world_options full = *options;
    full.scale = full.scale ? full.scale : 1;
    full.cols = full.cols ? full.cols : WORLD_DEFAULT_SIDE;
    if (!full.rows)
        full.rows = full.weight == WORLD_REAL ? WORLD_REAL_ROWS : WORLD_DEFAULT_SIDE;
    return full;
}

bool world_generate(const char *folder, const world_options *options, char *error, size_t capacity)
{
    const world_options full = world_with_defaults(options);
    if (!*folder) {
        (void)snprintf(error, capacity, "the world's folder has no name");
        return false;
    }
    if (full.scale > WORLD_MAX_SCALE || full.cols > WORLD_MAX_SIDE || full.rows > WORLD_MAX_SIDE) {
        (void)snprintf(error, capacity, "a world has at most %d x %d tiles and a scale of %d", WORLD_MAX_SIDE,
                       WORLD_MAX_SIDE, WORLD_MAX_SCALE);
        return false;
    }
    uint32_t count = full.cols * full.rows;
    gen_bytes plans = {0};
    gen_append(&plans, NULL, count * sizeof(tile_plan));
    gen_bytes land_bytes = {0};
    gen_append(&land_bytes, NULL, sizeof(land));
    writer out = {.folder = folder,
                  .options = full,
                  .tiles = (tile_plan *)plans.data,
                  .land = (land *)land_bytes.data,
                  .error = error,
                  .error_capacity = capacity};
    for (uint32_t i = 0; i < count; i++)
        plan_tile(&out.tiles[i], &full, WORLD_FIRST_TILE(full.cols) + i % full.cols,
                  WORLD_FIRST_TILE(full.rows) + i / full.cols);
    bool saved = save_world(&out);

    for (uint32_t i = 0; i < count; i++)
        gen_bytes_free(&out.tiles[i].overhanging);
    textures_free(&out.textures);
    gen_bytes_free(&plans);
    gen_bytes_free(&land_bytes);
    return saved;
}
