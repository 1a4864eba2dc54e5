/* A root's materials, with the fallbacks of their shaders applied. */
#include "records.h"

typedef struct shader_rule {
    uint8_t shown;        /* a roost_building_shader */
    uint8_t first, count; /* the slots that it samples */
    uint8_t named;        /* how many slots hold names; the others hold leftovers */
    uint8_t uv_b, uv_c;
} shader_rule;

#define SAMPLES(shader, count, uv_b, uv_c)                                                                   \
    {                                                                                                        \
        shader, 0, count, count, uv_b, uv_c                                                                  \
    }

/* clang-format off */
static const shader_rule rules[] = {
    SAMPLES(ROOST_SHADER_DIFFUSE, 1, 0, 0),
    SAMPLES(ROOST_SHADER_SPECULAR, 1, 0, 0),
    SAMPLES(ROOST_SHADER_METAL, 1, 0, 0),
    SAMPLES(ROOST_SHADER_ENVIRONMENT, 2, ROOST_UV_SPHERE, 0),
    SAMPLES(ROOST_SHADER_OPAQUE, 1, 0, 0),
    SAMPLES(ROOST_SHADER_ENVIRONMENT_METAL, 2, ROOST_UV_SPHERE, 0),
    SAMPLES(ROOST_SHADER_TWO_LAYERS, 2, ROOST_UV_SECOND, 0),
    SAMPLES(ROOST_SHADER_TWO_LAYERS_METAL, 3, ROOST_UV_SECOND, ROOST_UV_SPHERE),
    SAMPLES(ROOST_SHADER_TWO_LAYERS_OPAQUE, 2, ROOST_UV_SECOND, 0), /* 8, terrain */
    SAMPLES(ROOST_SHADER_EMISSIVE, 2, ROOST_UV_SECOND, 0),
    SAMPLES(ROOST_SHADER_DIFFUSE, 1, 0, 0), /* 10, a water window */
    SAMPLES(ROOST_SHADER_MASKED_METAL, 3, ROOST_UV_SPHERE, ROOST_UV_SECOND),
    SAMPLES(ROOST_SHADER_METAL_EMISSIVE, 3, ROOST_UV_SPHERE, ROOST_UV_SECOND),
    SAMPLES(ROOST_SHADER_TWO_LAYERS_OPAQUE, 2, ROOST_UV_SECOND, 0),
    SAMPLES(ROOST_SHADER_DIFFUSE, 1, 0, 0), /* 14, a water window */
    SAMPLES(ROOST_SHADER_TWO_LAYERS_GLOWING, 2, ROOST_UV_SECOND, 0),
    SAMPLES(ROOST_SHADER_DIFFUSE, 1, 0, 0), /* 16 */
    SAMPLES(ROOST_SHADER_MASKED_METAL_ADD, 3, ROOST_UV_SPHERE, ROOST_UV_SECOND),
    SAMPLES(ROOST_SHADER_THREE_LAYERS, 3, ROOST_UV_SECOND, ROOST_UV_THIRD),
    SAMPLES(ROOST_SHADER_TWO_LAYERS_2X, 2, ROOST_UV_SECOND, 0),
    SAMPLES(ROOST_SHADER_THREE_LAYERS_MASKED, 3, ROOST_UV_SECOND, ROOST_UV_THIRD),
    SAMPLES(ROOST_SHADER_DIFFUSE, 1, 0, 0), /* 21 */
    {ROOST_SHADER_DIFFUSE, 0, 1, 3, 0, 0},  /* 22, parallax */
    {ROOST_SHADER_DIFFUSE, 1, 1, 3, 0, 0},  /* 23, whose A is a reflection */
};
/* clang-format on */

static shader_rule rule_of(const uint8_t *record)
{
    uint32_t shader = rst_u32(record + 4);
    return rules[shader < sizeof rules / sizeof *rules ? shader : 0];
}

static uint32_t slot_value(const uint8_t *record, uint32_t slot)
{
    static const uint8_t offsets[ROOST_BUILDING_LAYERS] = {0x0C, 0x18, 0x24};
    return rst_u32(record + offsets[slot]);
}

