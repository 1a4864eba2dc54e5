/* A map's WDL: a height for each corner and centre of its chunks. */
#include "tile_file.h"

#include "../mesh/ray.h"
#include "../world/chunks.h"

#include <roost/m2/checked.h>

#define WDL_VERSION 18
#define MAP_TILES (ROOST_MAP_SIDE * ROOST_MAP_SIDE)
#define CORNER_SIDE (RST_TILE_SIDE + 1)
#define CORNERS (CORNER_SIDE * CORNER_SIDE)
#define POINTS (CORNERS + ROOST_TILE_CHUNKS)
#define CHUNK_YARDS ((float)(RST_CHUNK_SIDE * RST_CELL_YARDS))

typedef struct far_tile {
    int16_t heights[POINTS];       /* yards: all corners, then all centres */
    uint16_t holes[RST_TILE_SIDE]; /* a word a row, a bit a chunk */
} far_tile;

#define MARE_BYTES (POINTS * sizeof(int16_t))

struct rst_horizon {
    uint32_t tile_count;
    uint16_t numbers[MAP_TILES]; /* 1 + the place in `tiles`; 0 for none */
    far_tile tiles[];
};

static const roost_attribute attributes[] = {
    {ROOST_ATTRIBUTE_POSITION, ROOST_COMPONENT_FLOAT, 3, offsetof(roost_terrain_vertex, position)},
    {ROOST_ATTRIBUTE_NORMAL, ROOST_COMPONENT_SNORM8, 3, offsetof(roost_terrain_vertex, normal)},
};
static const rst_mesh_format mesh_format =
    RST_MESH_FORMAT(ROOST_MESH_HORIZON, roost_terrain_vertex, attributes);

/* From the heights to the end of the file; no data if the tile is absent or damaged. */
static rst_view find_heights(rst_view file, rst_view offsets, size_t tile)
{
    rst_view heights = rst_chunk_at(file, rst_u32(offsets.data + 4 * tile), "MARE");
    return heights.size >= MARE_BYTES ? heights : (rst_view){0};
}

static bool are_holes_cut(rst_view heights)
{
    size_t rest = heights.size - MARE_BYTES;
    return rest >= 4 && rest < RST_CHUNK_HEAD + sizeof((far_tile){0}.holes) &&
           memcmp(heights.data + MARE_BYTES, "OHAM", 4) == 0;
}

static roost_code count_tiles(const rst_context *context, const char *path, rst_view file, rst_view offsets,
                              uint32_t *count)
{
    if (offsets.size < MAP_TILES * 4)
        return rst_fail(context->error, ROOST_CORRUPT,
                        "%s: MAOF: it has %u bytes, too few for 64 x 64 tiles: it is cut off, or not a WDL",
                        path, offsets.size);
    bool has_warned = false;
    for (size_t i = 0; i < MAP_TILES; i++) {
        rst_view heights = find_heights(file, offsets, i);
        bool is_lost = !heights.data && rst_u32(offsets.data + 4 * i);
        rst_note_cut(context, is_lost || (heights.data && are_holes_cut(heights)));
        if (heights.data) {
            ++*count;
        } else if (is_lost && !has_warned) {
            rst_warn(context, ROOST_CORRUPT,
                     "%s: MARE of tile %zu,%zu: it is missing or cut off, so the tile is left out", path,
                     i % ROOST_MAP_SIDE, i / ROOST_MAP_SIDE);
            has_warned = true;
        }
        if (rst_checked_pace(context, path, i))
            return ROOST_CANCELLED;
    }
    if (*count * MARE_BYTES > file.size)
        return rst_fail(context->error, ROOST_CORRUPT,
                        "%s: MAOF: %u tiles cannot all have heights in %u bytes", path, *count, file.size);
    return ROOST_OK;
}

static void copy_tile(far_tile *tile, rst_view heights)
{
    memcpy(tile->heights, heights.data, sizeof tile->heights);
    rst_view holes = rst_chunk_at(heights, MARE_BYTES, "MAHO");
    if (holes.size >= sizeof tile->holes)
        memcpy(tile->holes, holes.data, sizeof tile->holes);
    else
        memset(tile->holes, 0, sizeof tile->holes);
}

