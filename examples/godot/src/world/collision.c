#include "world/collision.h"
#include "transform.h"
#include "world/world.h"

#include <godot/PackedVector3Array.h>
#include <godot/PhysicsServer3D.h>

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CELL_YARDS 32.0F
/* The grid wraps round. It is wider than the cells that are kept, which reach one further than the radius. */
#define GRID_SIDE 20
/* Godot builds a shape's tree on the calling thread, in one go, at a microsecond or two a triangle. */
#define PIECE_TRIANGLES 96U
#define JOBS_A_FRAME 4
#define PIECES_FREED_A_FRAME 16

_Static_assert(GRID_SIDE >= 2 * (COLLISION_MAX_RADIUS / 32 + 1) + 2, "the grid is too small");

/* A body of its own for each shape, since an engine may rebuild a whole body when that gains one. */
typedef struct piece {
    struct piece *next;
    gd_rid body, shape;
    gd_vector3 corner; /* of its cell, where its own space starts, so that its numbers stay small */
    size_t triangles;
} piece;

typedef struct cell {
    int32_t x, z;
    bool is_used;
    uint64_t version;      /* the grid's, when its last job began */
    uint64_t hash;         /* of the triangles in `pieces` */
    piece *pieces, *fresh; /* a job adds fresh pieces, which replace the others once they are all there */
    struct cell_job *job;
} cell;

struct collision {
    uint64_t owner, version, triangles;
    gd_rid space;
    gd_transform3d map_to_global;
    uint32_t layer;
    bool is_active, is_settled;
    piece *retired; /* out of their space, and freed a few at a time */
    cell cells[GRID_SIDE * GRID_SIDE];
};

typedef struct cell_job {
    world_listener listener; /* first, as it is the request's user */
    collision *grid;
    cell *cell; /* NULL once that has been dropped */
    roost_streamer *streamer;
    roost_request request;
    gd_vector3 corner;
    /* The worker's, until `finish` or the event */
    const roost_world *world;
    float *corners;
    size_t count, done; /* triangles */
    uint64_t hash;
} cell_job;

static void place_piece(const collision *grid, const piece *part)
{
    gd_transform3d transform = grid->map_to_global;
    transform.origin = transform_point(&grid->map_to_global, part->corner);
    gd_PhysicsServer3D_body_set_state(part->body, GD_PhysicsServer3D_BODY_STATE_TRANSFORM,
                                      gd_from_transform3d(transform));
    gd_PhysicsServer3D_body_set_collision_layer(part->body, grid->layer);
    gd_PhysicsServer3D_body_set_space(part->body, grid->space);
}

static void place_all(const collision *grid)
{
    for (const cell *each = grid->cells; each < grid->cells + GRID_SIDE * GRID_SIDE; each++) {
        for (const piece *part = each->pieces; part; part = part->next)
            place_piece(grid, part);
        for (const piece *part = each->fresh; part; part = part->next)
            place_piece(grid, part);
    }
}

static void retire(collision *grid, piece **list)
{
    while (*list) {
        piece *part = *list;
        *list = part->next;
        gd_PhysicsServer3D_body_set_space(part->body, (gd_rid){0});
        grid->triangles -= part->triangles;
        part->next = grid->retired;
        grid->retired = part;
    }
}

static void free_retired(collision *grid, size_t most)
{
    for (; most && grid->retired; most--) {
        piece *part = grid->retired;
        grid->retired = part->next;
        gd_PhysicsServer3D_free_rid(part->body);
        gd_PhysicsServer3D_free_rid(part->shape);
        free(part);
    }
}

/* On a worker. */
static roost_code gather(void *user, roost_job *running, roost_error *error)
{
    cell_job *job = user;
    const gd_vector3 at = job->corner;
    roost_box box = {{at.x, -FLT_MAX, at.z}, {at.x + CELL_YARDS, FLT_MAX, at.z + CELL_YARDS}};
    job->count = roost_world_triangles(job->world, &box, ROOST_COLLIDER_SOLIDS, NULL, 0);
    if (job->count && !(job->corners = roost_job_alloc(running, job->count * 9 * sizeof(float))))
        return ROOST_NO_MEMORY;
    roost_world_triangles(job->world, &box, ROOST_COLLIDER_SOLIDS, job->corners, job->count);
    job->hash = job->count;
    for (size_t i = 0; i < job->count * 9; i++) {
        uint32_t bits;
        memcpy(&bits, &job->corners[i], sizeof bits);
        job->hash = (job->hash ^ bits) * UINT64_C(0x100000001B3); /* FNV's prime */
        job->corners[i] -= i % 3 == 0 ? at.x : i % 3 == 2 ? at.z : 0;
    }
    roost_world_release(job->world); /* here, because the last reference frees the tiles' data */
    job->world = NULL;
    return ROOST_OK;
}

