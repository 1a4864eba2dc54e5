#include "editor.h"

#include <stb_ds.h>
#include <stdio.h>
#include <string.h>

/* Yards from the camera: a ray near the skyline would fling the object away. */
#define FARTHEST_DRAG 1000.0F
#define NEAREST_COPY 1.0F /* yards */
#define FARTHEST_COPY 30.0F

static void position_of(const editor *edit, const object_state *object, vec3 game)
{
    const float *m = object->transform.m;
    world_to_game(edit->up_axis, (vec3){m[3], m[7], m[11]}, game);
}

static void put_at(const editor *edit, object_state *object, const vec3 game)
{
    vec3 world;
    game_to_world(edit->up_axis, game, world);
    for (size_t i = 0; i < 3; i++)
        object->transform.m[4 * i + 3] = world[i];
}

/* A move that names the path also brings back what was removed, so these two actions reach every state. */
static bool send(editor *edit, object_state *object, bool is_new)
{
    roost_edit_desc desc = {.size = sizeof desc,
                            .action = is_new           ? ROOST_EDIT_ADD
                                      : object->exists ? ROOST_EDIT_MOVE
                                                       : ROOST_EDIT_REMOVE,
                            .is_building = object->is_building,
                            .map = edit->map,
                            .identity = object->identity,
                            .path = object->exists ? object->path : NULL,
                            .transform = object->transform};
    edit->refusal.message[0] = '\0';
    if (roost_edit(edit->streamer, &desc, is_new ? &object->identity : NULL, &edit->refusal) != ROOST_OK)
        return false;
    edit->selected = *object;
    return true;
}

static void remember(editor *edit, const object_state *before)
{
    arrsetlen(edit->history, edit->done);
    arrput(edit->history, ((change){*before, edit->selected}));
    edit->done++;
}

static void make_change(editor *edit, object_state *after)
{
    editor_drop(edit);
    object_state before = edit->selected;
    if (before.exists && send(edit, after, false))
        remember(edit, &before);
}

static bool find(editor *edit, const pick_result *picked, object_state *object)
{
    roost_edit_desc found = {.size = sizeof found, .map = edit->map, .identity = picked->identity};
    edit->refusal.message[0] = '\0';
    if (!edit->streamer || !picked->is_placement ||
        roost_find_placement(edit->streamer, &found, &edit->refusal) != ROOST_OK)
        return false;
    *object = (object_state){.exists = true,
                             .is_building = found.is_building,
                             .identity = found.identity,
                             .transform = found.transform,
                             .box = picked->box};
    snprintf(object->path, sizeof object->path, "%s", found.path);
    return true;
}

void editor_select(editor *edit, const pick_result *picked)
{
    editor_drop(edit);
    edit->selected.exists = find(edit, picked, &edit->selected);
}

bool editor_grab(editor *edit, const pick_result *picked)
{
    object_state found;
    if (!edit->selected.exists || !find(edit, picked, &found) ||
        found.identity.id != edit->selected.identity.id ||
        found.identity.origin != edit->selected.identity.origin)
        return false;
    edit->is_dragging = true;
    edit->before_drag = edit->selected;
    world_to_game(edit->up_axis, picked->point, edit->grip);
    return true;
}

/* How much higher the ground is at the second point; 0 where it is unknown, or for a model in a building. */
static float rise_of_ground(const editor *edit, const roost_world *world, const vec3 start, const vec3 end)
{
    vec3 points[2];
    roost_ground grounds[2];
    game_to_world(edit->up_axis, start, points[0]);
    game_to_world(edit->up_axis, end, points[1]);
    if (!edit->selected.is_building && roost_world_group_at(world, points[0], NULL) != ROOST_NONE)
        return 0;
    return roost_world_ground_at(world, points[0], &grounds[0]) &&
                   roost_world_ground_at(world, points[1], &grounds[1])
               ? grounds[1].height - grounds[0].height
               : 0;
}

/* `offset` is in the game's axes, and only its level part counts. */
static void slide(const editor *edit, const roost_world *world, object_state *object, const vec3 offset)
{
    vec3 start;
    position_of(edit, object, start);
    vec3 end = {start[0] + offset[0], start[1] + offset[1], start[2]};
    end[2] += rise_of_ground(edit, world, start, end);
    put_at(edit, object, end);
}

