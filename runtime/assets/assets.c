#include "assets/assets.h"

roost_code rst_assets_init(rst_assets *assets, rst_resources *resources,
                           const roost_animation_provider *provider, roost_error *error)
{
    assets->resources = resources;
    assets->build_prototype = rst_model_motion;
    rst_list_init(&assets->anim_watch.models);
    rst_texture_streams_init(&assets->streams, resources);
    return rst_provider_init(assets, provider, error);
}

bool rst_asset_acquire(rst_assets *assets, const rst_resource_kind *kind, const char *path, rst_use *use,
                       rst_task *waiter)
{
    return rst_acquire(assets->resources, kind, assets, path, use, waiter);
}