static gd_rid create_shape(const float *corners, size_t triangles)
{
    gd_packed_vector3_array faces = {0};
    if (gd_PackedVector3Array_resize(&faces, (int64_t)triangles * 3) == GD_OK)
        memcpy(gd_vector3s(&faces), corners, triangles * 9 * sizeof(float));
    gd_dictionary data = gd_dictionary_new();
    gd_put(&data, "faces", gd_move(GD_PACKED_VECTOR3_ARRAY, &faces));
    gd_put(&data, "backface_collision",
           gd_from_bool(true)); /* as in the game, where a wall may be one face */
    gd_rid shape = gd_PhysicsServer3D_concave_polygon_shape_create();
    gd_PhysicsServer3D_shape_set_data(shape, gd_move(GD_DICTIONARY, &data));
    return shape;
}

/* One piece a step. */
static roost_code add_piece(void *user, void *result)
{
    cell_job *job = user;
    if (!job->cell || job->hash == job->cell->hash || !job->count)
        return ROOST_OK;
    piece *part = malloc(sizeof *part);
    if (!part)
        return ROOST_NO_MEMORY;
    size_t count = job->count - job->done < PIECE_TRIANGLES ? job->count - job->done : PIECE_TRIANGLES;
    *part = (piece){job->cell->fresh, gd_PhysicsServer3D_body_create(),
                    create_shape(job->corners + job->done * 9, count), job->corner, count};
    job->cell->fresh = part;
    job->grid->triangles += count;
    gd_PhysicsServer3D_body_set_mode(part->body, GD_PhysicsServer3D_BODY_MODE_STATIC);
    gd_PhysicsServer3D_body_set_collision_mask(part->body, 0);
    gd_PhysicsServer3D_body_attach_object_instance_id(part->body, (int64_t)job->grid->owner);
    gd_PhysicsServer3D_body_add_shape(part->body, part->shape, TRANSFORM_IDENTITY, false);
    place_piece(job->grid, part);
    job->done += count;
    return job->done < job->count ? ROOST_NOT_NOW : ROOST_OK;
}

static void end_job(world_listener *listener, const roost_event *event)
{
    cell_job *job = (cell_job *)listener;
    cell *built = job->cell;
    if (built) {
        if (event->code == ROOST_OK && job->hash != built->hash) {
            retire(job->grid, &built->pieces);
            built->pieces = built->fresh;
            built->fresh = NULL;
            built->hash = job->hash;
        }
        retire(job->grid, &built->fresh);
        built->job = NULL;
        roost_release(job->streamer, job->request);
    }
    roost_world_release(job->world);
    free(job);
}

static void start_job(collision *grid, roost_streamer *streamer, cell *wanted, const roost_world *world)
{
    wanted->version = grid->version;
    cell_job *job = malloc(sizeof *job);
    if (!job)
        return;
    *job = (cell_job){.listener = {end_job},
                      .grid = grid,
                      .cell = wanted,
                      .streamer = streamer,
                      .corner = {(float)wanted->x * CELL_YARDS, 0, (float)wanted->z * CELL_YARDS},
                      .world = roost_world_retain(world)};
    /* Before the tiles, or a character would wait for the horizon to fill. */
    roost_job_desc desc = {.size = sizeof desc,
                           .name = "collision",
                           .run = gather,
                           .finish = add_piece,
                           .priority = 1,
                           .user = job};
    if (roost_request_job(streamer, &desc, &job->request, NULL) == ROOST_OK) {
        wanted->job = job;
    } else {
        roost_world_release(job->world);
        free(job);
    }
}

static void drop_cell(collision *grid, cell *unwanted)
{
    if (unwanted->job) {
        unwanted->job->cell = NULL;
        roost_release(unwanted->job->streamer, unwanted->job->request);
    }
    retire(grid, &unwanted->pieces);
    retire(grid, &unwanted->fresh);
    *unwanted = (cell){0};
}

static int32_t cell_index(float yards)
{
    return (int32_t)floorf(fmaxf(-1e6F, fminf(yards / CELL_YARDS, 1e6F)));
}

static size_t slot_of(int32_t x, int32_t z)
{
    return (size_t)((z % GRID_SIDE + GRID_SIDE) % GRID_SIDE * GRID_SIDE +
                    (x % GRID_SIDE + GRID_SIDE) % GRID_SIDE);
}

