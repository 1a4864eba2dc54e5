/* A building (WMO): groups of walls, the portals between them, and what a game asks of them. Every index in
 * it has been checked, every float is finite, and everything is in the building's own space, in the axes
 * that `up_axis` chose. docs/buildings.md shows how to draw one. */
#ifndef ROOST_BUILDING_H
#define ROOST_BUILDING_H

#include <roost/hit.h>
#include <roost/liquid.h>
#include <roost/model.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A root past one of these limits is refused with ROOST_OVER_LIMIT, and so is a group past
 * ROOST_MAX_VERTICES, ROOST_MAX_INDICES or ROOST_MAX_DRAWS. Later releases may raise them. */
#define ROOST_MAX_BUILDING_GROUPS 2048U
#define ROOST_MAX_BUILDING_PARTS 16384U /* materials, portals, portal links, lights, or fogs */
#define ROOST_MAX_GROUP_LINKS 1024U     /* portal links of one group */

#define ROOST_BUILDING_LAYERS 3 /* most textures in one material */

/* How a vertex of a ROOST_MESH_BUILDING mesh starts. A second and a third pair of texture coordinates follow
 * where the group has them, so step by the mesh's stride. Every such mesh has the same attributes: a UV set
 * that the group lacks has the offset of the first. */
typedef struct roost_building_vertex {
    float position[3];
    int8_t normal[3]; /* 127 is 1; may be all zero */
    uint8_t blend;    /* the shaders' w; 255 is 1 */
    uint8_t color[4]; /* RGBA: light = 2 color.rgb + mix(the group's ambient, min(daylight, 1), color.a) */
    float uv[2];
} roost_building_vertex;

/* How a material's textures A, B and C make a colour, which is then lit. What follows "adds" is added after
 * lighting. Alpha is A.a unless it says "alpha 1". Drawing A alone is a fair stand-in for any of them. */
typedef enum roost_building_shader {
    ROOST_SHADER_DIFFUSE = 0,             /* A */
    ROOST_SHADER_SPECULAR = 1,            /* A; adds a sun highlight times A.a */
    ROOST_SHADER_METAL = 2,               /* likewise */
    ROOST_SHADER_ENVIRONMENT = 3,         /* A; adds B A.a; alpha 1 */
    ROOST_SHADER_OPAQUE = 4,              /* A; alpha 1 */
    ROOST_SHADER_ENVIRONMENT_METAL = 5,   /* A; adds A B A.a; alpha 1 */
    ROOST_SHADER_TWO_LAYERS = 6,          /* mix(mix(A, B, B.a), A, w) */
    ROOST_SHADER_TWO_LAYERS_METAL = 7,    /* M = mix(B, A, w); adds M C M.a */
    ROOST_SHADER_EMISSIVE = 9,            /* A; adds B B.a w */
    ROOST_SHADER_MASKED_METAL = 11,       /* mix(mix(2 A B, C, C.a w), A, A.a) */
    ROOST_SHADER_METAL_EMISSIVE = 12,     /* A; adds A B A.a + C C.a w */
    ROOST_SHADER_TWO_LAYERS_OPAQUE = 13,  /* mix(B, A, w); alpha 1 */
    ROOST_SHADER_TWO_LAYERS_GLOWING = 15, /* mix(B (1 - B.a), A, w); adds B B.a (1 - w) */
    ROOST_SHADER_MASKED_METAL_ADD = 17,   /* mix(2 A B + C C.a w, A, A.a); alpha 1 */
    ROOST_SHADER_THREE_LAYERS = 18,       /* 2 C mix(mix(A, B, B.a), A, w) */
    ROOST_SHADER_TWO_LAYERS_2X = 19,      /* mix(A, 2 A B, w) */
    ROOST_SHADER_THREE_LAYERS_MASKED = 20 /* 2 C mix(mix(A, B, B.a), A, C.a) */
} roost_building_shader;

