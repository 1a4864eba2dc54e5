/* ADT bytes to terrain and water, and WDL bytes to the horizon. All bytes are borrowed for the call. */
#ifndef RST_M2_TERRAIN_BUILD_H
#define RST_M2_TERRAIN_BUILD_H

#include <roost/m2/liquid_build.h>
#include <roost/placement.h>
#include <roost/terrain.h>

/* The files of one tile, and what its map says about it. */
typedef struct rst_tile_files {
    const char *path;
    rst_bytes root;
    /* The _tex0 file of a split tile; without its bytes such a tile is unpainted. Water ignores it. */
    const char *tex_path;
    rst_bytes tex;
    bool has_map_flags; /* otherwise the encoding of the alpha maps is told from their sizes */
    uint32_t map_flags; /* an rst_map's `flags` */
    bool has_place;     /* otherwise the file's own chunks say where the tile lies */
    uint32_t col, row;  /* each below ROOST_MAP_SIDE */
} rst_tile_files;

/* Whether a root leaves its textures to a _tex0 file. Looks at the few chunks before the terrain. */
bool rst_tile_is_split(rst_bytes root);

typedef struct rst_terrain_options {
    roost_up_axis up_axis;
    roost_winding winding;
    bool keep_queries; /* roost_terrain_ground_at and roost_terrain_raycast answer; 145 KiB more */
    bool keep_mesh;    /* the terrain owns the mesh and shows it as `mesh` */
    bool keep_blend;   /* the terrain owns the blend image and shows it as `blend` */
} rst_terrain_options;

/* The terrain starts with one reference. The mesh and the image are each the start of one block, the
 * caller's unless it is kept. A bad chunk or layer is a warning. All three are NULL after a failure, and for
 * a whole file that has no MCNK. The mesh alone is NULL when all is holes. */
roost_code rst_terrain_build(const rst_context *context, const rst_tile_files *files,
                             const rst_terrain_options *options, roost_terrain **terrain, roost_mesh **mesh,
                             roost_texture **blend);

/* Bytes that the terrain holds, kept blocks included; 0 for NULL. */
size_t rst_terrain_size(const roost_terrain *terrain);

/* MH2O, and MCLQ in the chunks that it leaves dry. The results are as rst_liquid_build's: NULL for a dry
 * tile. */
roost_code rst_water_build(const rst_context *context, const rst_tile_files *files,
                           const rst_liquid_options *options, roost_liquid **liquid, roost_mesh **mesh);

/* A map's far heights. Immutable, and the start of one block, of about 1 KB a tile. */
typedef struct rst_horizon rst_horizon;

/* A damaged tile is left out with a warning. */
roost_code rst_horizon_read(const rst_context *context, const char *path, rst_bytes file,
                            rst_horizon **horizon);

size_t rst_horizon_size(const rst_horizon *horizon);

/* False too for a place outside the map. */
bool rst_horizon_has_tile(const rst_horizon *horizon, uint32_t col, uint32_t row);

/* One tile's low mesh of roost_terrain_vertex, 17 KB at most and the start of one block, with its bounds.
 * The mesh is NULL if the horizon lacks the tile, or all of it is holes. */
roost_code rst_horizon_build_mesh(const rst_context *context, const char *path, const rst_horizon *horizon,
                                  uint32_t col, uint32_t row, roost_up_axis up_axis, roost_winding winding,
                                  roost_mesh **mesh, roost_box *bounds);

/* The height of that mesh, holes ignored, at the game's x and y. False where there is no tile. */
bool rst_horizon_height(const rst_horizon *horizon, float x, float y, float *height);

#endif
