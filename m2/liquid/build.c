/* Counts what the patches need, then writes each one's vertices and indices. */
#include "liquid.h"

#include "../mesh/mesh.h"
#include "../model/read/scan.h"
#include "../world/transform.h"

#include <roost/m2/checked.h>

#define CELLS_BETWEEN_TURNS 4096U
#define CELL_INDICES 6U

static const roost_attribute attributes[] = {
    {ROOST_ATTRIBUTE_POSITION, ROOST_COMPONENT_FLOAT, 3, offsetof(roost_liquid_vertex, position)},
    {ROOST_ATTRIBUTE_UV0, ROOST_COMPONENT_FLOAT, 2, offsetof(roost_liquid_vertex, uv)},
    {ROOST_ATTRIBUTE_DEPTH, ROOST_COMPONENT_FLOAT, 1, offsetof(roost_liquid_vertex, depth)},
};
static const rst_mesh_format mesh_format =
    RST_MESH_FORMAT(ROOST_MESH_LIQUID, roost_liquid_vertex, attributes);

/* A draw while it is counted and filled. */
typedef struct draft_draw {
    roost_liquid_draw shown;
    rst_extent extent; /* in the axes of the mesh */
    uint32_t next_index;
} draft_draw;

typedef struct liquid_builder {
    const rst_context *context;
    const char *path;
    const rst_liquid_grid *grid;
    const rst_liquid_options *options;
    uint32_t work; /* cells since the last turn */

    draft_draw draws[ROOST_MAX_LIQUID_IDS];
    uint32_t draw_count, texture_count, cell_count, vertex_count;
    size_t kept_patch_count, kept_height_count, kept_bit_bytes;

    rst_liquid *liquid;
    roost_mesh *mesh;
    uint32_t next_vertex;
    float *next_height;
    uint8_t *next_bits;
} liquid_builder;

static roost_code spend(liquid_builder *builder, uint32_t cells)
{
    builder->work += cells;
    if (builder->work < CELLS_BETWEEN_TURNS)
        return ROOST_OK;
    builder->work = 0;
    return rst_checked_proceed(builder->context, builder->path);
}

RST_INLINE bool cell_exists(const rst_liquid_patch *patch, size_t cell)
{
    if (patch->cell_bits)
        return rst_bit_is_set(patch->cell_bits, cell);
    return !patch->cell_bytes || (patch->cell_bytes[cell] & patch->dry_mask) != patch->dry_mask;
}

static bool is_dry(const rst_liquid_patch *patch)
{
    for (size_t cell = 0; cell < (size_t)patch->width * patch->height; cell++)
        if (cell_exists(patch, cell))
            return false;
    return true;
}

static uint32_t corner_count(const rst_liquid_patch *patch)
{
    return (patch->width + 1) * (patch->height + 1);
}

/* Adds one for a new id; NULL past the limit. */
static draft_draw *draw_of(liquid_builder *builder, uint32_t id)
{
    rst_liquid_frames frames = rst_liquid_frames_of(id);
    uint32_t first_frame = builder->texture_count;
    for (draft_draw *draw = builder->draws; draw < builder->draws + builder->draw_count; draw++) {
        if (draw->shown.id == id)
            return draw;
        if (rst_liquid_frames_of(draw->shown.id).paths == frames.paths)
            first_frame = draw->shown.first_frame;
    }
    if (builder->draw_count == ROOST_MAX_LIQUID_IDS)
        return NULL;
    builder->texture_count += first_frame == builder->texture_count ? frames.count : 0;
    draft_draw *draw = &builder->draws[builder->draw_count++];
    *draw = (draft_draw){
        .shown = {.kind = rst_liquid_kind_of(id),
                  .id = id,
                  .first_frame = first_frame,
                  .frame_count = frames.count},
        .extent = RST_EMPTY_EXTENT,
    };
    return draw;
}

static roost_code count_patch(liquid_builder *builder, const rst_liquid_patch *patch)
{
    uint32_t cells = patch->width * patch->height;
    uint32_t wet = 0;
    for (uint32_t cell = 0; cell < cells; cell++)
        wet += cell_exists(patch, cell);
    if (!wet)
        return ROOST_OK;
    draft_draw *draw = draw_of(builder, patch->id);
    if (!draw)
        return rst_fail(builder->context->error, ROOST_OVER_LIMIT, "%s: liquid ids: over the limit of %u",
                        builder->path, ROOST_MAX_LIQUID_IDS);
    draw->shown.index_count += CELL_INDICES * wet;
    builder->cell_count += wet;
    builder->vertex_count += corner_count(patch);
    if (builder->options->keep_queries) {
        builder->kept_patch_count++;
        builder->kept_height_count += patch->heights.data ? corner_count(patch) : 0;
        builder->kept_bit_bytes += (cells + 7) / 8;
    }
    return spend(builder, cells / 8);
}

