#include "render/scene.h"

#include <godot/PackedFloat32Array.h>
#include <godot/RenderingServer.h>

#include <string.h>

#define HIDDEN_ALPHA 0.0001F
#define MAX_LAYER_PRIORITY 4

static bool has_same_bytes(const void *one, const void *other, size_t size)
{
    return memcmp(one, other, size) == 0;
}

bool material_matches(const render_material *material, const material_desc *desc)
{
    return material->rid.id && has_same_bytes(&material->desc, desc, sizeof *desc);
}

void material_set_data(gd_rid material, const void *floats, size_t size)
{
    gd_packed_float32_array array = {0};
    if (gd_PackedFloat32Array_resize(&array, (int64_t)(size / sizeof(float))))
        return;
    memcpy(gd_floats(&array), floats, size);
    gd_RenderingServer_material_set_param(material, "data", gd_move(GD_PACKED_FLOAT32_ARRAY, &array));
}

void material_set_layer(gd_rid material, uint32_t layer, gd_rid texture)
{
    char name[] = "layer0";
    name[5] = (char)('0' + layer);
    gd_RenderingServer_material_set_param(material, name, texture.id ? gd_from_rid(texture) : GD_NOTHING);
}

bool material_apply(render_scene *scene, render_material *material, const material_desc *desc)
{
    if (material_matches(material, desc))
        return false;
    bool is_new = !material->rid.id;
    if (is_new)
        *material = (render_material){.rid = scene_own(scene, gd_RenderingServer_material_create())};
    const material_desc *old = &material->desc;
    if (is_new || old->shader != desc->shader)
        gd_RenderingServer_material_set_shader(material->rid, shader_rid(desc->shader));
    if (old->priority != desc->priority)
        gd_RenderingServer_material_set_render_priority(material->rid, desc->priority);
    if (!has_same_bytes(&old->data, &desc->data, sizeof desc->data))
        material_set_data(material->rid, &desc->data, sizeof desc->data);
    for (uint32_t i = 0; i < ROOST_DRAW_LAYERS; i++)
        if (old->textures[i].id != desc->textures[i].id)
            material_set_layer(material->rid, i, desc->textures[i]);
    material->desc = *desc;
    return true;
}

static render_shader choose_shader(roost_blend blend, uint32_t flags, float cutoff)
{
    switch (blend) {
    case ROOST_BLEND_OPAQUE:
    case ROOST_BLEND_ALPHA_KEY:
        return cutoff > 0 || flags & ROOST_DRAW_TWO_SIDED ? SHADER_MODEL_CUTOUT : SHADER_MODEL_OPAQUE;
    case ROOST_BLEND_ALPHA:
        return flags & ROOST_DRAW_NO_DEPTH_WRITE ? SHADER_MODEL_MIX : SHADER_MODEL_MIX_DEPTH;
    case ROOST_BLEND_MODULATE:
    case ROOST_BLEND_MODULATE_2X:
        return SHADER_MODEL_MULTIPLY;
    default:
        return SHADER_MODEL_ADD;
    }
}

shader_set material_shaders_of(const roost_model *model)
{
    if (roost_model_emitters(model))
        return SHADER_BIT(SHADER_MODEL_MULTIPLY + 1) - 1;
    shader_set shaders = SHADER_BIT(SHADER_MODEL_ADD);
    for (const roost_draw *draw = model->draws; draw < model->draws + model->draw_count; draw++) {
        shaders |= SHADER_BIT(choose_shader(draw->blend, draw->flags, draw->alpha_cutoff));
        if (draw->blend <= ROOST_BLEND_ALPHA_KEY)
            shaders |= SHADER_BIT(choose_shader(ROOST_BLEND_ALPHA, draw->flags, 0));
    }
    return shaders;
}

