/* The state of this layer, which is the `layer` of every resource that it defines. */
#ifndef RST_ASSETS_H
#define RST_ASSETS_H

#include "assets/anim_files.h"
#include "assets/imported_prototype.h"
#include "assets/texture_stream.h"

typedef struct rst_assets {
    rst_resources *resources;
    rst_motion (*build_prototype)(const rst_context *context,
                                  const roost_model *model); /* tests replace it */
    rst_anim_watch anim_watch;
    rst_provider provider;
    rst_texture_streams streams;
} rst_assets;

/* `provider` is zeroed for none. */
roost_code rst_assets_init(rst_assets *assets, rst_resources *resources,
                           const roost_animation_provider *provider, roost_error *error);

/* Uses the asset, and starts it if it is new. False when memory is refused. */
bool rst_asset_acquire(rst_assets *assets, const rst_resource_kind *kind, const char *path, rst_use *use,
                       rst_task *waiter);

#endif
