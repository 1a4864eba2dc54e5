/* Turns the skin's batches into draws: sorted, and with every lookup resolved. */
#include "reader.h"

#include <stdlib.h>

/* Offsets in a batch. */
enum {
    FLAGS = 0x00,
    PRIORITY = 0x01,
    SHADER = 0x02,
    SUBMESH = 0x04,
    COLOR = 0x08,
    MATERIAL = 0x0A,
    LAYER = 0x0C,
    TEXTURE_COUNT = 0x0E,
    TEXTURES = 0x10,
    UV_SOURCES = 0x12,
    WEIGHT = 0x14,
    TRANSFORMS = 0x16
};

#define IS_PROJECTED 0x4U
#define MATERIAL_FLAGS 0x1FU /* the same bits as in a draw */
#define SHADER_BUILT_IN 0x8000U
#define SHADER_SECOND_UV 0x4000U

static uint16_t below(uint16_t index, uint32_t count)
{
    return index < count ? index : RST_NO_INDEX;
}

static void read_material(rst_model_reader *reader, const uint8_t *batch, roost_draw *draw)
{
    rst_records materials = reader->parts[RST_MATERIALS];
    uint32_t index = rst_u16(batch + MATERIAL);
    uint32_t material = index < materials.count ? rst_u32(rst_record(materials, index)) : 0;
    uint32_t blend = material >> 16;
    if (index >= materials.count || blend > ROOST_BLEND_PREMULTIPLIED) {
        rst_complain(reader, ROOST_CORRUPT, "materials",
                     "number %u is missing or has an unknown blend mode, so it is opaque", index);
        blend = ROOST_BLEND_OPAQUE;
    }
    draw->blend = (roost_blend)blend;
    draw->flags = (material & MATERIAL_FLAGS) | (batch[FLAGS] & IS_PROJECTED ? ROOST_DRAW_PROJECTED : 0U);
    if (blend == ROOST_BLEND_MODULATE || blend == ROOST_BLEND_MODULATE_2X)
        draw->flags |= ROOST_DRAW_UNLIT;
    draw->alpha_cutoff = rst_alpha_cutoff(reader->layout, draw->blend);
}

static uint8_t listed_uv_source(const rst_model_reader *reader, uint32_t index)
{
    rst_records table = reader->parts[RST_UV_LOOKUP];
    uint16_t source = index < table.count ? rst_look_up(table, index) : 0;
    if (source == RST_NO_INDEX)
        return ROOST_UV_SPHERE;
    return source == 1 ? ROOST_UV_SECOND : ROOST_UV_FIRST;
}

static void apply_shader_bits(uint32_t shader, uint32_t index, uint32_t count, roost_layer *layer)
{
    if (shader & SHADER_BUILT_IN)
        return;
    if (index + 1 == count && (shader & SHADER_SECOND_UV))
        layer->uv_source = ROOST_UV_SECOND;
    if (index < 2) {
        uint32_t bits = index == 0 ? shader >> 4 : shader;
        layer->combiner = bits & 0x7;
        if (bits & 0x8)
            layer->uv_source = ROOST_UV_SPHERE;
    }
}

static roost_layer read_layer(const rst_model_reader *reader, const uint8_t *batch, uint32_t index,
                              uint32_t count)
{
    roost_layer layer = {
        .texture = rst_look_up(reader->parts[RST_TEXTURE_LOOKUP], rst_u16(batch + TEXTURES) + index),
        .combiner = ROOST_COMBINE_MOD,
        .uv_source = listed_uv_source(reader, rst_u16(batch + UV_SOURCES) + index),
    };
    uint32_t shader = rst_u16(batch + SHADER);
    uint16_t listed = rst_look_up(reader->parts[RST_COMBINERS], shader + index);
    if (reader->layout->has_shader_bits)
        apply_shader_bits(shader, index, count, &layer);
    else if (listed <= ROOST_COMBINE_ADD_RGB)
        layer.combiner = (uint8_t)listed;
    return layer;
}

static void read_layers(rst_model_reader *reader, const uint8_t *batch, roost_draw *draw,
                        rst_draw_links *links)
{
    bool is_built_in = reader->layout->has_shader_bits && (rst_u16(batch + SHADER) & SHADER_BUILT_IN);
    uint32_t count = rst_min(rst_u16(batch + TEXTURE_COUNT), is_built_in ? 1 : ROOST_DRAW_LAYERS);
    memset(links->transforms, 0xFF, sizeof links->transforms);
    for (uint32_t i = 0; i < count; i++) {
        roost_layer layer = read_layer(reader, batch, i, count);
        if (layer.texture >= reader->parts[RST_TEXTURES].count) {
            rst_complain(reader, ROOST_CORRUPT, "texture lookup",
                         "a batch names a texture that does not exist, and goes without it");
            continue;
        }
        if (i == 0 && draw->blend == ROOST_BLEND_OPAQUE)
            layer.combiner = ROOST_COMBINE_OPAQUE;
        uint16_t transform =
            rst_look_up(reader->parts[RST_TRANSFORM_LOOKUP], rst_u16(batch + TRANSFORMS) + i);
        links->transforms[draw->layer_count] = below(transform, reader->parts[RST_TRANSFORMS].count);
        draw->layers[draw->layer_count++] = layer;
    }
}

