#include "assets/assets.h"

#include "core/streamer.h"
#include "core/work.h"

#include <roost/m2/texture_build.h>

static roost_code build(rst_work *work, rst_resource *resource, bool decode_dxt)
{
    rst_bytes file;
    roost_code code = rst_files_read(work->streamer->files, &work->context, resource->path, &file);
    if (code)
        return code;
    rst_texture_options options = {decode_dxt, work->streamer->first_settings.complete_mips};
    roost_texture *texture = NULL;
    code = rst_texture_build(&work->context, resource->path, file, options, &texture);
    resource->payload = code ? NULL : texture;
    return code;
}

static roost_code load_pixels(rst_work *work, rst_resource *resource)
{
    return build(work, resource, true);
}

const rst_kind rst_pixels_kind = {.name = "pixels",
                                  .size = sizeof(rst_resource),
                                  .tally = RST_TALLY_TEXTURES,
                                  .is_file = true,
                                  .is_cached = true,
                                  .load = load_pixels};

static rst_upload *upload_of(rst_resource *resource)
{
    return &((rst_texture_asset *)resource)->upload;
}

static roost_code load(rst_work *work, rst_resource *resource)
{
    roost_code code = build(work, resource, work->streamer->first_settings.decode_dxt);
    if (code)
        return code;
    upload_of(resource)->texture = resource->payload;
    rst_upload_stage(work->streamer, resource->path, upload_of(resource));
    return ROOST_OK;
}

static void upload(roost_streamer *s, rst_task *task)
{
    rst_resource *resource = rst_resource_of(task);
    if (!rst_upload_step(s, resource, upload_of(resource)))
        return;
    rst_discard(s, resource->payload);
    upload_of(resource)->texture = resource->payload = NULL;
    rst_resource_settle(s, resource, ROOST_OK);
}

static void loaded(roost_streamer *s, rst_resource *resource)
{
    static const rst_step step = {upload, ROOST_LANE_UPLOAD, RST_ADMITS_ITSELF};
    resource->stage = ROOST_STAGE_UPLOADING;
    rst_resource_continue(s, resource, &step);
}

static size_t weigh(const rst_resource *resource)
{
    return ((const rst_texture_asset *)resource)->upload.size;
}

static bool dismantle(roost_streamer *s, rst_resource *resource)
{
    return rst_upload_destroy(s, upload_of(resource));
}

const rst_kind rst_texture_kind = {.name = "texture",
                                   .size = sizeof(rst_texture_asset),
                                   .tally = RST_TALLY_TEXTURES,
                                   .is_file = true,
                                   .is_cached = true,
                                   .load = load,
                                   .loaded = loaded,
                                   .weigh = weigh,
                                   .dismantle = dismantle};
