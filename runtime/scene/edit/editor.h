/* Edits of single placements. An edit is the host's last wish for one object, and steps bring every tile in
 * which the object occurs into line with it. */
#ifndef RST_EDITOR_H
#define RST_EDITOR_H

#include "scene/edit/changes.h"

#include <roost/edit.h>

typedef struct rst_editor {
    rst_scene *scene;
    rst_task task;
    rst_table edits, cells; /* by key */
    rst_link all_edits;     /* oldest first */
    rst_link all_cells;
    rst_link map_tiles; /* the indices of tiles that name a map */
    /* Edits to carry out: those that the host has just changed, and those whose tiles have. */
    rst_link wished, reviewed;
    rst_link waiting; /* for a tile to complete, or for memory */
    /* The indices of tiles that are built but for their edits, and of those that are to look again. */
    rst_link unfinished, finishing;
    rst_task finisher;
    uint32_t waiting_count; /* of edits that wait for a new home */
    uint64_t overlays_made;
    bool is_turn_of_reviewed;
    uint64_t next_id;
    rst_changes changes;
} rst_editor;

/* A place for a tile, loaded or not: a square of a map, a map without terrain, or a host's own tile. */
typedef struct rst_cell {
    rst_task task; /* makes overlays for the arrivals */
    rst_editor *editor;
    rst_link in_editor;
    uint64_t key, scope;
    int32_t col, row;
    rst_link tiles;                      /* their indices; several only while one takes over from another */
    rst_link residents;                  /* edits of objects that stand here, with nothing left to do */
    rst_link arrivals;                   /* edits that need an overlay */
    rst_link overlays, loading_overlays; /* oldest first */
    uint32_t holds;
    bool is_own;    /* a host's own tile */
    bool is_closed; /* which is gone, so its edits end */
} rst_cell;

/* A tile of Roost's own making, with objects that stand in a cell whose tile does not list them. */
typedef struct rst_overlay {
    rst_task task; /* waits for the tile */
    rst_use use;
    rst_editor *editor;
    rst_cell *cell; /* NULL once the use has ended */
    rst_tile *tile; /* NULL once it is unloaded */
    rst_link in_cell, loading;
    uint64_t number;
    rst_link waiters; /* edits */
    uint32_t holds;   /* edits that it was made for, and occurrences in it that have an edit */
} rst_overlay;

typedef enum rst_edit_state {
    RST_EDIT_PLACED,
    RST_EDIT_REMOVED,
    RST_EDIT_DROPPED /* it lasts until the object is as listed again */
} rst_edit_state;

/* Which occurrences show an object: those in the tiles that list it, the one in an overlay, or none. */
typedef struct rst_home {
    rst_overlay *overlay;
    bool is_listed;
} rst_home;

typedef struct rst_edit {
    rst_link queued; /* in a list of the editor, a cell or an overlay; or in none */
    rst_link *rest;  /* the one that it goes to after its pass; valid within a step */
    rst_link occurrences;
    uint64_t key;
    rst_cell *cell;       /* where it stands; NULL for a map's object that is not placed */
    rst_overlay *overlay; /* made for it, or NULL */
    rst_home home;
    roost_transform transform;
    roost_identity identity;
    char *path; /* NULL if it was never placed */
    /* A pass goes round the object's parts. A new wish extends it, so that every part gets its turn. */
    uint32_t cursor, left;
    uint32_t taken;   /* parts in the present step */
    uint8_t refusals; /* steps in a row of which the renderer took only some batches */
    uint8_t state;
    bool is_building;
    bool is_added;    /* no tile is known to list it */
    bool is_wished;   /* it is in that list */
    bool is_outdated; /* since its pass began */
    bool is_waiting;  /* for a new home; meanwhile it moves about in the old one */
    rst_link in_editor;
    char map[]; /* "" in a host's own tile */
} rst_edit;

/* These four do nothing unless the streamer is editable. The first is false when memory is refused. */
bool rst_editor_init(rst_scene *scene);
/* As the streamer closes: no overlay builds anything more. */
void rst_editor_close(rst_scene *scene);
/* Once every tile is unloaded. */
void rst_editor_free(rst_scene *scene);
/* After memory has been freed or `memory_mb` raised. */
void rst_editor_retry(rst_scene *scene);

/* These queue edits to be looked at. The last empties a list of them, in constant time. */
void rst_edit_wish(rst_editor *editor, rst_edit *edit);
void rst_edit_review(rst_editor *editor, rst_edit *edit);
void rst_edits_review(rst_editor *editor, rst_link *list);

/* After reviews or overlays have ended: has the unfinished tiles look again. */
void rst_editor_wake_tiles(rst_editor *editor);

void rst_edit_attach(rst_edit *edit, rst_occurrence *occurrence);
void rst_edit_detach(rst_occurrence *occurrence);
void rst_edit_free(rst_editor *editor, rst_edit *edit);

static inline void rst_edit_move_to(rst_link *list, rst_edit *edit)
{
    rst_link_remove(&edit->queued);
    rst_list_append(list, &edit->queued);
}

/* An edit's first occurrence with NULL, and otherwise the next; NULL at the end. */
static inline rst_occurrence *rst_edit_next(const rst_edit *edit, const rst_occurrence *occurrence)
{
    rst_link *link = occurrence ? occurrence->in_edit.next : edit->occurrences.next;
    return link == &edit->occurrences ? NULL : RST_OWNER(link, rst_occurrence, in_edit);
}

static inline bool rst_tile_is_live(const rst_tile *tile)
{
    return tile && !rst_resource_is_dying(&tile->resource);
}

extern const rst_step rst_apply_edits_step;
extern const rst_edit_hooks rst_editor_hooks;

#endif
