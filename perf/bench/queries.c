/* The queries of a world, in 25 tiles as full as real ones and in one tile of a million placements. A ray is
 * set against what a host would otherwise do: ask every tile and every placement. */
#include "heap_context.h"

#include <generate/building.h>
#include <generate/m2.h>
#include <roost/m2/building_build.h>
#include <roost/m2/model_build.h>
#include <roost/m2/query_build.h>
#include <roost/m2/terrain_build.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define ROUNDS 5 /* the best counts */
#define POINTS 5000
#define MOST_TILES 25
#define TILE_BUILDINGS 10
#define TRUNK_SIDES 24
#define MOST_TRIANGLES 65536

static void check(roost_code code)
{
    if (code)
        errx(1, "%s", heap_error.message);
}

static rst_bytes bytes_of(gen_bytes file)
{
    return (rst_bytes){file.data, file.size};
}

/* A trunk, a yard across and 8 tall. */
static const roost_model *make_tree(void)
{
    float positions[2 * TRUNK_SIDES][3];
    uint16_t indices[2 * TRUNK_SIDES][3];
    for (uint16_t i = 0; i < 2 * TRUNK_SIDES; i++) {
        positions[i][0] = (float)cos(i * M_PI / TRUNK_SIDES) / 2;
        positions[i][1] = (float)sin(i * M_PI / TRUNK_SIDES) / 2;
        positions[i][2] = i % 2 ? 8 : 0;
        for (uint16_t corner = 0; corner < 3; corner++)
            indices[i][corner] = (uint16_t)((i + corner) % (2 * TRUNK_SIDES));
    }
    gen_model description = gen_static_model(256, "a.blp", 1);
    description.collision_positions.items = (const float *)positions;
    description.collision_indices.items = (const uint16_t *)indices;
    description.collision_positions.count = description.collision_indices.count = 6 * TRUNK_SIDES;
    roost_model *model;
    roost_mesh *mesh;
    check(rst_model_build(&heap_context, "tree.m2", bytes_of(gen_m2(&description).m2), &(rst_fetcher){0},
                          &(rst_model_options){.keep_mesh = true}, &model, &mesh));
    return model;
}

static const roost_building *make_inn(void)
{
    static gen_rooms rooms;
    gen_rooms_init(&rooms, GEN_MOST_ROOMS);
    gen_bytes file = gen_wmo_root(&rooms.building);
    const rst_building_root *root;
    const roost_building_group *groups[GEN_MOST_ROOMS + 1];
    check(rst_building_root_build(&heap_context, "inn.wmo", bytes_of(file),
                                  &(rst_building_options){.keep_collision = true, .keep_meshes = true},
                                  &root));
    for (uint32_t i = 0; i < GEN_COUNT(groups); i++) {
        gen_bytes_free(&file);
        file = gen_wmo_group(&rooms.building, i);
        check(rst_building_group_build(&heap_context, root, i, bytes_of(file), &groups[i],
                                       &(rst_group_meshes){0}));
    }
    gen_bytes_free(&file);
    const roost_building *inn;
    check(rst_building_assemble(&heap_context, root, groups, &inn));
    return inn;
}

static float hills(const void *user, double x, double y)
{
    (void)user;
    return (float)(20 * sin(x / 61) + 15 * cos(y / 37));
}

static const roost_terrain *make_terrain(uint32_t col, uint32_t row)
{
    gen_bytes file = gen_adt(&(gen_tile){.col = col, .row = row, .ground = hills});
    roost_terrain *terrain;
    roost_mesh *mesh;
    roost_texture *blend;
    check(rst_terrain_build(&heap_context, &(rst_tile_files){.path = "a.adt", .root = bytes_of(file)},
                            &(rst_terrain_options){.keep_queries = true}, &terrain, &mesh, &blend));
    free(mesh);
    free(blend);
    gen_bytes_free(&file);
    return terrain;
}

typedef struct scene {
    roost_world *world;
    uint32_t tile_count;
    const roost_terrain *terrains[MOST_TILES];
    rst_collider_set sets[MOST_TILES][2]; /* trees, and inns */
    double index_ms, index_bytes;         /* of a tile */
    roost_ray rays[POINTS];               /* from head height, 100 yards long and nearly level */
} scene;

/* Anywhere on a tile's ground, turned any way. */
static roost_transform draw_transform(const roost_terrain *terrain)
{
    float x = terrain->corner[0] - (float)drand48() * ROOST_TILE_YARDS;
    float y = terrain->corner[1] - (float)drand48() * ROOST_TILE_YARDS;
    float turn = (float)(2 * M_PI * drand48());
    return (roost_transform){
        {cosf(turn), -sinf(turn), 0, x, sinf(turn), cosf(turn), 0, y, 0, 0, 1, hills(NULL, x, y)}};
}

