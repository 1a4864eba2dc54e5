/* The particles and ribbons of one instance: Roost simulates them, and a mesh of quads shows them. */
#ifndef ROOST_GODOT_EFFECTS_H
#define ROOST_GODOT_EFFECTS_H

#include "render/model.h"
#include "render/scene.h"

typedef struct render_effects render_effects;

/* NULL without memory. */
render_effects *effects_create(const roost_model *model, uint64_t seed);
void effects_destroy(render_scene *scene, render_effects *self); /* takes NULL */

/* The scene must have a camera. `textures` has one for each of the model's slots. */
void effects_advance(render_scene *scene, render_effects *self, const roost_transform *transform,
                     const render_pose *pose, const gd_rid *textures);

#endif
