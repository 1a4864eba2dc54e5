/* A doubly linked list whose links lie in its items. */
#ifndef ROOST_GODOT_RING_H
#define ROOST_GODOT_RING_H

#include <stddef.h>
#include <stdint.h>

typedef struct ring_link {
    struct ring_link *previous, *next;
    struct ring *ring; /* NULL while it is in none */
} ring_link;

typedef struct ring {
    ring_link ends;
    uint32_t count;
} ring;

#define RING_ITEM(link, type, member) ((type *)(void *)((char *)(link)-offsetof(type, member)))

static inline void ring_init(ring *self)
{
    *self = (ring){.ends = {&self->ends, &self->ends, self}};
}

static inline void ring_leave(ring_link *link)
{
    if (!link->ring)
        return;
    link->previous->next = link->next;
    link->next->previous = link->previous;
    link->ring->count--;
    link->ring = NULL;
}

static inline void ring_join_after(ring_link *before, ring_link *link)
{
    *link = (ring_link){before, before->next, before->ring};
    before->next->previous = link;
    before->next = link;
    link->ring->count++;
}

/* Both take the link out of any ring that it is in. */
static inline void ring_push_front(ring *self, ring_link *link)
{
    ring_leave(link);
    ring_join_after(&self->ends, link);
}

static inline void ring_push_back(ring *self, ring_link *link)
{
    ring_leave(link);
    ring_join_after(self->ends.previous, link);
}

#endif
