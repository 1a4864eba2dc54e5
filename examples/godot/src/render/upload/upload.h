/* Meshes and textures. Godot takes each surface and image whole and in a layout of its own, so a worker
 * converts them and cuts them into parts, and the main thread hands over one part in a step. */
#ifndef ROOST_GODOT_UPLOAD_H
#define ROOST_GODOT_UPLOAD_H

#include "binding/binding.h"
#include "render/model.h"
#include "render/scene.h"

/* A tile's terrain and its blend image are each cut into 4 x 4 patches of 4 x 4 chunks. */
#define PATCH_SIDE 4U
#define PATCHES 16U

typedef struct upload_part {
    gd_dictionary surface; /* or else */
    gd_object *image;
    uint32_t patch, size;
} upload_part;

/* What is staged, and then what is created. A texture is only this. */
typedef struct render_upload {
    gd_rid patches[PATCHES]; /* only the first, unless it is terrain; none where there is nothing to draw */
    upload_part *parts;
    uint32_t part_count, parts_sent;
    size_t patch_size;  /* of a texture, in bytes */
    shader_set shaders; /* that a mesh may need, which come before its parts */
    roost_code code;    /* how staging ended */
    bool is_mesh, is_created;
} render_upload;

typedef struct mesh_surface {
    uint32_t patch, index; /* its place among that patch's surfaces */
    uint32_t draw;         /* in a building, the material instead */
    gd_rid material;       /* as last set */
} mesh_surface;

typedef struct render_mesh {
    render_upload upload;
    mesh_surface *surfaces;
    uint32_t surface_count, triangle_count;

    /* What its users share, from the first of them on. A building's are all in its first mesh. */
    render_material *materials;
    uint32_t material_count;
    gd_rid *textures;
    render_task animation; /* of the materials, while `animation_users` is not 0 */
    uint32_t animation_users;

    const roost_liquid *liquid;
    const roost_model *model;
    bool has_moving_materials;
    uint32_t bone_count; /* those that move a vertex. Godot's bone 0 never moves, and its i + 1 is bones[i] */
    uint8_t bones[256];
} render_mesh;

/* On a worker. Each returns how it ended. */
roost_code mesh_convert(render_mesh *mesh, const roost_mesh_info *info);
roost_code texture_convert(render_upload *upload, const roost_texture_info *info);
/* NULL without memory. */
upload_part *upload_add_part(render_upload *upload, uint32_t patch, size_t size);
/* Takes the arrays over; each but the first may be empty. */
gd_dictionary surface_describe(uint64_t format, gd_packed_byte_array arrays[4], uint32_t vertex_count,
                               const roost_box *bounds);
enum {
    ARRAY_VERTICES,
    ARRAY_ATTRIBUTES,
    ARRAY_SKIN,
    ARRAY_INDICES /* of 16 bits */
};

/* Sizes a packed array, and returns its bytes; NULL without memory, and for a size of 0. */
uint8_t *bytes_resize(gd_packed_byte_array *array, size_t size);

/* Makes room for the shared materials, the first time, and notes the textures. False without memory. */
bool mesh_reserve(render_mesh *mesh, uint32_t material_count, const roost_object *textures,
                  uint32_t texture_count);
/* Gives each surface the material of its draw. Returns how many changed. */
uint32_t mesh_assign(render_mesh *mesh, const render_material *materials);
/* Counts a user for whom `animation` runs, and one that has gone. */
void mesh_start_animation(render_scene *scene, render_mesh *mesh);
void mesh_stop_animation(render_mesh *mesh);

static inline uint32_t patch_of_chunk(uint32_t chunk)
{
    return chunk / 16 / PATCH_SIDE * PATCH_SIDE + chunk % 16 / PATCH_SIDE;
}

static inline uint32_t place_in_patch(uint32_t chunk)
{
    return chunk / 16 % PATCH_SIDE * PATCH_SIDE + chunk % PATCH_SIDE;
}

#endif
