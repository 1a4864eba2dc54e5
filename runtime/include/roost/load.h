/* Blocking loads without a streamer, for tools. Any thread. `file` is a path on disk, whose companions are
 * found beside it in any letter case; or, if the description gives data, a game path. Meshes, images and the
 * data for queries are all kept. After a failure the result is NULL. */
#ifndef ROOST_LOAD_H
#define ROOST_LOAD_H

#include <roost/building.h>
#include <roost/map.h>
#include <roost/model.h>
#include <roost/placement.h>
#include <roost/settings.h>
#include <roost/source.h>
#include <roost/terrain.h>
#include <roost/texture.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Optional, as is each field but `size`. Callbacks run on the calling thread. */
typedef struct roost_load_desc {
    size_t size; /* sizeof(roost_load_desc) */
    /* `up_axis`, `winding`, `decode_dxt`, `complete_mips` and `memory_mb` apply. */
    const roost_settings *settings;
    void *user;
    void (*on_warning)(void *user, const roost_error *warning);
    roost_file_resolver resolve_file_id;
    /* The data, as in roost_desc. Each call opens it anew, so for many files in archives use a streamer. */
    const char *const *data_paths;
    size_t data_path_count;
    const roost_source *source;
    bool read_emitters; /* for roost_model_emitters; otherwise they are only counted */
    bool reserved[7];   /* false */
} roost_load_desc;

/* Loads an M2 with its mesh and all its sequences. Give the model to roost_model_release. */
ROOST_API roost_code roost_load_model(const char *file, const roost_load_desc *desc,
                                      const roost_model **model, roost_error *error);

/* Loads a BLP. Give the texture to roost_free_texture. */
ROOST_API roost_code roost_load_texture(const char *file, const roost_load_desc *desc,
                                        const roost_texture **texture, roost_error *error);

/* Loads what an ADT lists, always in the game's own axes. Give the listing to roost_free_listing. */
ROOST_API roost_code roost_load_listing(const char *file, const roost_load_desc *desc,
                                        const roost_listing **listing, roost_error *error);

/* Loads an ADT's ground, with its _tex0 file and its map's WDT where there are such. It is NULL, without a
 * failure, for a tile that has none. Give it to roost_terrain_release. */
ROOST_API roost_code roost_load_terrain(const char *file, const roost_load_desc *desc,
                                        const roost_terrain **terrain, roost_error *error);

/* Loads an ADT's liquids: NULL, without a failure, for a dry tile. Give them to roost_liquid_release. */
ROOST_API roost_code roost_load_water(const char *file, const roost_load_desc *desc,
                                      const roost_liquid **water, roost_error *error);

/* Loads a WMO root with its groups. One that is absent or damaged is a warning, and shows as `is_missing`.
 * Give the building to roost_building_release. */
ROOST_API roost_code roost_load_building(const char *file, const roost_load_desc *desc,
                                         const roost_building **building, roost_error *error);

/* Loads a WDT, and looks for its tiles beside it. Give the map to roost_free_map. */
ROOST_API roost_code roost_load_map(const char *file, const roost_load_desc *desc, const roost_map **map,
                                    roost_error *error);

/* Lists the maps in the description's data. Give the list to roost_free_map_list. */
ROOST_API roost_code roost_load_map_list(const roost_load_desc *desc, const roost_map_list **list,
                                         roost_error *error);

/* Loads one tile of a WDL, as a low mesh of roost_terrain_vertex in world space. It is NULL, without a
 * failure, where the file has no ground. Give it to roost_free_horizon. */
ROOST_API roost_code roost_load_horizon(const char *file, int32_t col, int32_t row,
                                        const roost_load_desc *desc, const roost_mesh **mesh,
                                        roost_error *error);

/* Frees what roost_load_texture gave. Takes NULL. */
ROOST_API void roost_free_texture(const roost_texture *texture);

/* Frees what roost_load_listing gave. Takes NULL. */
ROOST_API void roost_free_listing(const roost_listing *listing);

/* These free what roost_load_map, roost_load_map_list and roost_load_horizon gave. They take NULL. */
ROOST_API void roost_free_map(const roost_map *map);
ROOST_API void roost_free_map_list(const roost_map_list *list);
ROOST_API void roost_free_horizon(const roost_mesh *mesh);

#ifdef __cplusplus
}
#endif

#endif
