/* The values that roots and groups both store. The caller has checked that the bytes are there. */
#ifndef RST_BUILDING_RECORDS_H
#define RST_BUILDING_RECORDS_H

#include "../../simd/simd.h"
#include "../../world/building.h"
#include "../../world/catalog.h"
#include "../../world/transform.h"
#include "../building.h"

#include <roost/m2/checked.h>

/* Three floats made tame, in the chosen axes. */
RST_INLINE rst_f4 rst_wmo_point(const uint8_t *at, roost_up_axis up_axis)
{
    rst_f4 value = {rst_tame_f32(at), rst_tame_f32(at + 4), rst_tame_f32(at + 8), 0};
    return up_axis == ROOST_UP_Y ? rst_to_y_up(value) : value;
}

static inline roost_box rst_box_between(rst_f4 a, rst_f4 b)
{
    roost_box box;
    rst_store3(box.min, rst_min4(a, b));
    rst_store3(box.max, rst_max4(a, b));
    return box;
}

static inline roost_box rst_wmo_box(const uint8_t *at, roost_up_axis up_axis)
{
    return rst_box_between(rst_wmo_point(at, up_axis), rst_wmo_point(at + 12, up_axis));
}

static inline void rst_wmo_color(uint8_t rgba[4], const uint8_t *bgra)
{
    memcpy(rgba, (uint8_t[]){bgra[2], bgra[1], bgra[0], bgra[3]}, 4);
}

/* Lets the chunk walker read a file that is in memory. It borrows both pointers. */
rst_reader rst_wmo_reader(const char *path, const rst_bytes *file);

/* How a root names its textures. */
typedef struct rst_material_names {
    rst_catalog *catalog;
    const rst_chunk *texture_names; /* absent when textures are file ids */
    bool is_late;                   /* of Legion or after */
    bool has_unknown_ids;           /* set when a file id has no path */
} rst_material_names;

#define RST_MOMT_SIZE 64U

/* Reads a material, and adds the textures that it samples to the catalog. */
roost_code rst_read_material(rst_material_names *names, const uint8_t *record, uint32_t number,
                             roost_building_material *material);

/* Adds every texture that the stored shader names, whether its fallback samples it or not. */
roost_code rst_list_material_textures(rst_material_names *names, const uint8_t *record);

#endif
