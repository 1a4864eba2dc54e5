/* What one frame's visible models look like now: their bones, their materials and their particles. */
#ifndef VIEWER_POSES_H
#define VIEWER_POSES_H

#include "visible.h"

/* Where one run's share of the set's arrays is. */
typedef struct run_pose {
    size_t first_bone, first_draw, first_effect;
    uint32_t bone_count; /* 0 for a static batch */
    uint32_t effect_count;
} run_pose;

/* The arrays are stb_ds's, and are reused from frame to frame. */
typedef struct pose_set {
    run_pose *runs; /* one for each of the visible set's */
    roost_transform *bones;
    roost_draw_pose *draws;     /* a draw that is not to be made has an alpha of 0 */
    roost_effect_draw *effects; /* each run's in the order in which to draw them */
    roost_effect_vertex *vertices;
    roost_effect_extra *extras;
    uint32_t particle_count;
} pose_set;

/* Brings the visible nodes up to the view's time. Those out of sight cost nothing, and catch up when seen. */
void poses_gather(pose_set *poses, const visible_set *set, view *from);

/* Poses one placement of a model at the view's time, into the outputs that `desc` names. */
void poses_pose(scene_node *node, const roost_transform *placement, view *from, roost_pose_desc desc);

void poses_free(pose_set *poses);

#endif
