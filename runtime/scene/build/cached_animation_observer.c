/* Whether the host's animation provider has an imported prototype for the model. */
#include "scene/build/observers.h"

bool rst_observe_cached_animation(rst_build_job *job, rst_snapshot *snapshot)
{
    const rst_imported_prototype *imported =
        (rst_imported_prototype *)rst_build_job_hold(job, &rst_imported_prototype_kind, &job->imported);
    if (imported)
        *snapshot = rst_snapshot_make(snapshot->path, imported->is_ready ? &imported->prototype : NULL,
                                      imported->resource.state == RST_LOADING);
    return imported != NULL;
}
