/* Roost's renderer callbacks on Godot's RenderingServer. All of this belongs to the main thread. */
#ifndef ROOST_GODOT_RENDER_H
#define ROOST_GODOT_RENDER_H

#include <roost/roost.h>

/* All that one streamer has given to Godot. */
typedef struct render_scene render_scene;

/* Instances of a scene that Godot imported are nodes, so the scene's owner makes them. */
typedef struct render_imports {
    void *user;
    roost_code (*create)(void *user, const roost_instance_info *info, roost_object *instance);
    void (*destroy)(void *user, roost_object instance);
    /* For edits. Without it, a moved instance is created anew with all of its group. */
    void (*move)(void *user, roost_object instance, const roost_transform *transform);
} render_imports;

/* What Godot holds now, with the meanings that `roost storm` gives these figures. */
typedef struct render_counts {
    roost_placement_counts placements, buildings;
    uint64_t terrain_tiles, terrain_triangles, water_cells, building_triangles;
    uint64_t animated;  /* the placements that are skinned or imported instances */
    uint64_t particles; /* drawn now */
    uint64_t resources; /* RIDs in use, of every kind */
} render_counts;

/* One frame's input. */
typedef struct render_frame {
    const roost_transform *camera; /* its global transform; NULL without one, and then nothing is posed */
    double elapsed_ms;             /* since the last frame; 0 holds every animation still */
    double budget_ms;              /* what is left over waits for the next frame; INFINITY for no limit */
} render_frame;

/* Sets up_axis, winding and complete_mips, which Godot leaves no choice in. */
void render_fix_settings(roost_settings *settings);
bool render_fixes_setting(const char *name);

/* `imports` is copied, and may be NULL. The scene starts visible, at the origin and in no scenario. NULL
 * without memory. */
render_scene *render_create(const render_imports *imports);

/* Call it after roost_destroy, and while the RenderingServer is alive. Takes NULL. */
void render_destroy(render_scene *scene);

/* When the extension is unloaded, after the last scene. */
void render_free_shaders(void);

/* For roost_desc. One scene serves one streamer at a time. */
roost_renderer render_callbacks(render_scene *scene);

/* Each of these applies to what exists and to what is yet to come, and is free if nothing changes. */
void render_set_scenario(render_scene *scene, uint64_t scenario); /* the id of a RID, or 0 for none */
void render_set_transform(render_scene *scene, const roost_transform *global);
void render_set_visible(render_scene *scene, bool is_visible);

/* Frees old textures, poses instances and moves effects. Call it first in every frame with a part of the
 * budget, and give roost_frame_within the rest. Returns the milliseconds that it took. */
double render_update(render_scene *scene, const render_frame *frame);

const render_counts *render_get_counts(const render_scene *scene);

#endif
