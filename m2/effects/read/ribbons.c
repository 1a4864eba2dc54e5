/* Reads a ribbon emitter of any version. */
#include "read.h"

enum {
    BONE = 0x04,
    POSITION = 0x08,
    TEXTURES = 0x14,
    MATERIALS = 0x1C,
    TRACKS = 0x24, /* four, then these fields, and then two more */
    EDGE_RATE = 0x00,
    EDGE_LIFESPAN = 0x04,
    GRAVITY = 0x08,
    CELLS = 0x0C,
    LATER_TRACKS = 0x10,
    PRIORITY = 0xAC /* only from version 264 on */
};

#define MATERIAL_FLAGS 0x1FU /* the same bits as in a draw */

/* Returns how many there are, or 0 if any is unusable. */
static uint32_t read_passes(const rst_model_reader *reader, const uint8_t *record,
                            roost_effect_material *passes)
{
    rst_records textures;
    rst_records materials;
    rst_read_records(reader->image, record + TEXTURES, 2, &textures);
    rst_read_records(reader->image, record + MATERIALS, 2, &materials);
    uint32_t count = rst_min(rst_min(textures.count, materials.count), ROOST_MAX_RIBBON_PASSES);
    for (uint32_t i = 0; i < count; i++) {
        uint16_t texture = rst_look_up(textures, i);
        uint16_t index = rst_look_up(materials, i);
        if (texture >= reader->parts[RST_TEXTURES].count || index >= reader->parts[RST_MATERIALS].count)
            return 0;
        uint32_t material = rst_u32(rst_record(reader->parts[RST_MATERIALS], index));
        if (material >> 16 > ROOST_BLEND_PREMULTIPLIED)
            return 0;
        passes[i] = rst_make_effect_material(reader, (roost_blend)(material >> 16), material & MATERIAL_FLAGS,
                                             reader->layout->has_shared_timeline ? NULL : record + PRIORITY);
        passes[i].textures[0] = texture;
        passes[i].texture_count = 1;
    }
    return count;
}

void rst_read_ribbon_emitter(rst_model_reader *reader, uint32_t index, roost_effect_material *passes,
                             roost_ribbon_emitter *ribbon)
{
    static const rst_key_kind kinds[RST_RIBBON_TRACKS] = {RST_KEY_VEC3,  RST_KEY_FIXED16, RST_KEY_FLOAT,
                                                          RST_KEY_FLOAT, RST_KEY_U16,     RST_KEY_BYTE};
    const uint8_t *record = rst_record(reader->ribbons, index);
    const uint8_t *fields = record + TRACKS + (size_t)RST_RIBBON_CELL * reader->layout->track_size;
    *ribbon = (roost_ribbon_emitter){
        .bone = rst_read_bone_index(reader, record + BONE),
        .passes = passes,
        .pass_count = read_passes(reader, record, passes),
        .edges_per_second = rst_bounded_f32(fields + EDGE_RATE),
        .lifespan = rst_bounded_f32(fields + EDGE_LIFESPAN),
        .gravity = rst_bounded_f32(fields + GRAVITY),
    };
    rst_read_point(reader, record + POSITION, ribbon->position);
    rst_track *tracks = (rst_track *)rst_ribbon_tracks(reader->model, index);
    rst_read_tracks(reader, record + TRACKS, kinds, RST_RIBBON_CELL, tracks);
    rst_read_tracks(reader, fields + LATER_TRACKS, kinds + RST_RIBBON_CELL, 2, tracks + RST_RIBBON_CELL);

    bool has_cells = rst_read_cells(fields + CELLS, &ribbon->rows, &ribbon->columns);
    if (has_cells && ribbon->pass_count)
        return;
    ribbon->pass_count = 0;
    rst_complain(reader, ROOST_CORRUPT, "ribbon emitters", "number %u has %s, so it is left out", index,
                 has_cells ? "no usable texture and material" : "more than 65536 cells");
}