/* From a point to the nearest side of a cell, along the axis where that is further. */
static float distance_to(int32_t x, int32_t z, gd_vector3 point)
{
    return fmaxf(fabsf(((float)x + 0.5F) * CELL_YARDS - point.x),
                 fabsf(((float)z + 0.5F) * CELL_YARDS - point.z)) -
           CELL_YARDS / 2;
}

/* One a frame, since a teleport leaves them all behind at once. Returns whether any cell is in use. */
static bool drop_far_cell(collision *grid, double radius, gd_vector3 center)
{
    bool has_any = false;
    for (cell *each = grid->cells; each < grid->cells + GRID_SIDE * GRID_SIDE; each++) {
        if (each->is_used && (radius <= 0 || distance_to(each->x, each->z, center) > radius + CELL_YARDS)) {
            drop_cell(grid, each);
            grid->is_settled = false;
            return true;
        }
        has_any |= each->is_used;
    }
    return has_any;
}

/* Returns whether it started a job. */
static bool want_cell(collision *grid, roost_streamer *streamer, int32_t x, int32_t z,
                      const roost_world *world)
{
    cell *wanted = &grid->cells[slot_of(x, z)];
    if (wanted->is_used && (wanted->x != x || wanted->z != z))
        drop_cell(grid, wanted);
    if (!wanted->is_used)
        *wanted = (cell){.x = x, .z = z, .is_used = true};
    bool is_due = !wanted->job && wanted->version != grid->version;
    if (is_due)
        start_job(grid, streamer, wanted, world);
    grid->is_settled &= !wanted->job;
    return is_due;
}

/* In rings, so that the nearest come first. */
static void want_near_cells(collision *grid, roost_streamer *streamer, double radius, gd_vector3 center,
                            const roost_world *world)
{
    int32_t middle_x = cell_index(center.x), middle_z = cell_index(center.z), jobs = 0;
    for (int32_t ring = 0; (float)(ring - 1) * CELL_YARDS < radius; ring++)
        for (int32_t z = -ring; z <= ring; z++)
            for (int32_t x = -ring; x <= ring; x += abs(z) == ring ? 1 : 2 * ring)
                if (distance_to(middle_x + x, middle_z + z, center) <= radius &&
                    want_cell(grid, streamer, middle_x + x, middle_z + z, world) && ++jobs == JOBS_A_FRAME)
                    return;
}

void collision_update(collision *grid, roost_streamer *streamer, const collision_options *options,
                      gd_vector3 center, const roost_world *world)
{
    grid->is_settled = true;
    if (!grid->is_active && options->radius <= 0)
        return;
    if (grid->layer != options->layer) {
        grid->layer = options->layer;
        place_all(grid);
    }
    bool has_cells = drop_far_cell(grid, options->radius, center);
    if (options->radius > 0)
        want_near_cells(grid, streamer, options->radius, center, world);
    free_retired(grid, PIECES_FREED_A_FRAME);
    grid->is_settled &= !grid->retired;
    grid->is_active = options->radius > 0 || has_cells || grid->retired;
}

collision *collision_create(uint64_t owner)
{
    collision *grid = calloc(1, sizeof *grid);
    if (grid) {
        grid->owner = owner;
        grid->version = 1;
        grid->map_to_global = TRANSFORM_IDENTITY;
    }
    return grid;
}

void collision_destroy(collision *grid)
{
    if (!grid)
        return;
    for (cell *each = grid->cells; each < grid->cells + GRID_SIDE * GRID_SIDE; each++)
        drop_cell(grid, each);
    free_retired(grid, SIZE_MAX);
    free(grid);
}

void collision_place(collision *grid, gd_rid space, const gd_transform3d *map_to_global)
{
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a needless update does no harm */
    bool has_moved = map_to_global && memcmp(map_to_global, &grid->map_to_global, sizeof *map_to_global) != 0;
    if (!has_moved && space.id == grid->space.id)
        return;
    if (has_moved)
        grid->map_to_global = *map_to_global;
    grid->space = space;
    place_all(grid);
}

void collision_outdate(collision *grid)
{
    grid->version++;
    grid->is_settled = !grid->is_active;
}

bool collision_covers(const collision *grid, gd_vector3 point)
{
    int32_t x = cell_index(point.x), z = cell_index(point.z);
    const cell *found = &grid->cells[slot_of(x, z)];
    return found->is_used && found->x == x && found->z == z && found->pieces;
}

bool collision_is_settled(const collision *grid)
{
    return grid->is_settled;
}

uint64_t collision_triangles(const collision *grid)
{
    return grid->triangles;
}
