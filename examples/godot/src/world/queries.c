/* What scripts ask of the loaded world. Their positions are global, and Roost's are in the map's space. */
#include "transform.h"
#include "world/node.h"

#include <godot/Node.h>
#include <godot/Node3D.h>
#include <godot/Transform3D.h>

#include <math.h>

gd_transform3d world_map_to_global(const world_node *world)
{
    gd_transform3d transform = gd_Node_is_inside_tree(world->object)
                                   ? gd_Node3D_get_global_transform(world->object)
                                   : gd_Node3D_get_transform(world->object);
    return transform_is_sound(&transform) ? transform : world->last_transform;
}

gd_vector3 world_to_global(const world_node *world, gd_vector3 point)
{
    gd_transform3d transform = world_map_to_global(world);
    return transform_point(&transform, point);
}

gd_vector3 world_to_map(const world_node *world, gd_vector3 global)
{
    gd_transform3d transform = world_map_to_global(world);
    transform = gd_Transform3D_affine_inverse(&transform);
    return transform_point(&transform, global);
}

const roost_world *world_snapshot(world_node *world)
{
    if (!world->snapshot && world->streamer && world->map[0])
        roost_get_world(world->streamer, world->map, &world->snapshot, NULL);
    return world->snapshot;
}

void world_outdate_snapshot(world_node *world)
{
    roost_world_release(world->snapshot);
    world->snapshot = NULL;
    if (world->collision)
        collision_outdate(world->collision);
}

static gd_vector3 vector_of(const float values[3])
{
    return (gd_vector3){values[0], values[1], values[2]};
}

static gd_variant global_height(world_node *world, gd_vector3 point, bool is_found, float height)
{
    return gd_from_float(is_found ? world_to_global(world, (gd_vector3){point.x, height, point.z}).y : NAN);
}

static gd_variant get_ground_height(void *self, const gd_variant *arguments)
{
    gd_vector3 point = world_to_map(self, gd_to_vector3(&arguments[0]));
    roost_ground ground = {0};
    bool is_found =
        roost_world_ground_at(world_snapshot(self), (float[]){point.x, point.y, point.z}, &ground);
    return global_height(self, point, is_found, ground.height);
}

static gd_variant get_liquid_height(void *self, const gd_variant *arguments)
{
    gd_vector3 point = world_to_map(self, gd_to_vector3(&arguments[0]));
    roost_liquid_level level = {0};
    bool is_found = roost_world_liquid_at(world_snapshot(self), (float[]){point.x, point.y, point.z}, &level);
    return global_height(self, point, is_found, level.height);
}

static gd_variant get_area_id(void *self, const gd_variant *arguments)
{
    gd_vector3 point = world_to_map(self, gd_to_vector3(&arguments[0]));
    return gd_from_int(roost_world_area_at(world_snapshot(self), (float[]){point.x, point.y, point.z}));
}

/* A normal goes by the transpose of the inverse. */
static gd_vector3 global_normal(const world_node *world, const float n[3])
{
    gd_transform3d transform = world_map_to_global(world);
    transform = gd_Transform3D_affine_inverse(&transform);
    const gd_vector3 *r = transform.basis.rows;
    gd_vector3 turned = {r[0].x * n[0] + r[1].x * n[1] + r[2].x * n[2],
                         r[0].y * n[0] + r[1].y * n[1] + r[2].y * n[2],
                         r[0].z * n[0] + r[1].z * n[1] + r[2].z * n[2]};
    float length = sqrtf(turned.x * turned.x + turned.y * turned.y + turned.z * turned.z);
    return (gd_vector3){turned.x / length, turned.y / length, turned.z / length};
}

static gd_variant intersect_ray(void *self, const gd_variant *arguments)
{
    gd_vector3 from = world_to_map(self, gd_to_vector3(&arguments[0]));
    gd_vector3 to = world_to_map(self, gd_to_vector3(&arguments[1]));
    roost_ray ray = {{from.x, from.y, from.z}, {to.x - from.x, to.y - from.y, to.z - from.z}, 1};
    roost_hit hit;
    roost_collider collider;
    gd_dictionary result = gd_dictionary_new();
    if (roost_world_raycast(world_snapshot(self), &ray, ROOST_COLLIDER_SOLIDS, &hit, &collider)) {
        gd_put(&result, "position", gd_from_vector3(world_to_global(self, vector_of(hit.position))));
        gd_put(&result, "normal", gd_from_vector3(global_normal(self, hit.normal)));
        gd_put(&result, "placement", gd_from_int(placement_id(&collider.identity)));
    }
    return gd_move(GD_DICTIONARY, &result);
}

static gd_variant has_collision_at(void *self, const gd_variant *arguments)
{
    const world_node *world = self;
    gd_vector3 point = world_to_map(world, gd_to_vector3(&arguments[0]));
    return gd_from_bool(world->collision && collision_covers(world->collision, point));
}

static gd_variant get_start_position(void *self, const gd_variant *arguments)
{
    const world_node *world = self;
    return gd_from_vector3(
        world_to_global(world, world->map_info ? vector_of(world->map_info->start) : (gd_vector3){0}));
}

void world_center_on_start(world_node *world)
{
    if (!world->map_info)
        return;
    gd_transform3d transform = gd_Node3D_get_transform(world->object);
    transform.origin = (gd_vector3){0};
    gd_vector3 start = transform_point(&transform, vector_of(world->map_info->start));
    gd_Node3D_set_position(world->object, (gd_vector3){-start.x, -start.y, -start.z});
}

static gd_variant center_on_start(void *self, const gd_variant *arguments)
{
    world_center_on_start(self);
    return GD_NOTHING;
}

void world_add_query_methods(void)
{
    static const gd_method methods[] = {
        {"get_ground_height",
         get_ground_height,
         GD_FLOAT,
         {{.name = "point", .type = GD_VECTOR3}},
         "The global Y of the terrain above or below a global position; NAN in a hole, and where no tile has "
         "loaded."},
        {"get_liquid_height",
         get_liquid_height,
         GD_FLOAT,
         {{.name = "point", .type = GD_VECTOR3}},
         "The global Y of the liquid's surface above a global position, or else below it; NAN where it is "
         "dry."},
        {"get_area_id",
         get_area_id,
         GD_INT,
         {{.name = "point", .type = GD_VECTOR3}},
         "The row of AreaTable.dbc at a global position, or 0."},
        {"intersect_ray",
         intersect_ray,
         GD_DICTIONARY,
         {{.name = "from", .type = GD_VECTOR3}, {.name = "to", .type = GD_VECTOR3}},
         "The first solid thing between two global positions, as [code]position[/code], [code]normal[/code] "
         "and "
         "[code]placement[/code], which is 0 for terrain. It is empty for a miss. It needs no [member "
         "collision_radius]."},
        {"has_collision_at",
         has_collision_at,
         GD_BOOL,
         {{.name = "point", .type = GD_VECTOR3}},
         "Whether there is anything solid yet in the square of 32 yards at a global position. Hold a "
         "character still until there is."},
        {.name = "get_start_position",
         .call = get_start_position,
         .result = GD_VECTOR3,
         .help = "A global position on dry ground near the map's middle, once [signal map_loaded] has come."},
        {.name = "center_on_start",
         .call = center_on_start,
         .help = "Moves this node so that the map's start lies at its parent's origin, once [signal "
                 "map_loaded] has come."},
    };
    GD_ADD_ALL(gd_add_method, &world_class, methods);
}
