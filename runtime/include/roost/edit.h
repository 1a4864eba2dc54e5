/* Adding, moving and removing single placements while the world streams. It needs `editable` in roost_desc.
 * All of these calls belong to the main thread, and may be made from callbacks. */
#ifndef ROOST_EDIT_H
#define ROOST_EDIT_H

#include <roost/request.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ROOST_MAX_EDITS 1048576U /* objects that are edited at once, in one streamer */

/* The ids that Roost gives start here, above any that a file can hold. */
#define ROOST_FIRST_ADDED_ID UINT64_C(0x1000000000000)

/* What an edit does. A building takes its doodads along. */
typedef enum roost_edit_action {
    ROOST_EDIT_MOVE = 0, /* gives the object `transform`, which may also turn and scale it */
    ROOST_EDIT_ADD = 1,
    ROOST_EDIT_REMOVE = 2,
    ROOST_EDIT_DROP = 3 /* forgets the object's edits: it is as listed again, or gone if it was added */
} roost_edit_action;

/* One edit of one model or building. Roost copies what it needs. */
typedef struct roost_edit_desc {
    size_t size; /* sizeof(roost_edit_desc) */
    roost_edit_action action;
    bool is_building; /* says what `path` is, where the origin does not */
    bool reserved[3]; /* false */

    /* Where the object is: give one of the two. A map's edits last until they are dropped, whichever of its
     * tiles are loaded. Those of a host's own tile end with it. */
    const char *map;
    roost_request
        tile; /* a map's tile stands for its map; so does a host's, for the objects that it shares */

    /* `origin` and `id` name the object; the other fields count only beside a `path`. To have Roost choose
     * the id of an added object, leave it 0. An object that is added to a map has the origin
     * ROOST_ORIGIN_DOODAD or ROOST_ORIGIN_BUILDING, which Roost fills in if it is left 0. */
    roost_identity identity;
    /* The model or building to add. A move that gives it puts that there, even if the object was removed or
     * no loaded tile lists it, which is how saved edits are restored and removals are undone. */
    const char *path;
    roost_transform transform; /* model space to world space, in the axes of `up_axis` */
} roost_edit_desc;

/* Records an edit, which the next frames carry out. Only an object's last edit before a frame has any cost.
 * `identity` may be NULL, and otherwise receives the object's. An edit that is refused changes nothing:
 *
 *   ROOST_INVALID    the identity names several objects or a building's doodad, or is taken for an addition
 *   ROOST_NOT_FOUND  there is no such object to move, or to remove from a host's tile
 *   ROOST_NOT_NOW    it may be in a tile whose list of placements is still being read */
ROOST_API roost_code roost_edit(roost_streamer *streamer, const roost_edit_desc *edit,
                                roost_identity *identity, roost_error *error);

/* Looks up the object that `map` or `tile` and `identity` name, as the edits so far leave it, and fills in
 * the rest as the move that would put it there. A building's doodad stands for its building. `path` is valid
 * until the next frame or edit. It fails as a move would. */
ROOST_API roost_code roost_find_placement(roost_streamer *streamer, roost_edit_desc *placement,
                                          roost_error *error);

/* Receives an edit, which is valid for the call. Returns false to stop. It must not call into Roost. */
typedef bool (*roost_edit_visitor)(void *user, const roost_edit_desc *edit);

/* Visits one edit for each edited object of a map, or of every map with NULL, in the order of their first
 * edits. Giving them to roost_edit in another streamer makes the same world. This and the next take time in
 * proportion to the edits. */
ROOST_API roost_code roost_list_edits(roost_streamer *streamer, const char *map, roost_edit_visitor visit,
                                      void *user, roost_error *error);

/* Drops all edits of a map, or of every map with NULL. */
ROOST_API roost_code roost_drop_edits(roost_streamer *streamer, const char *map, roost_error *error);

#ifdef __cplusplus
}
#endif

#endif
