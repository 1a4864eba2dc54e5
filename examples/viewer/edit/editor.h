/* Selects one object of a map, and moves, turns, copies or deletes it through Roost's edits. */
#ifndef VIEWER_EDITOR_H
#define VIEWER_EDITOR_H

#include "draw/pick.h"

/* All that it takes to put an object back as it was. */
typedef struct object_state {
    bool exists, is_building;
    roost_identity identity;
    roost_transform transform;
    roost_box box; /* in its own space */
    char path[ROOST_MAX_PATH];
} object_state;

typedef struct change {
    object_state before, after;
} change;

/* Zero, with `map` and `up_axis` set, is an editor with nothing to undo. Each call that needs a selection
 * does nothing without one. A refusal goes to `refusal`, and changes nothing. */
typedef struct editor {
    roost_streamer *streamer; /* NULL while there is none */
    const char *map;
    roost_up_axis up_axis;

    object_state selected; /* there is none unless it `exists` */
    roost_error refusal;   /* of the last action; its message is "" for none */

    bool is_dragging;
    object_state before_drag;
    vec3 grip; /* where the pointer took hold, in the game's axes */

    change *history; /* stb_ds's; oldest first */
    size_t done;     /* the rest have been undone */
} editor;

/* A building's doodad selects its building, and the ground selects nothing. */
void editor_select(editor *edit, const pick_result *picked);

/* Starts a drag if this is the selected object. */
bool editor_grab(editor *edit, const pick_result *picked);

/* Slides it level to where the ray points, and keeps its height above the ground. `world` may be NULL. */
void editor_drag(editor *edit, const roost_world *world, const pick_ray *pointer);

/* A whole drag is one change to undo. */
void editor_drop(editor *edit);

void editor_turn(editor *edit, float left_degrees);
void editor_raise(editor *edit, float yards);

/* Puts a copy beside it, to the right as the view has it, and selects that. */
void editor_duplicate(editor *edit, const roost_world *world, view *from);
void editor_delete(editor *edit);

void editor_undo(editor *edit);
void editor_redo(editor *edit);

/* Gives every change so far to a new streamer. */
void editor_attach(editor *edit, roost_streamer *streamer);

/* One printable line, or "". */
void editor_describe(const editor *edit, char *text, size_t capacity);

void editor_free(editor *edit);

#endif