roost_code rst_horizon_read(const rst_context *context, const char *path, rst_bytes file,
                            rst_horizon **horizon)
{
    *horizon = NULL;
    roost_code code = rst_check_version(context, path, file, "horizon (WDL)", WDL_VERSION);
    if (code)
        return code;
    rst_view all = {file.data, (uint32_t)file.size};
    rst_view offsets = rst_find_chunk(all, "MAOF");
    uint32_t count = 0;
    code = count_tiles(context, path, all, offsets, &count);
    if (code)
        return code;
    rst_horizon *made = rst_checked_alloc(context, path, sizeof *made + count * sizeof(far_tile));
    if (!made)
        return ROOST_NO_MEMORY;
    made->tile_count = 0;
    for (size_t i = 0; !code && i < MAP_TILES; i++) {
        rst_view heights = find_heights(all, offsets, i);
        if (heights.data)
            copy_tile(&made->tiles[made->tile_count++], heights);
        made->numbers[i] = (uint16_t)(heights.data ? made->tile_count : 0);
        code = rst_checked_pace(context, path, i);
    }
    if (code)
        context->free(context->user, made);
    else
        *horizon = made;
    return code;
}

size_t rst_horizon_size(const rst_horizon *horizon)
{
    return sizeof *horizon + horizon->tile_count * sizeof(far_tile);
}

static const far_tile *tile_at(const rst_horizon *horizon, uint32_t col, uint32_t row)
{
    uint32_t number =
        col < ROOST_MAP_SIDE && row < ROOST_MAP_SIDE ? horizon->numbers[row * ROOST_MAP_SIDE + col] : 0;
    return number ? &horizon->tiles[number - 1] : NULL;
}

bool rst_horizon_has_tile(const rst_horizon *horizon, uint32_t col, uint32_t row)
{
    return tile_at(horizon, col, row) != NULL;
}

static rst_cell cell_of(uint32_t row, uint32_t column)
{
    uint32_t first = row * CORNER_SIDE + column;
    return (rst_cell){CORNERS + row * RST_TILE_SIDE + column,
                      {first, first + CORNER_SIDE, first + CORNER_SIDE + 1, first + 1}};
}

/* The rise over one chunk at a corner, going from the tile `before` towards the one `after`, either of which
 * may be NULL. `step` is the distance in `heights` to the next corner that way. */
static float rise_at(const far_tile *before, const far_tile *tile, const far_tile *after, uint32_t corner,
                     uint32_t place, uint32_t step)
{
    uint32_t across = (RST_TILE_SIDE - 1) * step;
    const int16_t *here = &tile->heights[corner];
    const int16_t *from = place > 0 ? here - step : before ? &before->heights[corner + across] : here;
    const int16_t *to = place < RST_TILE_SIDE ? here + step : after ? &after->heights[corner - across] : here;
    return (float)(*to - *from) / (from == here || to == here ? 1.0F : 2.0F);
}

