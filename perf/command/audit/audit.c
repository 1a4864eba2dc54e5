#include "audit.h"

#include <stdio.h>
#include <string.h>

#define GENERATION (UINT64_C(1) << 32)

void audit_fault(audit *a, object_kind kind, const char *what)
{
    static const char *const names[] = {"the scene", "a mesh",      "a texture",         "a batch",
                                        "a group",   "an instance", "a placeholder set", "a building batch",
                                        "a request", "a building",  "a terrain",         "a tile's water",
                                        "a horizon"};
    if (a->fault_count++ == 0)
        snprintf(a->first_fault, sizeof a->first_fault, "%s %s", names[kind], what);
}

object *audit_slot(const audit *a, uint32_t index)
{
    return &a->pages[index / AUDIT_PAGE_OBJECTS][index % AUDIT_PAGE_OBJECTS];
}

static object *take_slot(audit *a)
{
    object *slot = a->free_objects;
    if (slot) {
        a->free_objects = slot->next;
        return slot;
    }
    uint32_t page = a->object_count / AUDIT_PAGE_OBJECTS;
    if (page == AUDIT_PAGES)
        return NULL;
    if (!a->pages[page] && !(a->pages[page] = heap_alloc(&a->heap, AUDIT_PAGE_OBJECTS * sizeof(object))))
        return NULL;
    slot = audit_slot(a, a->object_count);
    slot->handle = a->object_count++;
    return slot;
}

/* An object's uses and bytes share one block. */
static size_t block_size(size_t size, uint32_t use_count)
{
    return use_count * sizeof(roost_object) + size;
}

object *audit_create(audit *a, object_kind kind, size_t size, uint32_t use_count)
{
    roost_object *uses = heap_alloc(&a->heap, block_size(size, use_count));
    object *made = uses ? take_slot(a) : NULL;
    if (!made) {
        heap_free(&a->heap, uses, block_size(size, use_count));
        audit_fault(a, kind, "found the renderer out of memory");
        return NULL;
    }
    memset(uses, 0, use_count * sizeof *uses);
    *made = (object){.handle = made->handle + GENERATION,
                     .kind = kind,
                     .use_count = use_count,
                     .uses = uses,
                     .bytes = (uint8_t *)(uses + use_count),
                     .size = size};
    return made;
}

object *audit_peek(const audit *a, roost_object handle)
{
    if (!handle || (uint32_t)handle >= a->object_count)
        return NULL;
    object *found = audit_slot(a, (uint32_t)handle);
    return found->handle == handle && found->kind != OBJECT_FREE ? found : NULL;
}

object *audit_find(audit *a, roost_object handle, object_kind kind, const char *if_stale)
{
    object *found = audit_peek(a, handle);
    if (found && found->kind == kind)
        return found;
    audit_fault(a, kind, if_stale);
    return NULL;
}

roost_code audit_hand_over(const object *made, roost_object *handle)
{
    *handle = made ? made->handle : 0;
    return made ? ROOST_OK : ROOST_NO_MEMORY;
}

roost_code audit_fill(audit *a, object *target, size_t offset, const void *bytes, size_t size, bool is_last)
{
    if (offset != target->filled || size > target->size - offset ||
        is_last != (offset + size == target->size)) {
        audit_fault(a, target->kind, "was filled out of order");
        return ROOST_INVALID;
    }
    memcpy(target->bytes + offset, bytes, size);
    target->filled += size;
    target->is_complete = is_last;
    return ROOST_OK;
}

roost_object audit_use(audit *a, roost_object handle, object_kind kind)
{
    object *used = audit_find(a, handle, kind, handle ? AUDIT_STALE : "was needed and not given");
    if (!used)
        return 0;
    if (!used->is_complete)
        audit_fault(a, kind, "was used before it was complete");
    used->users++;
    return handle;
}

roost_object *audit_use_all(audit *a, roost_object *uses, const roost_object *handles, uint32_t count,
                            object_kind kind)
{
    for (uint32_t i = 0; i < count; i++)
        uses[i] = handles[i] ? audit_use(a, handles[i], kind) : 0;
    return uses + count;
}

void audit_destroy(audit *a, roost_object handle, object_kind kind)
{
    object *doomed =
        audit_find(a, handle, kind, kind == OBJECT_REQUEST ? "was answered twice" : "was destroyed twice");
    if (!doomed)
        return;
    if (doomed->users)
        audit_fault(a, kind, "was destroyed while in use");
    for (uint32_t i = 0; i < doomed->use_count; i++) {
        object *used = audit_peek(a, doomed->uses[i]);
        if (used)
            used->users--;
    }
    heap_free(&a->heap, doomed->uses, block_size(doomed->size, doomed->use_count));
    doomed->kind = OBJECT_FREE;
    doomed->next = a->free_objects;
    a->free_objects = doomed;
}

void audit_close(audit *a)
{
    for (uint32_t i = 0; i < a->object_count; i++) {
        object_kind kind = audit_slot(a, i)->kind;
        if (kind != OBJECT_FREE)
            audit_fault(a, kind, kind == OBJECT_REQUEST ? "was never answered" : "was never destroyed");
    }
    a->object_count = 0;
    heap_destroy(&a->heap);
}
