/* The state of one group's build, and its steps. */
#ifndef RST_BUILDING_GROUP_H
#define RST_BUILDING_GROUP_H

#include "../../model/read/scan.h"
#include "records.h"

#define RST_UV_SETS 3U
#define RST_MOBA_SIZE 24U

typedef struct rst_group_reader {
    const rst_context *context;
    const rst_building_root *root;
    const char *path;
    const uint8_t *header; /* MOGP's */

    /* Each of these has a value for every vertex, or is NULL. */
    const uint8_t *positions, *normals, *uvs[RST_UV_SETS], *light_colors, *blend_colors;
    uint32_t vertex_count, uv_count;
    const uint8_t *indices;
    uint32_t index_count, index_size;
    rst_view faces; /* MOPY or MPY2 */
    uint32_t face_size;
    rst_view batches, liquid;

    rst_building_group *group;
    roost_building_draw *draws;
    uint32_t transition_vertices; /* they come first */
    rst_group_meshes meshes;
    uint32_t work; /* since `proceed` was last called */
} rst_group_reader;

/* Counts work, in about nanoseconds, and now and then gives the context its turn. */
static inline roost_code rst_group_spend(rst_group_reader *reader, uint32_t work)
{
    reader->work += work;
    if (reader->work < 40000)
        return ROOST_OK;
    reader->work = 0;
    return rst_checked_proceed(reader->context, reader->path);
}

RST_INLINE uint32_t rst_stored_index(const uint8_t *indices, uint32_t index_size, size_t at)
{
    return index_size == 2 ? rst_u16(indices + 2 * at) : rst_u32(indices + 4 * at);
}

static inline roost_code rst_fail_index(const rst_group_reader *reader, uint32_t index)
{
    return rst_fail(reader->context->error, ROOST_CORRUPT, "%s: %s: %u is not among the %u vertices",
                    reader->path, reader->index_size == 2 ? "MOVI" : "MOVX", index, reader->vertex_count);
}

RST_INLINE rst_extent rst_extent_with(rst_extent extent, rst_f4 low, rst_f4 high)
{
    return (rst_extent){rst_min4(extent.low, low), rst_max4(extent.high, high)};
}

/* Writes the RGBA of a run of vertices that are all in transition, or none. `colors` has room for `count`
 * rounded up to a multiple of 4. */
void rst_read_group_light(rst_group_reader *reader, uint32_t first, uint32_t count, uint32_t *colors);

/* Makes the mesh with its vertices. Its indices are left to write. */
roost_code rst_read_group_vertices(rst_group_reader *reader, uint32_t index_count);

/* The steps that fill the group, each of which grows its bounds. */
roost_code rst_read_group_walls(rst_group_reader *reader);
roost_code rst_read_group_collision(rst_group_reader *reader);
roost_code rst_read_group_liquid(rst_group_reader *reader);

#endif
