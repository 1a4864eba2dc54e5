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

#define VIEW_LIGHTS 8 /* the most that shine at once, as in shader.c */

/* In view space, and laid out as the shaders take it. */
typedef struct point_light {
    vec3 position;
    float start; /* yards at which it starts to fade */
    vec3 diffuse;
    float end; /* and at which it has faded */
    vec3 ambient;
    float unused;
} point_light;

/* A camera's matrices for one frame. "World" is the space of Roost's transforms. */
typedef struct view {
    mat4 game_to_view, world_to_view, view_to_clip, world_to_clip;
    vec4 planes[6]; /* of the frustum, in the world */
    vec3 eye;       /* in the world */
    roost_up_axis up_axis;
    float range, horizon;
    double clock_ms;   /* the scene's time */
    int width, height; /* pixels */
    point_light lights[VIEW_LIGHTS];
    int light_count;
} view;

void camera_forward(const camera *eye, vec3 forward);
void camera_turn(camera *eye, float left_degrees, float up_degrees);

/* Moves at `wish` (ahead, left, up; yards a second) for a time. */
void camera_fly(camera *eye, const vec3 wish, float seconds);

view camera_view(const camera *eye, roost_up_axis up_axis, int width, int height);

/* Whether a box or a sphere in the world may be in sight. */
bool view_has_box(view *from, const roost_box *box);
bool view_has_sphere(view *from, vec3 center, float radius);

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
