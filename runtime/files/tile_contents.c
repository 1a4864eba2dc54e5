#include "files/tile_contents.h"

#include "files/map_files.h"

#include <stdio.h>
#include <string.h>

#define PARTS 3

typedef struct tile_load {
    rst_files *files;
    const rst_tile_options *options;
    rst_tile_files tile;
    rst_tile_contents *contents;
    const char *name;
} tile_load;

static roost_code read_memory(void *user, uint64_t offset, void *buffer, size_t size)
{
    memcpy(buffer, (const uint8_t *)user + offset, size);
    return ROOST_OK;
}

static roost_code build_listing(tile_load *load, const rst_context *context)
{
    rst_reader reader = {load->tile.path, load->tile.root.size, load->tile.root.data, read_memory};
    bool is_split;
    roost_code code = rst_adt_read(context, &reader, &load->contents->listing, &is_split);
    return !code && is_split
               ? rst_tile_follow_split(load->files, context, load->name, &load->contents->listing)
               : code;
}

static roost_code build_terrain(tile_load *load, const rst_context *context)
{
    rst_tile_files tile = load->tile;
    rst_tile_contents *contents = load->contents;
    char tex_path[ROOST_MAX_PATH + sizeof "_tex0.adt"];
    roost_code code = ROOST_OK;
    if (rst_tile_is_split(tile.root)) {
        const char *extension = strrchr(load->name, '.');
        (void)snprintf(tex_path, sizeof tex_path, "%.*s_tex0.adt",
                       extension ? (int)(extension - load->name) : ROOST_MAX_PATH, load->name);
        tile.tex_path = tex_path;
        code = rst_files_read(load->files, context, tex_path, &tile.tex);
    }
    if (code && !rst_may_pass(code)) {
        context->warn(context->user, context->error);
        code = ROOST_OK;
    }
    if (!code)
        code = rst_terrain_build(context, &tile, &load->options->terrain, &contents->terrain,
                                 &contents->terrain_mesh, &contents->blend);
    context->free(context->user, tile.tex.data);
    return code;
}

static roost_code build_water(tile_load *load, const rst_context *context)
{
    return rst_water_build(context, &load->tile, &load->options->water, &load->contents->water,
                           &load->contents->water_mesh);
}

static roost_code build_parts(tile_load *load, const rst_context *context)
{
    static roost_code (*const builders[PARTS])(tile_load *, const rst_context *) = {
        build_listing, build_terrain, build_water};
    const rst_tile_options *options = load->options;
    rst_tile_contents *contents = load->contents;
    const bool wanted[PARTS] = {options->wants_listing, options->wants_terrain, options->wants_water};
    bool *const damaged[PARTS] = {&contents->is_listing_damaged, &contents->is_terrain_damaged,
                                  &contents->is_water_damaged};
    roost_error faults[PARTS];
    for (unsigned part = 0; part < PARTS; part++) {
        rst_context own = *context;
        own.error = &faults[part];
        roost_code code = wanted[part] ? builders[part](load, &own) : ROOST_OK;
        if (rst_may_pass(code))
            return rst_fail(context->error, code, "%s", faults[part].message);
        *damaged[part] = code != ROOST_OK;
    }
    for (unsigned part = 0; part < PARTS; part++) {
        if (*damaged[part] && !contents->listing && !contents->terrain && !contents->water)
            return rst_fail(context->error, faults[part].code, "%s", faults[part].message);
        if (*damaged[part])
            context->warn(context->user, &faults[part]);
    }
    return ROOST_OK;
}

roost_code rst_tile_contents_build(rst_files *files, const rst_context *context, const char *path,
                                   const char *name, rst_bytes root, const rst_tile_options *options,
                                   rst_tile_contents *contents)
{
    *contents = (rst_tile_contents){0};
    tile_load load = {files, options, options->facts, contents, name};
    load.tile.path = path;
    load.tile.root = root;
    roost_code code = build_parts(&load, context);
    if (code)
        rst_tile_contents_free(context, options, contents);
    return code;
}

roost_code rst_tile_contents_load(rst_files *files, const rst_context *context, const char *path,
                                  const rst_tile_options *options, rst_tile_contents *contents)
{
    *contents = (rst_tile_contents){0};
    rst_bytes root;
    roost_code code = rst_files_read(files, context, path, &root);
    if (code == ROOST_NOT_FOUND)
        return rst_tile_explain_absence(files, context, path);
    if (!code)
        code = rst_tile_contents_build(files, context, path, path, root, options, contents);
    context->free(context->user, root.data);
    return code;
}

void rst_tile_contents_free(const rst_context *context, const rst_tile_options *options,
                            rst_tile_contents *contents)
{
    context->free(context->user, contents->listing);
    context->free(context->user, options->terrain.keep_mesh ? NULL : contents->terrain_mesh);
    context->free(context->user, options->terrain.keep_blend ? NULL : contents->blend);
    context->free(context->user, options->water.keep_mesh ? NULL : contents->water_mesh);
    roost_terrain_release(contents->terrain);
    roost_liquid_release(contents->water);
    *contents = (rst_tile_contents){0};
}