/* How the second texture meets an opaque first one, or ROOST_COMBINE_OPAQUE where no late rule is known. */
static uint8_t late_combiner(uint32_t shader)
{
    static const uint8_t built_in[] = {ROOST_COMBINE_MOD_2X_MASKED, ROOST_COMBINE_ADD_BY_ALPHA,
                                       ROOST_COMBINE_ADD_MASKED};
    uint32_t entry = shader & ~SHADER_BUILT_IN;
    if (shader & SHADER_BUILT_IN)
        return entry < sizeof built_in ? built_in[entry] : ROOST_COMBINE_OPAQUE;
    uint32_t first = shader >> 4 & 0x7;
    uint32_t second = shader & 0x7;
    bool adds = second == ROOST_COMBINE_ADD || second == ROOST_COMBINE_ADD_RGB;
    return first == ROOST_COMBINE_OPAQUE && adds ? ROOST_COMBINE_ADD_BY_ALPHA : ROOST_COMBINE_OPAQUE;
}

static void read_late_layers(const rst_model_reader *reader, const uint8_t *batch, roost_draw *draw)
{
    uint32_t shader = rst_u16(batch + SHADER);
    uint32_t count = rst_min(rst_u16(batch + TEXTURE_COUNT), ROOST_DRAW_LAYERS);
    uint8_t combiner = late_combiner(shader);
    if (count < 2 || combiner == ROOST_COMBINE_OPAQUE)
        return;
    roost_layer first = read_layer(reader, batch, 0, count);
    roost_layer second = read_layer(reader, batch, 1, count);
    uint32_t texture_count = reader->parts[RST_TEXTURES].count;
    if (first.texture >= texture_count || second.texture >= texture_count)
        return;
    first.combiner = ROOST_COMBINE_OPAQUE;
    second.combiner = combiner;
    if (shader & SHADER_BUILT_IN)
        second.uv_source = ROOST_UV_SPHERE;
    draw->late_layers[0] = first;
    draw->late_layers[1] = second;
    draw->late_layer_count = 2;
}

uint32_t roost_draw_layers(const roost_draw *draw, roost_layer layers[ROOST_DRAW_LAYERS])
{
    if (!draw || !layers)
        return 0;
    for (uint32_t i = 0; i < ROOST_DRAW_LAYERS; i++)
        layers[i] = i < draw->late_layer_count && i < 2 ? draw->late_layers[i] : draw->layers[i];
    return draw->late_layer_count > draw->layer_count ? draw->late_layer_count : draw->layer_count;
}

static void read_draw(rst_model_reader *reader, roost_draw *draw, rst_draw_links *links)
{
    const uint8_t *batch = rst_record(reader->skin.batches, (uint16_t)links->order);
    const roost_submesh *submesh = &reader->model->shown.submeshes[rst_u16(batch + SUBMESH)];
    *draw = (roost_draw){
        .first_index = submesh->first_index,
        .index_count = submesh->index_count,
        .submesh = rst_u16(batch + SUBMESH),
        .priority = batch[PRIORITY] - (batch[PRIORITY] > INT8_MAX ? 256 : 0),
    };
    read_material(reader, batch, draw);
    read_layers(reader, batch, draw, links);
    if (reader->layout->has_shader_bits)
        read_late_layers(reader, batch, draw);
    links->color = below(rst_u16(batch + COLOR), reader->parts[RST_COLORS].count);
    links->weight = below(rst_look_up(reader->parts[RST_WEIGHT_LOOKUP], rst_u16(batch + WEIGHT)),
                          reader->parts[RST_WEIGHTS].count);
}

static int compare_order(const void *left, const void *right)
{
    uint64_t a = ((const rst_draw_links *)left)->order;
    uint64_t b = ((const rst_draw_links *)right)->order;
    return (a > b) - (a < b);
}

/* Fills each link's `order`, sorted, and returns how many batches are usable. */
static uint32_t sort_batches(rst_model_reader *reader)
{
    rst_draw_links *links = reader->model->draw_links;
    uint32_t count = 0;
    bool is_sorted = true;
    uint32_t blended_submesh = ROOST_NONE;
    for (uint32_t i = 0; i < reader->skin.batches.count; i++) {
        const uint8_t *batch = rst_record(reader->skin.batches, i);
        uint32_t submesh = rst_u16(batch + SUBMESH);
        if (submesh >= reader->skin.submeshes.count) {
            rst_complain(reader, ROOST_CORRUPT, "batches",
                         "number %u names a submesh that does not exist, so it is left out", i);
            continue;
        }
        roost_draw material = {0};
        read_material(reader, batch, &material);
        /* An opaque layer on top of a blended one must wait for it. */
        uint64_t layer = rst_u16(batch + LAYER);
        uint64_t is_late =
            material.blend > ROOST_BLEND_ALPHA_KEY || (layer > 0 && submesh == blended_submesh);
        blended_submesh = is_late ? submesh : ROOST_NONE;
        links[count].order = is_late << 40 | (uint64_t)(batch[PRIORITY] ^ 0x80U) << 32 | layer << 16 | i;
        is_sorted &= count == 0 || links[count - 1].order < links[count].order;
        count++;
    }
    if (!is_sorted)
        qsort(links, count, sizeof *links, compare_order);
    return count;
}

roost_code rst_read_draws(rst_model_reader *reader)
{
    rst_model *model = reader->model;
    model->shown.draw_count = sort_batches(reader);
    roost_code code = ROOST_OK;
    for (uint32_t i = 0; i < model->shown.draw_count && code == ROOST_OK; i++) {
        read_draw(reader, (roost_draw *)&model->shown.draws[i], &model->draw_links[i]);
        code = rst_spend(reader, 100);
    }
    return code;
}
