/* The RenderingServer's instances, which follow the scene's scenario, transform and visibility. */
#ifndef ROOST_GODOT_INSTANCE_H
#define ROOST_GODOT_INSTANCE_H

#include "render/scene.h"

/* Zeroed, it shows nothing. It must not move in memory while it shows something. */
typedef struct render_instance {
    ring_link link;
    gd_rid rid;
    roost_transform transform; /* to the scene's space */
    roost_appearance appearance;
    bool is_hidden;
} render_instance;

/* Has an unused instance show a mesh or a MultiMesh. Godot measures the range to the centre of its box. */
void instance_show(render_scene *scene, render_instance *instance, gd_rid base,
                   const roost_transform *transform, roost_appearance appearance);
void instance_move(const render_scene *scene, render_instance *instance, const roost_transform *transform);
void instance_hide(const render_scene *scene, render_instance *instance, bool is_hidden);
void instance_release(render_scene *scene, render_instance *instance);
void instances_free_spares(render_scene *scene);

/* The appearance whose range reaches everything in `bounds`. */
roost_appearance appearance_within(roost_appearance appearance, const roost_box *bounds);

/* One mesh at all of a batch's placements. The same rules hold for it as for an instance. */
typedef struct render_copies {
    render_instance instance;
    roost_appearance appearance;    /* as Roost gave it */
    gd_rid multimesh;               /* none for a single placement */
    gd_packed_float32_array buffer; /* for edits, since Godot would read its own back from the GPU */
    uint32_t stride;
} render_copies;

/* The first two are false without memory. */
bool copies_show(render_scene *scene, render_copies *copies, gd_rid mesh, const roost_batch_info *batch);
bool copies_update(render_scene *scene, render_copies *copies, const roost_update_info *update);
void copies_release(render_scene *scene, render_copies *copies);

/* The light of a doodad that stands indoors, with an alpha of 1; for any other placement, zeros. */
gd_color indoor_light(const roost_building_asset *building, const roost_identity *identity);

#endif