typedef struct roost_building_material {
    roost_building_shader shader;
    uint32_t blend;     /* a roost_blend */
    uint32_t flags;     /* ROOST_DRAW_ bits */
    float alpha_cutoff; /* discard a fragment whose alpha is below this */
    /* A, B and C: into the building's `texture_paths`. ROOST_NONE where the shader samples none, and for an
     * A that has no name: bind plain white. */
    uint32_t textures[ROOST_BUILDING_LAYERS];
    uint8_t uv_sources[ROOST_BUILDING_LAYERS]; /* each a roost_uv_source */
    uint8_t stored_shader;                     /* the file's number, up to 255, before any fallback */
    uint8_t glow[4];                           /* RGBA */
    uint32_t reserved[3];                      /* zero */
} roost_building_material;

/* Where a draw's light comes from. The vertices' alpha says the same, so a shader need not ask. */
typedef enum roost_lighting {
    ROOST_LIGHTING_INDOORS = 0,
    ROOST_LIGHTING_OUTDOORS = 1,
    ROOST_LIGHTING_TRANSITION = 2 /* a doorway, where one fades into the other */
} roost_lighting;

/* One draw call: a range of the group's indices. */
typedef struct roost_building_draw {
    uint32_t first_index, index_count; /* the count is a multiple of 3, and not 0 */
    uint32_t material;                 /* into the building's `materials` */
    roost_lighting lighting;
    roost_box bounds;
    uint32_t reserved[2]; /* zero */
} roost_building_draw;

/* An opening between two groups: a flat polygon, wound either way and rarely concave. */
typedef struct roost_portal {
    const float *corners;  /* three floats each */
    uint32_t corner_count; /* 3 to 64; 0 for a damaged portal, which hides nothing */
    float plane[4];        /* dot(plane.xyz, p) + plane.w = 0, with a unit normal */
    roost_box bounds;
    uint32_t reserved; /* zero */
} roost_portal;

/* A way out of a group. */
typedef struct roost_portal_link {
    uint16_t portal;   /* into the building's `portals` */
    uint16_t group;    /* the one beyond it */
    int16_t side;      /* 1 or -1: the sign of the portal's plane within the group that has this link */
    uint16_t reserved; /* zero */
} roost_portal_link;

/* Some bits of a group's `flags`, which are as the file has them. */
enum {
    ROOST_GROUP_EXTERIOR = 0x8,
    ROOST_GROUP_LIT_AS_EXTERIOR = 0x40,
    ROOST_GROUP_UNREACHABLE = 0x80,
    ROOST_GROUP_SHOWS_SKY = 0x100,
    ROOST_GROUP_INTERIOR = 0x2000,
    ROOST_GROUP_ALWAYS_DRAWN = 0x10000,
    ROOST_GROUP_ANTIPORTAL = 0x4000000 /* an invisible occluder, with nothing to draw */
};

/* A room, or a part of the outside, from a file of its own. Later releases may add fields at the end. */
typedef struct roost_building_group {
    const char *path;
    const char *name; /* the artist's, such as "kitchen"; may be "" */
    uint32_t index;   /* among the building's groups */
    uint32_t flags;   /* ROOST_GROUP_ bits */
    bool is_missing;  /* its file is absent or damaged: it has only flags, bounds and portal links */
    bool is_flooded;  /* it has no `liquid`, but is under `flood`, whose height is the top of its bounds */
    roost_liquid_level flood;
    roost_box bounds;   /* holds its triangles and its liquid */
    uint8_t ambient[4]; /* RGBA, for the formula at roost_building_vertex; often black */
    uint32_t fogs[4];   /* into the building's `fogs`, or ROOST_NONE */

    const roost_building_draw *draws; /* in the file's order */
    const roost_portal_link *links;
    const uint16_t *doodads; /* into the building's `doodads`: those of every set */
    const uint16_t *lights;  /* into the building's `lights` */
    uint32_t draw_count, link_count, doodad_count, light_count;
    uint32_t triangle_count; /* in all its draws */

    const roost_mesh *mesh;     /* NULL unless it was kept, and for a group without draws */
    const roost_liquid *liquid; /* or NULL */
    roost_collision collision;  /* ready for a physics engine; empty unless it was kept. No normals */
} roost_building_group;

