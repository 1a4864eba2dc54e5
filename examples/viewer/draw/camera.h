/* The camera lives in the game's axes (+X north, +Y west, +Z up), whatever `up_axis` Roost was given. */
#ifndef VIEWER_CAMERA_H
#define VIEWER_CAMERA_H

#include <roost/roost.h>

#include <cglm/cglm.h>

typedef struct camera {
    vec3 position;
    vec3 velocity; /* yards a second */
    float heading; /* degrees from north towards west */
    float pitch;   /* degrees above the horizon */
    float range;   /* yards to where the loaded tiles end */
    float horizon; /* yards to the far plane, where the fog is complete; at least `range` */
} camera;

/* A camera's matrices for one frame. "World" is the space of Roost's transforms. */
typedef struct view {
    mat4 game_to_view, world_to_view, view_to_clip, world_to_clip;
    vec4 planes[6]; /* of the frustum, in the world */
    vec3 eye;       /* in the world */
    roost_up_axis up_axis;
    float range, horizon;
    double clock_ms;   /* moves water, and the textures of static batches */
    int width, height; /* pixels */
} view;

void camera_forward(const camera *eye, vec3 forward);
void camera_turn(camera *eye, float left_degrees, float up_degrees);

/* Moves at `wish` (ahead, left, up; yards a second) for a time. */
void camera_fly(camera *eye, const vec3 wish, float seconds);

view camera_view(const camera *eye, roost_up_axis up_axis, int width, int height);

/* Whether a box in the world may be in sight. */
bool view_has_box(view *from, const roost_box *box);

void placement_to_view(view *from, const roost_transform *placement, mat4 matrix);

/* Tiles from the map's north or west edge to a position's X or Y, and back. */
float yards_to_tiles(float yards);
float tiles_to_yards(float tiles);

void game_to_world(roost_up_axis up_axis, const vec3 game, vec3 world);
void world_to_game(roost_up_axis up_axis, const vec3 world, vec3 game);

/* Between Roost's rows and cglm's columns. */
void transform_to_matrix(const roost_transform *transform, mat4 matrix);
roost_transform matrix_to_transform(mat4 matrix);

#endif