static roost_code count_patches(liquid_builder *builder, const rst_liquid_patch *patches, uint32_t count)
{
    uint64_t cells = 0;
    roost_code code = ROOST_OK;
    for (uint32_t i = 0; !code && i < count; i++) {
        cells += (uint64_t)patches[i].width * patches[i].height;
        if (cells > ROOST_MAX_LIQUID_CELLS)
            return rst_fail(builder->context->error, ROOST_OVER_LIMIT,
                            "%s: liquid cells: over the limit of %u", builder->path, ROOST_MAX_LIQUID_CELLS);
        code = count_patch(builder, &patches[i]);
    }
    return code;
}

static roost_code allocate(liquid_builder *builder)
{
    /* The arrays follow in order of falling alignment. */
    size_t size = sizeof(rst_liquid) + builder->texture_count * sizeof(char *) +
                  builder->kept_patch_count * sizeof(rst_kept_patch) +
                  builder->draw_count * sizeof(roost_liquid_draw) +
                  builder->kept_height_count * sizeof(float) + builder->kept_bit_bytes;
    rst_liquid *liquid = builder->liquid = rst_checked_alloc(builder->context, builder->path, size);
    if (!liquid)
        return ROOST_NO_MEMORY;
    const char **paths = (const char **)(liquid + 1);
    rst_kept_patch *patches = (rst_kept_patch *)(paths + builder->texture_count);
    roost_liquid_draw *draws = (roost_liquid_draw *)(patches + builder->kept_patch_count);
    builder->next_height = (float *)(draws + builder->draw_count);
    builder->next_bits = (uint8_t *)(builder->next_height + builder->kept_height_count);
    *liquid = (rst_liquid){
        .shown = {.draws = draws,
                  .texture_paths = paths,
                  .draw_count = builder->draw_count,
                  .texture_count = builder->texture_count,
                  .cell_count = builder->cell_count},
        .references = 1,
        .release = builder->context->release,
        .size = size,
        .up_axis = builder->options->up_axis,
        .grid = *builder->grid,
        .patches = patches,
    };
    uint32_t index_count = 0;
    for (draft_draw *draw = builder->draws; draw < builder->draws + builder->draw_count; draw++) {
        draw->shown.first_index = draw->next_index = index_count;
        index_count += draw->shown.index_count;
        memcpy(paths + draw->shown.first_frame, rst_liquid_frames_of(draw->shown.id).paths,
               draw->shown.frame_count * sizeof *paths);
    }
    builder->mesh =
        rst_mesh_alloc(builder->context, builder->path, &mesh_format, builder->vertex_count, index_count);
    return builder->mesh ? ROOST_OK : ROOST_NO_MEMORY;
}

RST_INLINE float corner_height(const rst_liquid_patch *patch, size_t corner)
{
    float height =
        patch->heights.data ? rst_f32(patch->heights.data + corner * patch->heights.stride) : patch->level;
    return rst_is_tame(height) ? height : patch->level;
}

RST_INLINE float stored_uv(const rst_liquid_patch *patch, size_t corner, size_t axis)
{
    uint16_t value = rst_u16(patch->uvs.data + corner * patch->uvs.stride + 2 * axis);
    return (patch->has_signed_uvs ? (float)(int16_t)value : (float)value) / 256;
}

static void write_corner_row(const liquid_builder *builder, rst_liquid_patch patch, uint32_t r,
                             roost_liquid_vertex *vertex)
{
    rst_liquid_grid grid = *builder->grid;
    bool is_y_up = builder->options->up_axis == ROOST_UP_Y;
    double row = (double)patch.first_row + r;
    double x = grid.origin[0] + row * grid.row_step[0];
    double y = grid.origin[1] + row * grid.row_step[1];
    float depth_step = patch.full_depth / 255;
    size_t corner = (size_t)r * (patch.width + 1);
    for (uint32_t c = 0; c <= patch.width; c++, corner++, vertex++) {
        double column = (double)patch.first_column + c;
        float west = (float)(y + column * grid.column_step[1]);
        float up = corner_height(&patch, corner);
        vertex->position[0] = (float)(x + column * grid.column_step[0]);
        vertex->position[1] = is_y_up ? up : west;
        vertex->position[2] = is_y_up ? -west : up;
        vertex->uv[0] = patch.uvs.data ? stored_uv(&patch, corner, 0) : (float)column / 4;
        vertex->uv[1] = patch.uvs.data ? stored_uv(&patch, corner, 1) : (float)row / 4;
        vertex->depth = patch.depths.data
                            ? (float)patch.depths.data[corner * patch.depths.stride] * depth_step
                            : patch.full_depth;
    }
}

