#include "scatter.h"

#include "ground.h"
#include "shapes/shapes.h"

enum {
    SERIAL_BITS = 20, /* of an id; the rest name the tile */
    MOST_CLEARINGS = TILE_BUILDINGS + 2,
    HOUSE_SITES = 12, /* tried for each, to find a level one */
    FENCES_IN_A_ROW = 14,
    CRAG_YARDS = 45,
    ROOST_ALONE_YARDS = 8,
    ROOST_CLEARING_YARDS = 40
};

typedef struct spot {
    double x, y;
} spot;

typedef struct clearing {
    spot center;
    double radius;
} clearing;

typedef struct scatterer {
    const world_options *options;
    const cast *tile;
    gen_bytes *objects;
    dice dice;
    uint32_t last_id;
    clearing clearings[MOST_CLEARINGS];
    uint32_t clearing_count;
} scatterer;

static uint32_t first_id(const cast *tile)
{
    return (tile->row * WORLD_MAX_SIDE + tile->col) << SERIAL_BITS | 1;
}

/* `south` and `east` are shares of the tile. */
static spot spot_in(const cast *tile, double south, double east)
{
    return (spot){tile_edge(tile->row) - south * GEN_TILE_YARDS,
                  tile_edge(tile->col) - east * GEN_TILE_YARDS};
}

static spot stepped(spot from, float bearing, float yards)
{
    return (spot){from.x + cosf(bearing) * yards, from.y + sinf(bearing) * yards};
}

static float height_at(const world_options *options, spot at)
{
    return world_ground_height(options, at.x, at.y);
}

/* With `lean_yards`, tilted to meet the ground that far ahead and to the left. */
static gen_placement stand(const world_options *options, spot at, float bearing, float lean_yards)
{
    float z = height_at(options, at);
    gen_placement result = {.position = {(float)at.x, (float)at.y, z}, .heading = glm_deg(bearing)};
    if (lean_yards > 0) {
        float ahead = height_at(options, stepped(at, bearing, lean_yards)) - z;
        float left = height_at(options, stepped(at, bearing + TAU / 4, lean_yards)) - z;
        result.pitch = glm_deg(-atanf(ahead / lean_yards));
        result.roll = glm_deg(atanf(left / lean_yards));
    }
    return result;
}

static void place(scatterer *s, const role *part, spot at, float bearing)
{
    const species *kind = part->species;
    object added = {.placement = stand(s->options, at, bearing, kind->leans ? kind->radius : 0)};
    added.placement.path = part->path;
    added.placement.id = ++s->last_id;
    added.placement.scale = 1 + roll(&s->dice, -kind->vary, kind->vary);
    added.radius = kind->radius * added.placement.scale;
    gen_append(s->objects, &added, sizeof added);
}

static bool is_free(const scatterer *s, const role *part, spot at)
{
    spot center = spot_in(s->tile, 0.5, 0.5);
    double margin = part->is_common ? 0 : part->species->radius * (1 + part->species->vary) + 1;
    bool allowed = fmax(fabs(at.x - center.x), fabs(at.y - center.y)) < GEN_TILE_YARDS / 2 - margin;
    for (uint32_t i = 0; allowed && i < s->clearing_count; i++) {
        const clearing *kept = &s->clearings[i];
        allowed = hypot(at.x - kept->center.x, at.y - kept->center.y) > kept->radius;
    }
    const lake water = ground_lake_near(s->options, at.x, at.y);
    return allowed && ground_lake_remoteness(s->options, &water, at.x, at.y) >= LAKE_BANK;
}

/* Never 0, so that a search ends in any tile. */
static float chance_at(const world_options *options, habitat home, spot at)
{
    float wooded = ground_woodedness(options, at.x, at.y);
    switch (home) {
    case IN_WARM_WOODS:
        return 0.015F + wooded * (1 - 0.9F * ground_coolness(options, at.x, at.y));
    case IN_COOL_WOODS:
        return 0.005F + wooded * ground_coolness(options, at.x, at.y);
    case AT_WOOD_EDGES:
        return 0.1F + 3.6F * wooded * (1 - wooded);
    default:
        return 1 - 0.95F * wooded;
    }
}

