/* The animation provider: scenes that the project has imported, such as GLB files, in place of models. All of
 * this belongs to the main thread. */
#ifndef ROOST_GODOT_IMPORTS_H
#define ROOST_GODOT_IMPORTS_H

#include "binding/binding.h"
#include "render/render.h"

typedef struct imported_scenes imported_scenes;

/* Lists `folder`, in which a/b.glb stands for the model a/b.m2. "" holds nothing. NULL without memory. */
imported_scenes *imports_create(const char *folder);

/* Call it after roost_destroy. It waits for the scenes that Godot is still loading. Takes NULL. */
void imports_destroy(imported_scenes *scenes);

/* For roost_desc. */
roost_animation_provider imports_provider(imported_scenes *scenes);

/* While it `waits`, the provider blocks for a scene instead of answering that it is pending. Without a
 * display it always does: Godot's dummy renderer corrupts its meshes when two threads make them at once. */
void imports_set_waiting(imported_scenes *scenes, bool waits);

/* Whether a resource is a scene whose root is a Node3D. */
bool imports_is_3d(gd_object *resource);

/* For render_create. Instances become internal children of `parent`, so they are never saved. */
render_imports imports_instancer(gd_object *parent);

#endif
