/* Whether the model has emitters, which need an instance for each placement even if nothing else moves. */
#include "scene/build/observers.h"

bool rst_observe_effects(rst_build_job *job, rst_snapshot *snapshot, const roost_asset **emitting)
{
    const rst_model_resource *model =
        (rst_model_resource *)rst_build_job_hold(job, &rst_model_kind, &job->asset);
    if (!model)
        return false;
    const rst_resource *resource = &model->drawable.resource;
    if (resource->state == RST_LOADING) {
        snapshot->animation_pending = true;
    } else if (resource->code == ROOST_OK && model->has_emitters) {
        *emitting = &model->asset;
        if (!rst_snapshot_has_prototype(snapshot))
            snapshot->prototype = &model->prototype;
    }
    return true;
}
