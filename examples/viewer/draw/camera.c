#include "camera.h"

#include <string.h>

#define FIELD_OF_VIEW 55.0F /* degrees, vertically */
#define DEPTH_RATIO 2000.0F /* of the range to the near plane */
#define FARTHEST_NEAR 0.5F  /* yards: beyond it, the near plane would cut into the walls of a room */

void camera_forward(const camera *eye, vec3 forward)
{
    float heading = glm_rad(eye->heading), pitch = glm_rad(eye->pitch);
    glm_vec3_copy((vec3){cosf(heading) * cosf(pitch), sinf(heading) * cosf(pitch), sinf(pitch)}, forward);
}

void camera_turn(camera *eye, float left_degrees, float up_degrees)
{
    eye->heading = fmodf(eye->heading + left_degrees, 360);
    eye->pitch = glm_clamp(eye->pitch + up_degrees, -89, 89);
}

void camera_fly(camera *eye, const vec3 wish, float seconds)
{
    float heading = glm_rad(eye->heading);
    camera_forward(eye, eye->velocity);
    glm_vec3_scale(eye->velocity, wish[0], eye->velocity);
    glm_vec3_add(eye->velocity, (vec3){-sinf(heading) * wish[1], cosf(heading) * wish[1], wish[2]},
                 eye->velocity);
    glm_vec3_muladds(eye->velocity, seconds, eye->position);
}

view camera_view(const camera *eye, roost_up_axis up_axis, int width, int height)
{
    view result = {
        .up_axis = up_axis, .range = eye->range, .horizon = eye->horizon, .width = width, .height = height};
    vec3 forward, position;
    camera_forward(eye, forward);
    memcpy(position, eye->position, sizeof position);
    /* Turned at the origin and then moved: a target one yard ahead would lose digits far out on the map. */
    glm_look(GLM_VEC3_ZERO, forward, GLM_ZUP, result.game_to_view);
    glm_vec3_negate(position);
    glm_translate(result.game_to_view, position);
    glm_rotate_x(result.game_to_view, up_axis == ROOST_UP_Y ? GLM_PI_2f : 0, result.world_to_view);
    glm_perspective(glm_rad(FIELD_OF_VIEW), (float)width / (float)height,
                    fminf(eye->range / DEPTH_RATIO, FARTHEST_NEAR), eye->horizon, result.view_to_clip);
    glm_mat4_mul(result.view_to_clip, result.world_to_view, result.world_to_clip);
    glm_frustum_planes(result.world_to_clip, result.planes);
    game_to_world(up_axis, eye->position, result.eye);
    return result;
}

bool view_has_box(view *from, const roost_box *box)
{
    vec3 corners[2];
    memcpy(corners, box, sizeof corners);
    return glm_aabb_frustum(corners, from->planes);
}

bool view_has_sphere(view *from, vec3 center, float radius)
{
    for (size_t i = 0; i < 6; i++)
        if (glm_vec3_dot(from->planes[i], center) + from->planes[i][3] < -radius)
            return false;
    return true;
}

void placement_to_view(view *from, const roost_transform *placement, mat4 matrix)
{
    transform_to_matrix(placement, matrix);
    glm_mat4_mul(from->world_to_view, matrix, matrix);
}

float yards_to_tiles(float yards)
{
    return ROOST_MAP_SIDE / 2.0F - yards / ROOST_TILE_YARDS;
}

float tiles_to_yards(float tiles)
{
    return (ROOST_MAP_SIDE / 2.0F - tiles) * ROOST_TILE_YARDS;
}

void game_to_world(roost_up_axis up_axis, const vec3 game, vec3 world)
{
    memmove(world, up_axis == ROOST_UP_Y ? (vec3){game[0], game[2], -game[1]} : game, sizeof(vec3));
}

void world_to_game(roost_up_axis up_axis, const vec3 world, vec3 game)
{
    memmove(game, up_axis == ROOST_UP_Y ? (vec3){world[0], -world[2], world[1]} : world, sizeof(vec3));
}

void transform_to_matrix(const roost_transform *transform, mat4 matrix)
{
    glm_mat4_identity(matrix);
    memcpy(matrix, transform->m, sizeof transform->m);
    glm_mat4_transpose(matrix);
}

roost_transform matrix_to_transform(mat4 matrix)
{
    mat4 rows;
    roost_transform transform;
    glm_mat4_transpose_to(matrix, rows);
    memcpy(transform.m, rows, sizeof transform.m);
    return transform;
}
