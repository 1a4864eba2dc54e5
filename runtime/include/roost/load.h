/* Blocking loads of one file on disk, without a streamer, for tools. Any thread. */
#ifndef ROOST_LOAD_H
#define ROOST_LOAD_H

#include <roost/model.h>
#include <roost/placement.h>
#include <roost/settings.h>
#include <roost/source.h>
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
} roost_load_desc;

/* Loads an M2 with its mesh and all its sequences; companions are found beside it, in any letter case.
 * Give the model to roost_model_release. */
ROOST_API roost_code roost_load_model(const char *file, const roost_load_desc *desc,
                                      const roost_model **model, roost_error *error);

/* Loads a BLP. Give the texture to roost_free_texture. */
ROOST_API roost_code roost_load_texture(const char *file, const roost_load_desc *desc,
                                        const roost_texture **texture, roost_error *error);

/* Loads what an ADT lists, always in the game's own axes. Give the listing to roost_free_listing. */
ROOST_API roost_code roost_load_listing(const char *file, const roost_load_desc *desc,
                                        const roost_listing **listing, roost_error *error);

/* Frees what roost_load_texture gave. Takes NULL. */
ROOST_API void roost_free_texture(const roost_texture *texture);

/* Frees what roost_load_listing gave. Takes NULL. */
ROOST_API void roost_free_listing(const roost_listing *listing);

#ifdef __cplusplus
}
#endif

#endif
