/* Whether the model's mesh and textures are in the renderer, or never will be. */
#include "scene/build/observers.h"

bool rst_observe_static_mesh(rst_build_job *job, rst_snapshot *snapshot)
{
    const rst_model_resource *model =
        (rst_model_resource *)rst_build_job_hold(job, &rst_model_kind, &job->asset);
    if (!model)
        return false;
    bool is_settled = model->drawable.resource.state == RST_SETTLED;
    bool has_mesh =
        is_settled && model->drawable.resource.code == ROOST_OK && model->asset.model->triangle_count;
    rst_snapshot_adopt_static(snapshot, has_mesh ? &model->asset : NULL, is_settled && !has_mesh);
    return true;
}
