/* Doubly linked lists through a node's own `link`, so that a node leaves its list without a search. */
#ifndef VIEWER_LIST_H
#define VIEWER_LIST_H

#include <stddef.h>

#define LIST_OF(type)                                                                                        \
    struct {                                                                                                 \
        struct type *first;                                                                                  \
    }

/* `source` is the pointer to this node: its list's `first`, or the `next` of the node before it. */
#define LINK_OF(type)                                                                                        \
    struct {                                                                                                 \
        struct type *next, **source;                                                                         \
    }

#define LIST_ADD(list, node)                                                                                 \
    do {                                                                                                     \
        (node)->link.next = (list)->first;                                                                   \
        (node)->link.source = &(list)->first;                                                                \
        if ((list)->first)                                                                                   \
            (list)->first->link.source = &(node)->link.next;                                                 \
        (list)->first = (node);                                                                              \
    } while (0)

#define LIST_DROP(node)                                                                                      \
    do {                                                                                                     \
        *(node)->link.source = (node)->link.next;                                                            \
        if ((node)->link.next)                                                                               \
            (node)->link.next->link.source = (node)->link.source;                                            \
    } while (0)

#endif
