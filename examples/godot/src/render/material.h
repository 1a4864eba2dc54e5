/* Materials are described as plain values, and Godot is told only what differs from the last description. */
#ifndef ROOST_GODOT_MATERIAL_H
#define ROOST_GODOT_MATERIAL_H

#include "render/render.h"
#include "render/shaders.h"

#define COMBINE_ALPHA 11 /* beside roost_combiner: c.a *= t.a */

/* These three are the `data` of their shaders. Every switch in them is 0 or 1. */
typedef struct model_uniforms {
    float tint[4];
    float cutoff, is_keyed, layer_count, is_two_sided;
    float is_lit, color_by_alpha;
    float covers;    /* added: how much alpha hides of what is behind. Multiplied: a factor */
    float particles; /* 0 for a mesh, 1 for effects, and 2 for those with a roost_effect_extra */
    gd_color indoors;
    struct {
        float combiner, uv_source, repeats[2];
    } layers[ROOST_DRAW_LAYERS];
    float uv_rows[ROOST_DRAW_LAYERS][2][4];
} model_uniforms;

typedef struct building_uniforms {
    float uv_sources[ROOST_BUILDING_LAYERS], formula;
    float repeats[2], cutoff, is_two_sided;
    float is_lit, brightness;
} building_uniforms;

typedef struct liquid_uniforms {
    float shallow[4], deep[4];
    float has_frame, is_opaque;
} liquid_uniforms;

/* It has no padding, and is compared by its bytes: zero all of it first. */
typedef struct material_desc {
    union {
        model_uniforms model; /* the largest */
        building_uniforms building;
        liquid_uniforms liquid;
        float floats[sizeof(model_uniforms) / sizeof(float)];
    } data;
    gd_rid textures[ROOST_DRAW_LAYERS];
    render_shader shader;
    int32_t priority; /* among blended surfaces, lower first whatever their depth */
} material_desc;

/* Zeroed, it is not made yet. */
typedef struct render_material {
    gd_rid rid;
    material_desc desc;
} render_material;

static inline float as_switch(bool is_on)
{
    return is_on ? 1 : 0;
}

bool material_matches(const render_material *material, const material_desc *desc);
/* Makes or changes it. False if there was nothing to do. */
bool material_apply(render_scene *scene, render_material *material, const material_desc *desc);

void material_set_data(gd_rid material, const void *floats, size_t size);
void material_set_layer(gd_rid material, uint32_t layer, gd_rid texture);

/* For the models' shader: white, untextured, and with these ROOST_DRAW_ flags. */
void material_describe(material_desc *desc, roost_blend blend, uint32_t flags, float cutoff);
void material_add_layer(material_desc *desc, gd_rid texture, roost_layer layer, bool repeat_u, bool repeat_v);

/* All that a model may come to use, as its draws fade or hide, and for its effects. On any thread. */
shader_set material_shaders_of(const roost_model *model);

/* One draw of a model. `textures` has one for each of its slots. */
void material_describe_draw(material_desc *desc, const roost_model *model, uint32_t draw,
                            const gd_rid *textures, const roost_draw_pose *pose, bool is_shown);

#endif