static bool is_named(rst_material_names *names, uint32_t value)
{
    const rst_chunk *text = names->texture_names;
    if (text->offset)
        return value < text->size && text->data[value];
    const rst_context *context = names->catalog->context;
    char path[ROOST_MAX_PATH];
    bool is_known = value && context->resolve && context->resolve(context->user, value, path);
    names->has_unknown_ids |= value && !is_known;
    return is_known;
}

static roost_code add_texture(const rst_material_names *names, uint32_t value, uint32_t *index)
{
    if (names->texture_names->offset)
        return rst_catalog_add_name(names->catalog, names->texture_names, value, index);
    return rst_catalog_add_file_id(names->catalog, value, index);
}

static void read_state(const rst_material_names *names, const uint8_t *record,
                       roost_building_material *material)
{
    static const uint8_t blends[] = {ROOST_BLEND_OPAQUE,      ROOST_BLEND_ALPHA_KEY, ROOST_BLEND_ALPHA,
                                     ROOST_BLEND_ADD_ALPHA,   ROOST_BLEND_MODULATE,  ROOST_BLEND_MODULATE_2X,
                                     ROOST_BLEND_MODULATE_ADD};
    static const uint16_t flags[] = {
        ROOST_DRAW_UNLIT,          ROOST_DRAW_NO_FOG, ROOST_DRAW_TWO_SIDED, 0,
        ROOST_DRAW_GLOWS_AT_NIGHT, ROOST_DRAW_WINDOW, ROOST_DRAW_CLAMP_U,   ROOST_DRAW_CLAMP_V};
    uint32_t blend = rst_u32(record + 8);
    material->blend = blend < sizeof blends ? blends[blend] : ROOST_BLEND_ALPHA;
    for (uint32_t bit = 0; bit < 8; bit++)
        material->flags |= record[0] >> bit & 1 ? flags[bit] : 0U;
    if (material->blend == ROOST_BLEND_ALPHA_KEY) {
        material->alpha_cutoff = (names->is_late ? 128.0F : 224.0F) / 255;
    } else if (material->blend != ROOST_BLEND_OPAQUE) {
        material->alpha_cutoff = 1.0F / 255;
        material->flags |= ROOST_DRAW_NO_DEPTH_WRITE;
    }
    rst_wmo_color(material->glow, record + 0x10);
}

roost_code rst_read_material(rst_material_names *names, const uint8_t *record, uint32_t number,
                             roost_building_material *material)
{
    shader_rule rule = rule_of(record);
    bool has_all = true;
    for (uint32_t slot = rule.first; slot < rule.first + rule.count; slot++) {
        uint32_t value = slot_value(record, slot);
        has_all &= is_named(names, value);
        if (names->texture_names->offset && value && value >= names->texture_names->size)
            rst_catalog_fault(names->catalog, "MOMT", number, "a texture's name is not among the file's");
    }
    if (!has_all)
        rule = (shader_rule){.shown = ROOST_SHADER_OPAQUE, .first = rule.first, .count = 1};
    *material = (roost_building_material){.shader = (roost_building_shader)rule.shown,
                                          .textures = {ROOST_NONE, ROOST_NONE, ROOST_NONE},
                                          .uv_sources = {ROOST_UV_FIRST, rule.uv_b, rule.uv_c},
                                          .stored_shader = (uint8_t)rst_min(rst_u32(record + 4), UINT8_MAX)};
    read_state(names, record, material);
    roost_code code = ROOST_OK;
    for (uint32_t layer = 0; !code && layer < rule.count; layer++) {
        uint32_t value = slot_value(record, rule.first + layer);
        if (is_named(names, value))
            code = add_texture(names, value, &material->textures[layer]);
    }
    return code;
}

roost_code rst_list_material_textures(rst_material_names *names, const uint8_t *record)
{
    roost_code code = ROOST_OK;
    uint32_t named = names->texture_names->offset ? rule_of(record).named : 0;
    for (uint32_t slot = 0, index; !code && slot < ROOST_BUILDING_LAYERS; slot++)
        if (slot < named && is_named(names, slot_value(record, slot)))
            code = add_texture(names, slot_value(record, slot), &index);
    return code;
}
