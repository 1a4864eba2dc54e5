/* One instance of a model with a pose, textures, geosets and effects of its own. Placed models that animate
 * are made of this, and so is a model apart from any tile. */
#ifndef ROOST_GODOT_MODEL_H
#define ROOST_GODOT_MODEL_H

#include "binding/types.h"
#include "render/render.h"

#include <roost/character.h>

typedef struct render_model render_model;

/* The outputs of roost_model_pose, and how the model came to them. */
typedef struct render_pose {
    const roost_playback *playback;
    const roost_transform *bones;
    const roost_draw_pose *draws;
    float elapsed_ms; /* since the last pose */
    bool moves_effects;

} render_pose;

/* The asset must come from this scene's streamer, and outlive the model. Without its `mesh`, only effects are
 * drawn. The model starts at rest, with the asset's textures and the default geosets. NULL without memory. */
render_model *render_model_create(render_scene *scene, const roost_asset *asset,
                                  const roost_transform *transform, roost_appearance appearance);
void render_model_destroy(render_model *self); /* takes NULL */

/* To the scene's space, where particles stay behind: to leave a trail, move the model and not the scene. */
void render_model_move(render_model *self, const roost_transform *transform);
void render_model_set_visible(render_model *self, bool is_visible);

/* These three take effect with the next pose. A texture is any of Godot's, which must outlive its use; none
 * brings the asset's own back. A light with an alpha of 1 takes the place of daylight. */
void render_model_set_texture(render_model *self, uint32_t slot, gd_rid texture);
void render_model_set_geosets(render_model *self, const roost_geosets *geosets);
void render_model_set_light(render_model *self, gd_color light);

/* A texture that this scene's streamer gave, such as that of roost_request_texture. None for 0. It stays the
 * same while the texture gains and loses detail. */
gd_rid texture_rid(roost_object texture);

/* For roost_pose_desc, from the camera of the last render_update. False without one. */
bool render_model_to_view(const render_model *self, roost_transform *to_view);

/* Effects need that camera too. */
void render_model_pose(render_model *self, const render_pose *pose);

/* Removes its particles and ribbons, and frees what they hold, until a pose asks for them again. */
void render_model_end_effects(render_model *self);
bool render_model_has_effects(const render_model *self);

#endif