static spot find_spot(scatterer *s, const role *part)
{
    for (;;) {
        double south = roll(&s->dice, 0, 1);
        spot at = spot_in(s->tile, south, roll(&s->dice, 0, 1));
        if (roll(&s->dice, 0, 1) < chance_at(s->options, part->species->habitat, at) && is_free(s, part, at))
            return at;
    }
}

/* Fences end to end along a gentle curve. Returns how many found room, from 1 to `most`. */
static uint32_t place_row(scatterer *s, const role *part, uint32_t most)
{
    spot at = find_spot(s, part);
    float bearing = roll(&s->dice, 0, TAU);
    float turn = roll(&s->dice, -0.12F, 0.12F);
    uint32_t count = 0;
    for (; count < most && count < FENCES_IN_A_ROW && is_free(s, part, at); count++) {
        place(s, part, at, bearing);
        at = stepped(at, bearing, FENCE_YARDS);
        bearing += turn;
    }
    return count;
}

static void place_all(scatterer *s, const role *part, uint32_t count)
{
    while (count > 0) {
        if (part->species->habitat == IN_ROWS) {
            count -= place_row(s, part, count);
        } else {
            spot at = find_spot(s, part);
            place(s, part, at, roll(&s->dice, 0, TAU));
            count--;
        }
    }
}

/* The roost, with a curve of fence and two banners behind it, some effects, and a meadow all round. */
static void place_roost(scatterer *s, spot center)
{
    const role *roles = s->tile->roles;
    const float paddock = 17; /* yards */
    const float bend = 2 * asinf(FENCE_YARDS / 2 / paddock);
    place(s, &roles[CAST_ROOST], center, 0);
    for (int i = -4; i < 4; i++) {
        float angle = TAU / 2 + bend * (float)i;
        place(s, &roles[CAST_FENCE], stepped(center, angle, paddock), angle + TAU / 4 + bend / 2);
    }
    for (int side = -1; side <= 1; side += 2)
        place(s, &roles[CAST_BANNER], stepped(center, TAU / 2 + 4 * bend * (float)side, paddock), TAU / 3);
    place(s, &roles[CAST_CAMPFIRE], stepped(center, -TAU / 5, ROOST_ALONE_YARDS + 1), 0);
    place(s, &roles[CAST_WATERFALL], stepped(center, TAU * 0.39F, paddock + 9), 0);
    place(s, &roles[CAST_WISP_STONE], stepped(center, TAU * 0.68F, paddock - 4), 0);
    static const int meadow[] = {CAST_FLOWERS, CAST_GRASS, CAST_FLOWERS, CAST_GRASS, CAST_FERN};
    for (uint32_t i = 0; i < 45; i++) {
        float yards = roll(&s->dice, ROOST_ALONE_YARDS + 5, ROOST_CLEARING_YARDS);
        spot at = stepped(center, (float)i * GOLDEN_ANGLE, yards);
        place(s, &roles[meadow[i % GEN_COUNT(meadow)]], at, roll(&s->dice, 0, TAU));
    }
}

/* So that a reader cannot count on runs of one model. */
static void shuffle(scatterer *s, size_t from_byte)
{
    object *objects = (object *)(s->objects->data + from_byte);
    for (uint32_t count = (uint32_t)((s->objects->size - from_byte) / sizeof *objects); count > 1; count--) {
        uint32_t other = roll_below(&s->dice, count);
        object last = objects[count - 1];
        objects[count - 1] = objects[other];
        objects[other] = last;
    }
}

static gen_placement scatter_circle(const world_options *options, const cast *tile)
{
    dice own = {seed_for(~options->seed, first_id(tile))};
    float bearing = roll(&own, 0, TAU);
    spot at = stepped(spot_in(tile, 0.5, 0.5), bearing, roll(&own, 80, 200));
    gen_placement circle = stand(options, at, bearing, CIRCLE_YARDS);
    circle.path = CIRCLE_PATH;
    circle.id = first_id(tile);
    circle.doodad_set = (uint16_t)((tile->col + tile->row + 1) % 2);
    glm_vec3_fill(circle.reach, CIRCLE_YARDS + 3);
    return circle;
}