static void add_tile(scene *self, const roost_terrain *terrain, const rst_collider_set kinds[2])
{
    rst_collider_set *sets = self->sets[self->tile_count];
    for (size_t kind = 0; kind < 2; kind++) {
        sets[kind] = kinds[kind];
        roost_transform *transforms = allocate(NULL, sets[kind].count * sizeof *transforms);
        roost_identity *identities = allocate(NULL, sets[kind].count * sizeof *identities);
        for (uint32_t i = 0; i < sets[kind].count; i++) {
            transforms[i] = draw_transform(terrain);
            identities[i] = (roost_identity){.id = (uint64_t)self->tile_count << 32 | i,
                                             .origin = kind ? ROOST_ORIGIN_BUILDING : ROOST_ORIGIN_DOODAD};
        }
        sets[kind].transforms = transforms;
        sets[kind].identities = identities;
    }
    const rst_colliders *colliders;
    uint64_t start = uv_hrtime();
    check(rst_colliders_build(&heap_context, "a.adt", sets, 2, &colliders));
    self->index_ms = fmin(self->index_ms, ms_since(start));
    self->index_bytes = (double)rst_colliders_size(colliders);
    rst_world_add(self->world, &(rst_world_tile){.terrain = terrain, .colliders = colliders});
    rst_colliders_release(colliders);
    self->terrains[self->tile_count++] = terrain;
}

static size_t ask_height(const scene *self, const roost_ray *ray)
{
    return roost_world_ground_at(self->world, ray->origin, &(roost_ground){0});
}

static size_t ask_group(const scene *self, const roost_ray *ray)
{
    return roost_world_group_at(self->world, ray->origin, NULL) != ROOST_NONE;
}

static size_t ask_ray(const scene *self, const roost_ray *ray)
{
    return roost_world_raycast(self->world, ray, ROOST_COLLIDER_SOLIDS, &(roost_hit){0},
                               &(roost_collider){0});
}

static size_t ask_everything(const scene *self, const roost_ray *ray)
{
    roost_ray rest = *ray;
    roost_hit hit = {.distance = ray->reach};
    for (uint32_t tile = 0; tile < self->tile_count; tile++) {
        roost_terrain_raycast(self->terrains[tile], &rest, &hit);
        for (const rst_collider_set *set = self->sets[tile]; set < self->sets[tile] + 2; set++) {
            for (uint32_t i = 0; i < set->count; i++) {
                rest.reach = hit.distance;
                if (set->model)
                    roost_model_raycast(set->model, &set->transforms[i], &rest, &hit);
                else
                    roost_building_raycast(set->building, &set->transforms[i], &rest, &hit);
            }
        }
    }
    return hit.distance < ray->reach;
}

/* A box 4 yards a side, as round a character. */
static size_t ask_triangles(const scene *self, const roost_ray *ray)
{
    static float corners[9 * MOST_TRIANGLES];
    const float *at = ray->origin;
    const roost_box box = {{at[0] - 2, at[1] - 2, at[2] - 2}, {at[0] + 2, at[1] + 2, at[2] + 2}};
    return roost_world_triangles(self->world, &box, ROOST_COLLIDER_SOLIDS, corners, MOST_TRIANGLES);
}

/* Microseconds a query. */
static double time_query(const scene *self, size_t (*ask)(const scene *self, const roost_ray *ray), int count)
{
    double best = INFINITY;
    size_t found = 0;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t start = uv_hrtime();
        for (int i = 0; i < count; i++)
            found += ask(self, &self->rays[i]);
        best = fmin(best, ms_since(start));
    }
    if (!found)
        errx(1, "a query never found anything");
    return best * 1000 / count;
}

static void measure(uint32_t side, const rst_collider_set kinds[2])
{
    static scene self;
    self = (scene){.index_ms = INFINITY};
    self.world = rst_world_init(allocate(NULL, rst_world_size(MOST_TILES)), MOST_TILES, ROOST_UP_Z, free);
    for (uint32_t i = 0; i < side * side; i++)
        add_tile(&self, make_terrain(30 + i % side, 30 + i / side), kinds);
    for (uint32_t i = 0; i < POINTS; i++) {
        roost_transform at = draw_transform(self.terrains[i % self.tile_count]);
        self.rays[i] = (roost_ray){{at.m[3], at.m[7], at.m[11] + 1.8F}, {at.m[0], at.m[4], -0.05F}, 100};
    }
    double ray = time_query(&self, ask_ray, POINTS);
    printf("| %u x %u | %.2f | %.2f | %.2f | %.2f | %.2f | %.2f | %.0f |\n", self.tile_count, kinds[0].count,
           self.index_ms, self.index_bytes / (1 << 20), time_query(&self, ask_height, POINTS),
           time_query(&self, ask_group, POINTS), time_query(&self, ask_triangles, POINTS), ray,
           time_query(&self, ask_everything, 5) / ray);
    roost_world_release(self.world);
    for (uint32_t i = 0; i < 2 * self.tile_count; i++) {
        free((void *)self.sets[i / 2][i % 2].transforms);
        free((void *)self.sets[i / 2][i % 2].identities);
    }
    for (uint32_t i = 0; i < self.tile_count; i++)
        roost_terrain_release(self.terrains[i]);
}

int main(void)
{
    rst_collider_set kinds[] = {{.model = make_tree(), .count = 2000},
                                {.building = make_inn(), .count = TILE_BUILDINGS}};
    puts("| Tiles x models | Index of a tile, ms | MiB | Height, us | Group, us | Triangles, us | Ray, us | "
         "Times as fast as asking each |\n|---|---|---|---|---|---|---|---|");
    measure(5, kinds);
    kinds[0].count = ROOST_MAX_PLACEMENTS;
    measure(1, kinds);
    return 0;
}
