/* Everything that Roost was given a name for, under generational handles, and the promises it broke. */
#ifndef AUDIT_AUDIT_H
#define AUDIT_AUDIT_H

#include "heap.h"

#include <roost/renderer.h>

enum {
    AUDIT_PAGES = 16384,
    AUDIT_PAGE_OBJECTS = 4096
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
    OBJECT_REQUEST
} object_kind;

typedef struct object {
    roost_object handle; /* generation in the high half, index in the low */
    object_kind kind;
    bool is_complete;   /* filled to its end; for a group, attached */
    uint32_t users;     /* objects that name this one in their `uses` */
    uint32_t use_count; /* of `uses` */
    roost_object *uses; /* a mesh, then a texture or 0 for each slot; for an instance, its group */
    uint8_t *bytes;     /* the copy: of a mesh, a texture or transforms */
    size_t size, filled;
    size_t vertex_bytes; /* where a mesh's indices begin */
    uint32_t count;      /* placements */
    roost_code cause;    /* of placeholders */
    const char *path;    /* of placeholders; Roost's own */
    uint64_t hash;       /* 0 until the scene is hashed */
    uint64_t request;    /* the id of a request */
    struct object *next_free;
} object;

/* Zero is an empty audit. Main thread only. Objects lie in pages, so the table never moves or rehashes. */
typedef struct audit {
    heap heap;
    object *pages[AUDIT_PAGES];
    uint32_t object_count; /* slots ever used */
    object *free_objects;
    uint64_t fault_count;
    char first_fault[256];
} audit;

void audit_fault(audit *a, object_kind kind, const char *what);

/* Makes an object with room for `size` bytes and `use_count` zeroed uses. NULL, and a fault, without memory.
 */
object *audit_create(audit *a, object_kind kind, size_t size, uint32_t use_count);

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