void material_describe(material_desc *desc, roost_blend blend, uint32_t flags, float cutoff)
{
    float covers = as_switch(blend == ROOST_BLEND_MODULATE || blend == ROOST_BLEND_PREMULTIPLIED);
    *desc = (material_desc){.shader = choose_shader(blend, flags, cutoff),
                            .data.model = {.tint = {1, 1, 1, 1},
                                           .cutoff = cutoff,
                                           .is_keyed = as_switch(blend == ROOST_BLEND_ALPHA_KEY),
                                           .is_two_sided = as_switch(flags & ROOST_DRAW_TWO_SIDED),
                                           .is_lit = as_switch(!(flags & ROOST_DRAW_UNLIT)),
                                           .color_by_alpha = as_switch(blend == ROOST_BLEND_ADD_ALPHA),
                                           .covers = blend == ROOST_BLEND_MODULATE_2X ? 2 : covers}};
}

void material_add_layer(material_desc *desc, gd_rid texture, roost_layer layer, bool repeat_u, bool repeat_v)
{
    model_uniforms *data = &desc->data.model;
    uint32_t i = (uint32_t)data->layer_count++;
    desc->textures[i] = texture;
    /* So that white in place of a missing texture changes nothing. */
    data->layers[i].combiner = (float)(texture.id ? layer.combiner : ROOST_COMBINE_MOD);
    data->layers[i].uv_source = layer.uv_source;
    data->layers[i].repeats[0] = repeat_u;
    data->layers[i].repeats[1] = repeat_v;
    data->uv_rows[i][0][0] = data->uv_rows[i][1][1] = 1;
}

/* A sheen or glow that has lost its texture would only hide the solid parts under it. */
static bool is_bare_effect(const roost_model *model, const roost_draw *draw, const gd_rid *textures)
{
    return draw->blend > ROOST_BLEND_ALPHA && draw->layer_count && !textures[draw->layers[0].texture].id &&
           model->draws[0].blend <= ROOST_BLEND_ALPHA_KEY;
}

/* Godot sorts the blended surfaces of one instance in no set order, which matters where they lie on each
 * other. */
static int32_t count_blended_below(const roost_model *model, uint32_t draw)
{
    int32_t count = 0;
    for (uint32_t i = draw; i-- > 0 && model->draws[i].blend > ROOST_BLEND_ALPHA_KEY;)
        count += model->draws[i].submesh == model->draws[draw].submesh;
    return count < MAX_LAYER_PRIORITY ? count : MAX_LAYER_PRIORITY;
}

void material_describe_draw(material_desc *desc, const roost_model *model, uint32_t draw,
                            const gd_rid *textures, const roost_draw_pose *pose, bool is_shown)
{
    const roost_draw *from = &model->draws[draw];
    float alpha = pose->color[3];
    if (!is_shown || alpha < HIDDEN_ALPHA || is_bare_effect(model, from, textures)) {
        material_describe(desc, ROOST_BLEND_ADD, 0, 0);
        desc->data.model.tint[3] = 0;
        return;
    }
    bool is_keyed = from->blend == ROOST_BLEND_ALPHA_KEY;
    bool is_fading = from->blend <= ROOST_BLEND_ALPHA_KEY && alpha < 1;
    material_describe(desc, is_fading ? ROOST_BLEND_ALPHA : from->blend, from->flags,
                      from->alpha_cutoff * (is_keyed ? alpha : 1));
    desc->priority = count_blended_below(model, draw);
    model_uniforms *data = &desc->data.model;
    memcpy(data->tint, pose->color, sizeof data->tint);
    if (desc->shader == SHADER_MODEL_MULTIPLY)
        data->tint[0] = data->tint[1] = data->tint[2] = 1 / data->covers;
    roost_layer layers[ROOST_DRAW_LAYERS];
    uint32_t count = roost_draw_layers(from, layers);
    for (uint32_t i = 0; i < count; i++) {
        const roost_texture_slot *slot = &model->textures[layers[i].texture];
        material_add_layer(desc, textures[layers[i].texture], layers[i], slot->repeat_u, slot->repeat_v);
        memcpy(data->uv_rows[i][0], &pose->uv[i][0], 3 * sizeof(float));
        memcpy(data->uv_rows[i][1], &pose->uv[i][3], 3 * sizeof(float));
    }
}