/* `south` and `east` count half cells of the map. The rises are towards the south and the east. */
static roost_terrain_vertex far_vertex(uint32_t south, uint32_t east, float height, const float rises[2],
                                       roost_up_axis up_axis)
{
    roost_terrain_vertex vertex = {.position = {rst_grid_line(south), rst_grid_line(east), height},
                                   .color = {127, 127, 127, 255}};
    float normal[3] = {rises[0], rises[1], CHUNK_YARDS};
    float scale = 127 / sqrtf(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    rst_from_game_axes(vertex.position, up_axis);
    rst_from_game_axes(normal, up_axis);
    for (int i = 0; i < 3; i++)
        vertex.normal[i] = (int8_t)(normal[i] * scale + copysignf(0.5F, normal[i]));
    return vertex;
}

static void write_vertices(roost_terrain_vertex *vertices, const rst_horizon *horizon, const far_tile *tile,
                           uint32_t col, uint32_t row, roost_up_axis up_axis)
{
    const int16_t *heights = tile->heights;
    for (uint32_t corner = 0; corner < CORNERS; corner++) {
        uint32_t r = corner / CORNER_SIDE;
        uint32_t c = corner % CORNER_SIDE;
        uint32_t south = 2 * (row * RST_TILE_CELLS + r * RST_CHUNK_SIDE);
        uint32_t east = 2 * (col * RST_TILE_CELLS + c * RST_CHUNK_SIDE);
        float rises[2] = {
            rise_at(tile_at(horizon, col, row - 1), tile, tile_at(horizon, col, row + 1), corner, r,
                    CORNER_SIDE),
            rise_at(tile_at(horizon, col - 1, row), tile, tile_at(horizon, col + 1, row), corner, c, 1)};
        vertices[corner] = far_vertex(south, east, heights[corner], rises, up_axis);
        if (r == RST_TILE_SIDE || c == RST_TILE_SIDE)
            continue;
        rst_cell cell = cell_of(r, c);
        int falling = heights[cell.corners[2]] - heights[cell.corners[0]];
        int crossing = heights[cell.corners[1]] - heights[cell.corners[3]];
        rises[0] = (float)(falling + crossing) / 2;
        rises[1] = (float)(falling - crossing) / 2;
        vertices[cell.center] =
            far_vertex(south + RST_CHUNK_SIDE, east + RST_CHUNK_SIDE, heights[cell.center], rises, up_axis);
    }
}

roost_code rst_horizon_build_mesh(const rst_context *context, const char *path, const rst_horizon *horizon,
                                  uint32_t col, uint32_t row, roost_up_axis up_axis, roost_winding winding,
                                  roost_mesh **mesh, roost_box *bounds)
{
    const far_tile *tile = tile_at(horizon, col, row);
    uint32_t cells = 0;
    for (uint32_t r = 0; tile && r < RST_TILE_SIDE; r++)
        cells += RST_TILE_SIDE - rst_popcount(tile->holes[r]);
    *mesh = cells ? rst_mesh_alloc(context, path, &mesh_format, POINTS, cells * RST_CELL_INDICES) : NULL;
    if (!*mesh)
        return cells ? ROOST_NO_MEMORY : ROOST_OK;
    write_vertices((roost_terrain_vertex *)(*mesh)->vertex_data, horizon, tile, col, row, up_axis);
    uint16_t *indices = (uint16_t *)(*mesh)->indices;
    for (uint32_t i = 0; i < ROOST_TILE_CHUNKS; i++) {
        if (tile->holes[i / RST_TILE_SIDE] >> i % RST_TILE_SIDE & 1)
            continue;
        rst_write_cell(indices, cell_of(i / RST_TILE_SIDE, i % RST_TILE_SIDE), winding);
        indices += RST_CELL_INDICES;
    }
    int low = INT16_MAX;
    int high = INT16_MIN;
    for (uint32_t i = 0; i < POINTS; i++) {
        low = tile->heights[i] < low ? tile->heights[i] : low;
        high = tile->heights[i] > high ? tile->heights[i] : high;
    }
    *bounds = rst_grid_box(row * RST_TILE_CELLS, col * RST_TILE_CELLS, RST_TILE_CELLS, (float)low,
                           (float)high, up_axis);
    return ROOST_OK;
}

bool rst_horizon_height(const rst_horizon *horizon, float x, float y, float *height)
{
    double south = rst_grid_cells(x) / RST_CHUNK_SIDE;
    double east = rst_grid_cells(y) / RST_CHUNK_SIDE;
    if (!(south >= 0 && east >= 0 && south < ROOST_MAP_SIDE * RST_TILE_SIDE &&
          east < ROOST_MAP_SIDE * RST_TILE_SIDE))
        return false;
    const far_tile *tile = tile_at(horizon, (uint32_t)east / RST_TILE_SIDE, (uint32_t)south / RST_TILE_SIDE);
    if (!tile)
        return false;
    rst_cell cell = cell_of((uint32_t)south % RST_TILE_SIDE, (uint32_t)east % RST_TILE_SIDE);
    /* Along each diagonal from the centre, the corner that the point leans towards has a share. */
    double down = south - floor(south) - 0.5;
    double across = east - floor(east) - 0.5;
    double center = tile->heights[cell.center];
    double first = tile->heights[cell.corners[down + across > 0 ? 2 : 0]] - center;
    double second = tile->heights[cell.corners[down - across > 0 ? 1 : 3]] - center;
    *height = (float)(center + fabs(down + across) * first + fabs(down - across) * second);
    return true;
}