/* Stands a house with its floor just above all the ground under it, and returns how far that ground falls. */
static float stand_house(gen_placement *house, const world_options *options, house_kind kind, spot at,
                         float bearing)
{
    float lowest = INFINITY;
    float highest = -INFINITY;
    for (int along = -3; along <= 3; along++) {
        spot middle = stepped(at, bearing, (house_half_length(kind) + 2) * (float)along / 3);
        for (int side = -1; side <= 1; side++) {
            float z = height_at(options, stepped(middle, bearing + TAU / 4, HOUSE_HALF_WIDTH * (float)side));
            lowest = fminf(lowest, z);
            highest = fmaxf(highest, z);
        }
    }
    *house = (gen_placement){.position = {(float)at.x, (float)at.y, highest + 0.4F},
                             .heading = glm_deg(bearing),
                             .reach = {HOUSE_REACH, HOUSE_REACH, HOUSE_REACH / 2}};
    return highest - lowest;
}

/* Houses face the middle of the tile. Each kind looks for a site in a third of it that has nothing else, but
 * the inn by the roost stands behind that if the circle leaves it room. */
static gen_placement scatter_house(const world_options *options, const cast *tile,
                                   const gen_placement *circle, house_kind kind)
{
    dice own = {seed_for(~options->seed, first_id(tile) + 1 + kind)};
    const spot center = spot_in(tile, 0.5, 0.5);
    gen_placement best = {0};
    float least_fall = INFINITY;
    for (int i = 0; i < HOUSE_SITES; i++) {
        float bearing = glm_rad(circle->heading) + TAU / 3 * ((float)kind + 1) + roll(&own, -0.6F, 0.6F);
        gen_placement site;
        float fall = stand_house(&site, options, kind, stepped(center, bearing, roll(&own, 115, 190)),
                                 bearing + TAU / 2);
        if (fall < least_fall) {
            least_fall = fall;
            best = site;
        }
    }
    const spot behind = stepped(center, TAU * 0.53F, ROOST_CLEARING_YARDS + 17);
    if (kind == HOUSE_INN && tile->col == WORLD_CENTER_TILE && tile->row == WORLD_CENTER_TILE &&
        hypot(behind.x - circle->position[0], behind.y - circle->position[1]) > HOUSE_REACH + CIRCLE_YARDS)
        stand_house(&best, options, kind, behind, TAU * -0.04F);
    best.path = tile->house_paths[kind];
    best.id = first_id(tile) + 1 + kind;
    return best;
}

void scatter_buildings(gen_placement buildings[TILE_BUILDINGS], const world_options *options,
                       const cast *tile)
{
    buildings[0] = scatter_circle(options, tile);
    for (int kind = 0; kind < HOUSE_KINDS; kind++)
        buildings[1 + kind] = scatter_house(options, tile, buildings, (house_kind)kind);
}

void scatter_doodads(gen_bytes *objects, const world_options *options, const cast *tile)
{
    const size_t start = objects->size;
    gen_placement buildings[TILE_BUILDINGS];
    scatter_buildings(buildings, options, tile);
    const spot center = spot_in(tile, 0.5, 0.5);
    scatterer s = {.options = options,
                   .tile = tile,
                   .objects = objects,
                   .dice = {seed_for(options->seed, first_id(tile))},
                   .last_id = buildings[TILE_BUILDINGS - 1].id};
    for (int i = 0; i < TILE_BUILDINGS; i++)
        s.clearings[s.clearing_count++] = (clearing){{buildings[i].position[0], buildings[i].position[1]},
                                                     i ? HOUSE_REACH : 2 * CIRCLE_YARDS};
    if (tile->col == WORLD_CENTER_TILE && tile->row == WORLD_CENTER_TILE) {
        place_roost(&s, center);
        s.clearings[s.clearing_count++] = (clearing){center, ROOST_CLEARING_YARDS + 1};
    }
    if (tile->roles[CAST_CRAG].count) {
        spot at = spot_in(tile, 0.85, 0.08); /* across the border with the tile to the west */
        place(&s, &tile->roles[CAST_CRAG], at, 0);
        s.clearings[s.clearing_count++] = (clearing){at, CRAG_YARDS};
    }
    place_all(&s, &tile->roles[CAST_LOST], tile->roles[CAST_LOST].count);
    for (uint32_t rank = 0; rank < CAST_RANKS; rank++)
        place_all(&s, &tile->roles[rank], tile->roles[rank].count * options->scale);
    shuffle(&s, start);
}
