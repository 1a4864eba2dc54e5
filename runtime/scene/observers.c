#include "scene/observers.h"

#include "assets/assets.h"
#include "core/streamer.h"
#include "settings/table.h"

/* Once a job, so that all of a model's placements in a tile look alike. */
static void judge(roost_streamer *s, rst_build *build)
{
    const char *path = build->group->path;
    build->is_judged = true;
    if (!*path || !s->renderer.create_instance)
        return;
    bool by_settings =
        rst_path_matches(path, s->settings.animate) && !rst_path_matches(path, s->settings.animate_deny);
    build->is_native_candidate =
        s->host.should_animate ? s->host.should_animate(s->host.user, path, by_settings) : by_settings;
    build->is_import_candidate = rst_imports_cover(&s->imports, path);
}

static rst_resource *hold(roost_streamer *s, rst_build *build, const rst_kind *kind, rst_use *use)
{
    if (!use->resource)
        rst_acquire(s, kind, build->group->path, use, &build->task);
    return use->resource;
}

static void log_prototype(roost_streamer *s, rst_model_asset *model)
{
    const rst_motion *motion = &model->motion;
    roost_error record;
    model->has_logged_prototype = true;
    rst_fail(&record, ROOST_OK,
             "M2_NATIVE_ANIM_CACHE path=%s surfaces=%u bones=%u animation=%u sequence=%d activity=%.4g "
             "length_ms=%u",
             model->resource.path, motion->surface_count, model->shown.model->bone_count,
             motion->animation_id, (int)motion->sequence, (double)motion->activity, motion->length_ms);
    rst_log(s, ROOST_LOG_DEBUG, model->resource.path, &record);
}

/* The worker builds the prototype with every model, so one that is static-only is never read twice. */
static bool observe_native(roost_streamer *s, rst_build *build, rst_snapshot *snapshot)
{
    rst_model_asset *model = (rst_model_asset *)hold(s, build, &rst_model_kind, &build->model);
    if (!model)
        return false;
    bool is_pending = model->resource.state == RST_LOADING;
    bool is_prototype = !is_pending && model->resource.code == ROOST_OK && model->motion.surface_count &&
                        model->motion.activity > 0;
    *snapshot = rst_snapshot_make(snapshot->path, is_prototype ? model : NULL, is_pending);
    if (is_prototype && s->settings.debug && !model->has_logged_prototype)
        log_prototype(s, model);
    return true;
}

static bool observe_cached(roost_streamer *s, rst_build *build, rst_snapshot *snapshot)
{
    const rst_import *import = (rst_import *)hold(s, build, &rst_import_kind, &build->import);
    if (import)
        *snapshot = rst_snapshot_make(snapshot->path, import->has_prototype ? import : NULL,
                                      import->resource.state == RST_LOADING);
    return import != NULL;
}

bool rst_observe_animation(roost_streamer *s, rst_build *build, rst_snapshot *snapshot)
{
    if (!build->is_judged)
        judge(s, build);
    *snapshot = rst_snapshot_make(build->group->path, NULL, false);
    if (build->is_native_candidate && !observe_native(s, build, snapshot))
        return false;
    if (!build->is_import_candidate || snapshot->animation_pending || rst_snapshot_has_prototype(snapshot))
        return true;
    return observe_cached(s, build, snapshot);
}

bool rst_observe_static(roost_streamer *s, rst_build *build, rst_snapshot *snapshot)
{
    const rst_model_asset *model = (rst_model_asset *)hold(s, build, &rst_model_kind, &build->model);
    if (!model)
        return false;
    bool is_settled = model->resource.state == RST_SETTLED;
    bool has_mesh = is_settled && model->resource.code == ROOST_OK && model->shown.model->triangle_count;
    rst_snapshot_adopt_static(snapshot, has_mesh ? model : NULL, is_settled && !has_mesh);
    return true;
}
