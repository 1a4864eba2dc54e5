/* Everything that Roost was given a name for, under generational handles, and the promises it broke. */
#ifndef AUDIT_AUDIT_H
#define AUDIT_AUDIT_H

#include "heap.h"

#include <roost/renderer.h>

enum {
    AUDIT_PAGES = 16384,
    AUDIT_PAGE_OBJECTS = 4096,
    AUDIT_BUCKET_BITS = 12
};

typedef enum object_kind {
    OBJECT_FREE,
    OBJECT_MESH,
    OBJECT_TEXTURE,
    OBJECT_BATCH,
    OBJECT_GROUP,
    OBJECT_INSTANCE,
    OBJECT_PLACEHOLDERS,
    OBJECT_BUILDINGS,
    OBJECT_REQUEST,
    OBJECT_BUILDING, /* the draws and materials that a building's batches and doodads share */
    OBJECT_TERRAIN,
    OBJECT_WATER,
    OBJECT_HORIZON
} object_kind;

typedef struct object {
    roost_object handle; /* generation in the high half, index in the low */
    object_kind kind;
    bool is_complete;   /* filled to its end; for a group, attached */
    bool is_ground;     /* a terrain's mesh or blend image, or a tile's water mesh */
    bool is_doodad;     /* holds doodads of buildings */
    uint32_t users;     /* objects that name this one in their `uses` */
    uint32_t use_count; /* of `uses` */
    roost_object *uses; /* meshes and textures, with 0 for an empty slot; for an instance, its group */
    uint8_t *bytes;     /* the copy: of a mesh, a texture, transforms or draws */
    size_t size, filled;
    size_t small_bytes;      /* the last of a texture's bytes: as many as it was created with */
    size_t vertex_bytes;     /* where a mesh's indices begin */
    uint32_t count;          /* placements; a mesh's indices; the batches that place a building */
    uint32_t emitters;       /* of a group's model, if effects were asked for */
    uint32_t tile;           /* of terrain and horizons: row * ROOST_MAP_SIDE + col */
    uint64_t triangles;      /* in its draws */
    struct object *building; /* of a building batch or of doodads; or NULL */
    struct mip_chain *chain; /* of a texture that came without its finest levels */
    const roost_box *bounds; /* of its model, building or water; Roost's own */
    roost_code cause;        /* of placeholders and building batches */
    const char *path;        /* of placeholders and textures; Roost's own */
    uint64_t hash;           /* 0 until the scene is hashed */
    uint64_t key;            /* the id of a request; the address of a building's asset */
    struct object *next;     /* among free slots, or in a bucket of `buildings` */
} object;

/* What shows the ground of one tile. */
typedef struct ground_counts {
    uint32_t terrains, horizons;
} ground_counts;

/* Zero is an empty audit. Main thread only. Objects lie in pages, so the table never moves or rehashes. */
typedef struct audit {
    heap heap;
    object *pages[AUDIT_PAGES];
    uint32_t object_count; /* slots ever used */
    object *free_objects;
    uint32_t content;      /* as in roost_desc */
    bool swaps_textures;   /* streamed ones, instead of setting a base level */
    bool replaces_batches; /* edited ones, instead of updating them in place */
    /* Which finer levels are held then depends on timing, so a scene is known by the small ones alone. */
    bool has_detail_by_distance;
    object *buildings[1 << AUDIT_BUCKET_BITS]; /* by the address of their asset */
    ground_counts ground[ROOST_MAP_SIDE * ROOST_MAP_SIDE];
    uint32_t doubled_tiles; /* that have both terrain and a horizon */
    uint64_t fault_count;
    char first_fault[256];
} audit;

#define AUDIT_STALE "was used after it was destroyed"

void audit_fault(audit *a, object_kind kind, const char *what);

/* Makes an object with room for `size` bytes and `use_count` zeroed uses. NULL, and a fault, without memory.
 */
object *audit_create(audit *a, object_kind kind, size_t size, uint32_t use_count);

/* What a create callback answers for the result of audit_create. */
roost_code audit_hand_over(const object *made, roost_object *handle);

/* Copies the next bytes of a mesh or texture. */
roost_code audit_fill(audit *a, object *target, size_t offset, const void *bytes, size_t size, bool is_last);

/* Counts a new user of a mesh or texture, which must be complete. Returns what to keep in `uses`. */
roost_object audit_use(audit *a, roost_object handle, object_kind kind);

/* The same for slots that may hold 0. Returns the end of what it wrote to `uses`. */
roost_object *audit_use_all(audit *a, roost_object *uses, const roost_object *handles, uint32_t count,
                            object_kind kind);

/* The live object of that kind, or else NULL and the fault `if_stale`. */
object *audit_find(audit *a, roost_object handle, object_kind kind, const char *if_stale);

/* The live object of any kind, or NULL. */
object *audit_peek(const audit *a, roost_object handle);

/* Any slot below `object_count`; it may be free. */
object *audit_slot(const audit *a, uint32_t index);

void audit_destroy(audit *a, roost_object handle, object_kind kind);

/* Counts a fault for each object that is left, and frees the heap. The faults stay readable. */
void audit_close(audit *a);

#endif
