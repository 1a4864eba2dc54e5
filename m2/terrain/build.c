/* Runs the build of a terrain, and ends its life. */
#include "terrain.h"

#include "../mesh/ray.h"

#include <roost/m2/checked.h>

#define ALL_PAINT (ROOST_TILE_CHUNKS + 1U) /* as a loss: that of every chunk, and the textures' flags */

/* A damaged _tex0 file costs only the paint. */
static roost_code open_textures(rst_terrain_builder *builder, const rst_tile_files *files)
{
    const char *path = files->tex_path ? files->tex_path : files->path;
    builder->painted = builder->root.is_split ? &builder->tex : &builder->root;
    builder->tex = (rst_tile_file){.context = builder->context, .path = path};
    if (!builder->root.is_split)
        return ROOST_OK;
    if (!files->tex.data) {
        rst_note_cut(builder->context, ALL_PAINT);
        return ROOST_OK;
    }
    roost_error error;
    rst_context lenient = *builder->context;
    lenient.error = &error;
    roost_code code = rst_tile_file_open(&builder->tex, &lenient, path, files->tex, false);
    if (code) {
        builder->tex = (rst_tile_file){.path = path};
        rst_note_cut(builder->context, ALL_PAINT);
    }
    builder->tex.context = builder->context;
    if (code == ROOST_CANCELLED)
        return rst_fail(builder->context->error, code, "%s", error.message);
    if (code)
        builder->context->warn(builder->context->user, &error);
    else if (builder->tex.mcnk_count < ROOST_TILE_CHUNKS)
        rst_tile_complain(&builder->tex, "MCNK", builder->tex.mcnk_count,
                          "it is missing or cut off, so the ground is unpainted from there on");
    return ROOST_OK;
}

static roost_code make_terrain(rst_terrain_builder *builder)
{
    size_t height_count = builder->options->keep_queries ? ROOST_TILE_CHUNKS * ROOST_CHUNK_VERTICES : 0;
    /* The arrays follow in order of falling alignment. */
    size_t size = sizeof(rst_terrain) + builder->texture_count * sizeof(char *) +
                  builder->draw_count * sizeof(roost_terrain_draw) + height_count * sizeof(float) +
                  builder->names_size;
    rst_terrain *terrain = builder->terrain = rst_checked_alloc(builder->context, builder->root.path, size);
    if (!terrain)
        return ROOST_NO_MEMORY;
    const char **paths = (const char **)(terrain + 1);
    roost_terrain_draw *draws = (roost_terrain_draw *)(paths + builder->texture_count);
    float *heights = (float *)(draws + builder->draw_count);
    const char *name = memcpy(heights + height_count, builder->names, builder->names_size);
    for (uint32_t i = 0; i < builder->texture_count; i++, name += strlen(name) + 1)
        paths[i] = name;

    uint32_t col = builder->root.col;
    uint32_t row = builder->root.row;
    terrain->shown = (roost_terrain){
        .chunks = terrain->chunks,
        .draws = draws,
        .chunk_order = terrain->chunk_order,
        .texture_paths = paths,
        .draw_count = builder->draw_count,
        .texture_count = builder->texture_count,
        .col = col,
        .row = row,
        .corner = {rst_grid_line(2 * RST_TILE_CELLS * row), rst_grid_line(2 * RST_TILE_CELLS * col), 0},
    };
    rst_from_game_axes(terrain->shown.corner, builder->options->up_axis);
    atomic_init(&terrain->references, 1);
    terrain->release = builder->context->release;
    terrain->size = size;
    terrain->up_axis = builder->options->up_axis;
    terrain->heights = height_count ? heights : NULL;
    memcpy(terrain->chunks, builder->chunks, sizeof terrain->chunks);
    return ROOST_OK;
}

static roost_code run_steps(rst_terrain_builder *builder, const rst_tile_files *files)
{
    rst_tile_file *root = &builder->root;
    roost_code code = rst_tile_file_open(root, builder->context, files->path, files->root, true);
    if (code)
        return code;
    if (!root->mcnk_count && (root->cut_tag[0] || root->mcin.data))
        return rst_fail(builder->context->error, ROOST_CORRUPT,
                        "%s: MCNK: none is whole in its %zu bytes: the file is cut off or damaged",
                        files->path, files->root.size);
    if (!root->mcnk_count) {
        rst_note_cut(builder->context, ALL_PAINT);
        return ROOST_OK;
    }
    code = rst_tile_file_locate(root, files);
    if (!code)
        code = open_textures(builder, files);
    if (!code)
        code = rst_read_ground_textures(builder);
    if (!code)
        code = rst_read_chunks(builder, files);
    if (!code)
        code = rst_plan_draws(builder);
    if (!code)
        code = make_terrain(builder);
    if (!code)
        code = rst_build_terrain_mesh(builder);
    return code ? code : rst_build_blend(builder);
}

static void hand_over_blocks(const rst_terrain_builder *builder)
{
    rst_terrain *terrain = builder->terrain;
    if (builder->options->keep_mesh) {
        terrain->shown.mesh = builder->mesh;
        terrain->size += rst_mesh_size(builder->mesh);
    }
    if (builder->options->keep_blend) {
        terrain->shown.blend = builder->blend;
        terrain->size += rst_blend_size(builder->blend);
    }
}

roost_code rst_terrain_build(const rst_context *context, const rst_tile_files *files,
                             const rst_terrain_options *options, roost_terrain **terrain, roost_mesh **mesh,
                             roost_texture **blend)
{
    *terrain = NULL;
    *mesh = NULL;
    *blend = NULL;
    rst_terrain_builder *builder = rst_checked_alloc(context, files->path, sizeof *builder);
    if (!builder)
        return ROOST_NO_MEMORY;
    memset(builder, 0, offsetof(rst_terrain_builder, root));
    builder->context = context;
    builder->options = options;
    roost_code code = run_steps(builder, files);
    if (code) {
        context->free(context->user, builder->terrain);
        context->free(context->user, builder->mesh);
        context->free(context->user, builder->blend);
    } else if (builder->terrain) {
        hand_over_blocks(builder);
        *terrain = &builder->terrain->shown;
        *mesh = builder->mesh;
        *blend = builder->blend;
    }
    context->free(context->user, builder->names);
    context->free(context->user, builder);
    return code;
}

const roost_terrain *roost_terrain_retain(const roost_terrain *terrain)
{
    if (terrain)
        atomic_fetch_add_explicit(&((rst_terrain *)terrain)->references, 1, memory_order_relaxed);
    return terrain;
}

void roost_terrain_release(const roost_terrain *terrain)
{
    rst_terrain *whole = (rst_terrain *)terrain;
    if (!terrain || atomic_fetch_sub_explicit(&whole->references, 1, memory_order_acq_rel) != 1)
        return;
    whole->release((void *)terrain->mesh);
    whole->release((void *)terrain->blend);
    whole->release(whole);
}

size_t rst_terrain_size(const roost_terrain *terrain)
{
    return terrain ? ((const rst_terrain *)terrain)->size : 0;
}