/* Where one of a building's doodads is. */
typedef struct roost_building_doodad {
    const uint16_t *groups; /* those that hold it, ascending: show it if any of them is visible */
    uint32_t group_count;   /* 0 if its group is missing: always show it */
    bool is_indoors;        /* light it with its identity's `color`, and not with daylight */
    uint8_t reserved[3];    /* zero */
} roost_building_doodad;

/* A light, for what moves. The walls have it in their vertex colours already. */
typedef struct roost_building_light {
    uint32_t type;    /* 0 point, 1 spot, 2 directional, 3 ambient */
    uint8_t color[4]; /* RGBA */
    float position[3];
    float intensity;
    float fade_start, fade_end; /* yards; both 0 for a light that does not fade */
    uint32_t reserved[2];       /* zero */
} roost_building_light;

/* The fog round a point. Of each pair, the first is for air and the second for under water. */
typedef struct roost_building_fog {
    uint32_t flags; /* as stored: 0x1 only thins other fog */
    float center[3];
    float inner_radius, outer_radius;
    float start[2], end[2]; /* yards from the camera */
    uint8_t color[2][4];    /* RGBA */
    uint32_t reserved[2];   /* zero */
} roost_building_fog;

/* Made by Roost and immutable, so any thread may read it; later releases may add fields at the end.
 * Everything that it points to lives as long as it does. */
typedef struct roost_building {
    const char *path;
    roost_box bounds;   /* holds every group */
    uint8_t ambient[4]; /* RGBA, for what moves indoors; walls use their group's */

    const roost_building_group *const *groups; /* none is NULL */
    const roost_building_material *materials;
    const char *const *texture_paths; /* distinct */
    const roost_portal *portals;
    const roost_building_doodad *doodads; /* by roost_identity's `doodad_index` */
    const roost_building_light *lights;
    const roost_building_fog *fogs;
    uint32_t group_count, material_count, texture_count, portal_count, doodad_count, light_count, fog_count;
    uint32_t unused_texture_count; /* paths after `texture_count`, which a fallback shader does without */
    uint32_t triangle_count;       /* in all its groups' draws */
} roost_building;

/* Keeps a building alive, even past its streamer, until a matching release. Returns it. Takes NULL. Any
 * thread. */
ROOST_API const roost_building *roost_building_retain(const roost_building *building);

/* Drops one reference; the last one frees the building. Takes NULL. Any thread. */
ROOST_API void roost_building_release(const roost_building *building);

/* The queries below run on any thread and allocate nothing. With a `placement`, what they take and give is in
 * world space; with NULL, in the building's own. A NULL building, and input that is not finite, find nothing.
 */

/* The group that a point is in: the one whose floor is below it and whose bounds hold it. ROOST_NONE if there
 * is none, or if collision was not kept. */
ROOST_API uint32_t roost_building_group_at(const roost_building *building, const roost_transform *placement,
                                           const float point[3]);

/* Finds the nearest collision triangle along a ray. False if there is none, or if collision was not kept. */
ROOST_API bool roost_building_raycast(const roost_building *building, const roost_transform *placement,
                                      const roost_ray *ray, roost_hit *hit);

/* Finds the surface of the liquid above or below a point, in a group whose bounds hold the point. Of several,
 * it is the nearest at or above the point, or else the nearest below. False if there is none. */
ROOST_API bool roost_building_liquid_at(const roost_building *building, const roost_transform *placement,
                                        const float point[3], roost_liquid_level *level);

/* Sets `visible`, one for each group, to whether a camera at `eye` may see it, through the portals. Returns
 * whether it may see the world outside. `view_projection` is 16 floats, column-major, as OpenGL, GLM and
 * Godot have it, with any depth range. In doubt, as with input that is not finite, a group counts as visible.
 * Without kept collision the camera may be in any group whose bounds hold it, or outside, so less is hidden.
 */
ROOST_API bool roost_building_visible_groups(const roost_building *building, const roost_transform *placement,
                                             const float eye[3], const float *view_projection, bool *visible);

/* Finds the nearest of a model's collision triangles along a ray. False if there is none. */
ROOST_API bool roost_model_raycast(const roost_model *model, const roost_transform *placement,
                                   const roost_ray *ray, roost_hit *hit);

#ifdef __cplusplus
}
#endif

#endif
