/* What the renderer's files share. */
#ifndef ROOST_GODOT_SCENE_H
#define ROOST_GODOT_SCENE_H

#include "render/material.h"
#include "render/render.h"
#include "render/ring.h"
#include "render/upload/discard.h"

#include <roost/effects.h>

/* Something that takes turns in render_update. */
typedef struct render_task {
    ring_link link;
    bool (*run)(render_scene *scene, struct render_task *task); /* false if it found nothing to do */
} render_task;

struct render_scene {
    render_imports imports;
    render_counts counts;
    bool has_device; /* Forward+ and Mobile, which let any thread make textures and shaders */
    bool has_budget;

    gd_rid scenario;
    roost_transform transform;
    bool is_visible;
    ring instances;
    gd_rid *spare_instances;
    size_t spare_count, spare_capacity;
    render_material horizon;
    uint32_t horizon_count;
    discard_list discards;

    double clock_ms;
    bool has_camera;
    roost_transform to_view; /* from the scene's space, without scale */
    ring materials, near_actors, far_actors;

    /* Room for one pose, and for one instance's effects. */
    roost_transform bones[ROOST_MAX_BONES];
    roost_draw_pose draws[ROOST_MAX_DRAWS];
    roost_effect_vertex *effect_vertices;
    roost_effect_extra *effect_extras;
    roost_effect_draw *effect_draws;
    uint32_t effect_vertex_capacity, effect_draw_capacity;
};

#define OBJECT_AS(type, object) ((type *)(uintptr_t)(object))

/* These two keep the count of resources. The second takes none, and leaves none. */
gd_rid scene_own(render_scene *scene, gd_rid rid);
void scene_free(render_scene *scene, gd_rid *rid);

/* The figure that placements with this `cause` add to when they cannot be drawn. */
uint64_t *count_of_absent(roost_placement_counts *counts, roost_code cause);

/* Each sets the callbacks of one file. */
void upload_add_callbacks(roost_renderer *renderer);
void batch_add_callbacks(roost_renderer *renderer);
void actor_add_callbacks(roost_renderer *renderer);
void building_add_callbacks(roost_renderer *renderer);
void terrain_add_callbacks(roost_renderer *renderer);
void liquid_add_callbacks(roost_renderer *renderer);

#endif
