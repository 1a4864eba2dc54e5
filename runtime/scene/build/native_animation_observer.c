/* Whether Roost animates the model itself. The worker builds the prototype with every model, so one that
 * turns out to be static is never read twice. */
#include "base/settings/table.h"
#include "scene/build/observers.h"

bool rst_is_native_candidate(const rst_base *base, const char *path)
{
    bool by_settings = rst_path_matches(path, base->settings.animate) &&
                       !rst_path_matches(path, base->settings.animate_deny);
    return base->host.should_animate ? base->host.should_animate(base->host.user, path, by_settings)
                                     : by_settings;
}

static void log_prototype(const rst_base *base, rst_model_resource *model)
{
    const rst_motion *motion = &model->motion;
    roost_error record;
    model->has_logged_prototype = true;
    rst_fail(&record, ROOST_OK,
             "M2_NATIVE_ANIM_CACHE path=%s surfaces=%u bones=%u animation=%u sequence=%d activity=%.4g "
             "length_ms=%u",
             model->drawable.resource.path, motion->surface_count, model->asset.model->bone_count,
             motion->animation_id, (int)motion->sequence, (double)motion->activity, motion->length_ms);
    rst_log(base, ROOST_LOG_DEBUG, model->drawable.resource.path, &record);
}

bool rst_observe_native_animation(rst_build_job *job, rst_snapshot *snapshot)
{
    rst_model_resource *model = (rst_model_resource *)rst_build_job_hold(job, &rst_model_kind, &job->asset);
    if (!model)
        return false;
    bool is_pending = model->drawable.resource.state == RST_LOADING;
    bool is_prototype =
        !is_pending && model->drawable.resource.code == ROOST_OK &&
        ((model->motion.surface_count && model->motion.activity > 0) || model->has_billboards);
    *snapshot = rst_snapshot_make(snapshot->path, is_prototype ? &model->prototype : NULL, is_pending);
    if (is_prototype && job->scene->base->settings.debug && !model->has_logged_prototype)
        log_prototype(job->scene->base, model);
    return true;
}