/* The corners of dry cells may hold junk, so only those of wet ones count towards the bounds. */
static void write_cell_row(const liquid_builder *builder, rst_liquid_patch patch, uint32_t r,
                           draft_draw *draw)
{
    const rst_liquid_grid *grid = builder->grid;
    const roost_mesh mesh = *builder->mesh;
    const roost_liquid_vertex *vertices = mesh.vertex_data;
    bool turns_left = grid->column_step[0] * grid->row_step[1] > grid->column_step[1] * grid->row_step[0];
    bool is_column_first = turns_left == (builder->options->winding == ROOST_WINDING_CCW);
    uint32_t down = patch.width + 1;
    uint32_t one_side = is_column_first ? 1 : down;
    const uint32_t corners[CELL_INDICES] = {0, one_side, down + 1, 0, down + 1, down + 1 - one_side};
    rst_extent extent = draw->extent;
    uint32_t next = draw->next_index;
    for (uint32_t c = 0; c < patch.width; c++) {
        if (!cell_exists(&patch, (size_t)r * patch.width + c))
            continue;
        uint32_t first = builder->next_vertex + r * down + c;
        RST_UNROLL(6)
        for (uint32_t i = 0; i < CELL_INDICES; i++)
            rst_mesh_set_index(&mesh, next + i, first + corners[i]);
        next += CELL_INDICES;
        rst_f4 near[2] = {rst_load4(&vertices[first]), rst_load4(&vertices[first + 1])};
        rst_f4 far[2] = {rst_load4(&vertices[first + down]), rst_load4(&vertices[first + down + 1])};
        extent.low = rst_min4(extent.low, rst_min4(rst_min4(near[0], near[1]), rst_min4(far[0], far[1])));
        extent.high = rst_max4(extent.high, rst_max4(rst_max4(near[0], near[1]), rst_max4(far[0], far[1])));
    }
    draw->extent = extent;
    draw->next_index = next;
}

static void keep_patch(liquid_builder *builder, const rst_liquid_patch *patch)
{
    builder->liquid->patches[builder->liquid->patch_count++] = (rst_kept_patch){
        .heights = patch->heights.data ? builder->next_height : NULL,
        .cell_bits = builder->next_bits,
        .first_column = patch->first_column,
        .first_row = patch->first_row,
        .width = patch->width,
        .height = patch->height,
        .level = patch->level,
        .id = patch->id,
    };
    for (uint32_t corner = 0; patch->heights.data && corner < corner_count(patch); corner++)
        *builder->next_height++ = corner_height(patch, corner);
    uint32_t cells = patch->width * patch->height;
    memset(builder->next_bits, 0, (cells + 7) / 8);
    for (uint32_t cell = 0; cell < cells; cell++)
        builder->next_bits[cell / 8] |= (uint8_t)(cell_exists(patch, cell) << cell % 8);
    builder->next_bits += (cells + 7) / 8;
}

static roost_code write_patch(liquid_builder *builder, const rst_liquid_patch *patch)
{
    if (is_dry(patch))
        return ROOST_OK;
    draft_draw *draw = draw_of(builder, patch->id);
    roost_liquid_vertex *vertices = (roost_liquid_vertex *)builder->mesh->vertex_data + builder->next_vertex;
    roost_code code = ROOST_OK;
    for (uint32_t r = 0; !code && r <= patch->height; r++) {
        write_corner_row(builder, *patch, r, vertices + (size_t)r * (patch->width + 1));
        code = spend(builder, patch->width);
    }
    for (uint32_t r = 0; !code && r < patch->height; r++) {
        write_cell_row(builder, *patch, r, draw);
        code = spend(builder, patch->width);
    }
    if (!code && builder->options->keep_queries)
        keep_patch(builder, patch);
    builder->next_vertex += corner_count(patch);
    return code;
}

static void finish(const liquid_builder *builder)
{
    roost_liquid *shown = &builder->liquid->shown;
    for (uint32_t i = 0; i < builder->draw_count; i++) {
        roost_liquid_draw *draw = (roost_liquid_draw *)&shown->draws[i];
        *draw = builder->draws[i].shown;
        rst_store3(draw->bounds.min, builder->draws[i].extent.low);
        rst_store3(draw->bounds.max, builder->draws[i].extent.high);
        if (i == 0)
            shown->bounds = draw->bounds;
        rst_box_enclose(&shown->bounds, &draw->bounds);
    }
    if (builder->options->keep_mesh) {
        shown->mesh = builder->mesh;
        builder->liquid->size += rst_mesh_size(builder->mesh);
    }
}

roost_code rst_liquid_build(const rst_context *context, const char *path, const rst_liquid_grid *grid,
                            const rst_liquid_patch *patches, uint32_t patch_count,
                            const rst_liquid_options *options, roost_liquid **liquid, roost_mesh **mesh)
{
    liquid_builder builder = {.context = context, .path = path, .grid = grid, .options = options};
    *liquid = NULL;
    *mesh = NULL;
    roost_code code = count_patches(&builder, patches, patch_count);
    if (code || !builder.cell_count)
        return code;
    code = allocate(&builder);
    for (uint32_t i = 0; !code && i < patch_count; i++)
        code = write_patch(&builder, &patches[i]);
    if (code) {
        context->free(context->user, builder.liquid);
        context->free(context->user, builder.mesh);
        return code;
    }
    finish(&builder);
    *liquid = &builder.liquid->shown;
    *mesh = builder.mesh;
    return ROOST_OK;
}
