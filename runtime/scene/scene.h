/* The state of this layer: what the tiles have in common. */
#ifndef RST_SCENE_H
#define RST_SCENE_H

#include "assets/assets.h"

#include <roost/scheduler/dispatch_planner.h>

/* What became of a placement, in the order of roost_placement_counts. */
typedef enum rst_outcome {
    RST_MATERIALIZED,
    RST_MISSING,
    RST_EMPTY,
    RST_FAILED,
    RST_OUTCOMES
} rst_outcome;

/* The kinds of content that a tile has, by their bit in roost_content. */
typedef enum rst_content {
    RST_MODELS,
    RST_TERRAIN,
    RST_WATER,
    RST_BUILDINGS,
    RST_CONTENTS
} rst_content;

_Static_assert(1 << RST_TERRAIN == ROOST_CONTENT_TERRAIN && 1 << RST_BUILDINGS == ROOST_CONTENT_BUILDINGS,
               "the two enums agree");

struct rst_tile;

/* What tiles tell the editor, which lies above them. */
typedef struct rst_edit_hooks {
    bool (*join)(struct rst_tile *tile); /* once it is grouped; false when memory is refused */
    /* A step of giving it its edits. True when that was the last. */
    bool (*enroll)(struct rst_tile *tile);
    /* Whether what edits bring to a tile that is built is on show too. If not, its last step is taken again
     * later. */
    bool (*may_complete)(struct rst_tile *tile);
    void (*complete)(struct rst_tile *tile);
    void (*outdate_overlay)(struct rst_tile *overlay); /* a reload asks for a new one */
    /* For a released tile: whether it is to stay another frame, for objects on their way to another. */
    bool (*must_stay)(struct rst_tile *tile);
    void (*begin_unloading)(struct rst_tile *tile);
    /* A step of letting go of its edits, once it has no batches. True when that was the last. */
    bool (*leave)(struct rst_tile *tile);
    const struct rst_tile *(*parent_of)(const struct rst_tile *overlay); /* NULL once that is released */
} rst_edit_hooks;

typedef struct rst_scene {
    rst_base *base;
    rst_tasks *tasks;
    rst_resources *resources;
    rst_assets *assets;
    rst_dispatch (*plan_dispatch)(int32_t batch_count, const rst_snapshot *snapshot); /* tests replace it */
    rst_table shared;                 /* from an object's key to the claim that owns it */
    uint32_t variant_count;           /* of objects there whose id another already had */
    rst_link barrier;                 /* see sharing/unload_barrier.h */
    rst_link tiles;                   /* dying ones too */
    struct rst_horizon_view *horizon; /* NULL, as is the next, unless the host asks for it */
    void (*on_terrain)(struct rst_horizon_view *horizon,
                       const roost_tile *tile); /* was created or destroyed */
    struct rst_detail_pass *detail;             /* NULL unless textures are streamed */
    struct rst_editor *editor;                  /* NULL, as is the next, unless the streamer is editable */
    const rst_edit_hooks *edit_hooks;
    uint32_t overlay_count, loading_overlay_count; /* among the tiles */
    uint32_t overlay_serial;                       /* counts their batches */
    bool is_detail_outdated;
    uint64_t tiles_made;
    uint64_t placements[RST_CONTENTS][RST_OUTCOMES];
    uint32_t batch_count;
    void *scratch; /* transforms, then identities, for a batch whose placements are not neighbours */
    uint32_t scratch_capacity;
} rst_scene;

static inline void rst_scene_init(rst_scene *scene, rst_assets *assets)
{
    rst_resources *resources = assets->resources;
    *scene = (rst_scene){.base = resources->base,
                         .tasks = resources->tasks,
                         .resources = resources,
                         .assets = assets,
                         .plan_dispatch = rst_plan_dispatch};
    rst_list_init(&scene->barrier);
    rst_list_init(&scene->tiles);
}

/* After something that the detail of textures depends on has changed. */
static inline void rst_scene_outdate_detail(rst_scene *scene)
{
    scene->is_detail_outdated = scene->detail != NULL;
    if (scene->detail)
        rst_announce_work(scene->tasks);
}

static inline rst_outcome rst_outcome_of(roost_code code)
{
    return code == ROOST_OK ? RST_MATERIALIZED : code == ROOST_NOT_FOUND ? RST_MISSING : RST_FAILED;
}

static inline roost_placement_counts rst_counts_of(const uint64_t counts[RST_OUTCOMES])
{
    return (roost_placement_counts){counts[RST_MATERIALIZED], counts[RST_MISSING], counts[RST_EMPTY],
                                    counts[RST_FAILED]};
}

#endif