void editor_drag(editor *edit, const roost_world *world, const pick_ray *pointer)
{
    if (!edit->is_dragging)
        return;
    vec3 point, direction;
    world_to_game(edit->up_axis, pointer->origin, point);
    world_to_game(edit->up_axis, pointer->direction, direction);
    glm_vec3_normalize(direction);
    float distance = (edit->grip[2] - point[2]) / direction[2];
    if (!(distance > 0 && distance < FARTHEST_DRAG))
        return;
    glm_vec3_muladds(direction, distance, point);
    glm_vec3_sub(point, edit->grip, point);
    object_state moved = edit->before_drag;
    slide(edit, world, &moved, point);
    send(edit, &moved, false);
}

void editor_drop(editor *edit)
{
    bool has_moved = false;
    for (size_t i = 0; edit->is_dragging && i < 3; i++)
        has_moved |= edit->selected.transform.m[4 * i + 3] != edit->before_drag.transform.m[4 * i + 3];
    if (has_moved)
        remember(edit, &edit->before_drag);
    edit->is_dragging = false;
}

void editor_turn(editor *edit, float left_degrees)
{
    object_state turned = edit->selected;
    vec3 up, position;
    mat4 turn, matrix;
    position_of(edit, &turned, position);
    game_to_world(edit->up_axis, GLM_ZUP, up);
    glm_rotate_make(turn, glm_rad(left_degrees), up);
    transform_to_matrix(&turned.transform, matrix);
    glm_mat4_mul(turn, matrix, matrix);
    turned.transform = matrix_to_transform(matrix);
    put_at(edit, &turned, position);
    make_change(edit, &turned);
}

void editor_raise(editor *edit, float yards)
{
    object_state raised = edit->selected;
    vec3 position;
    position_of(edit, &raised, position);
    position[2] += yards;
    put_at(edit, &raised, position);
    make_change(edit, &raised);
}

void editor_duplicate(editor *edit, const roost_world *world, view *from)
{
    editor_drop(edit);
    if (!edit->selected.exists)
        return;
    object_state copy = edit->selected;
    const float *m = copy.transform.m;
    float width = glm_vec3_distance(copy.box.min, copy.box.max) * glm_vec3_norm((vec3){m[0], m[1], m[2]});
    vec3 right = {from->game_to_view[0][0], from->game_to_view[1][0], 0};
    glm_vec3_scale(right, glm_clamp(width / 2, NEAREST_COPY, FARTHEST_COPY), right);
    slide(edit, world, &copy, right);
    copy.identity.id = 0; /* Roost chooses one */
    if (!send(edit, &copy, true))
        return;
    copy.exists = false;
    remember(edit, &copy);
}

void editor_delete(editor *edit)
{
    object_state gone = edit->selected;
    gone.exists = false;
    make_change(edit, &gone);
}

void editor_undo(editor *edit)
{
    editor_drop(edit);
    if (edit->done && send(edit, &edit->history[edit->done - 1].before, false))
        edit->done--;
}

void editor_redo(editor *edit)
{
    editor_drop(edit);
    if (edit->done < arrlenu(edit->history) && send(edit, &edit->history[edit->done].after, false))
        edit->done++;
}

void editor_attach(editor *edit, roost_streamer *streamer)
{
    editor_drop(edit);
    object_state selected = edit->selected;
    edit->streamer = streamer;
    for (size_t i = 0; i < edit->done; i++)
        send(edit, &edit->history[i].after, false);
    edit->selected = selected;
}

void editor_describe(const editor *edit, char *text, size_t capacity)
{
    const object_state *object = &edit->selected;
    if (*edit->refusal.message || !object->exists) {
        roost_printable(text, capacity, edit->refusal.message);
        return;
    }
    char path[ROOST_MAX_PATH];
    vec3 position, front;
    const float *m = object->transform.m;
    position_of(edit, object, position);
    world_to_game(edit->up_axis, (vec3){m[0], m[4], m[8]}, front);
    snprintf(text, capacity, "selected %s, id %llu, at %.1f,%.1f,%.1f, heading %.0f",
             roost_printable(path, sizeof path, object->path), (unsigned long long)object->identity.id,
             position[0], position[1], position[2], fmodf(glm_deg(atan2f(front[1], front[0])) + 360, 360));
}

void editor_free(editor *edit)
{
    arrfree(edit->history);
}
