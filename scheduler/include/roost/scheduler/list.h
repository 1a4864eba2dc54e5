/* Intrusive circular lists. A list is its own sentinel; a zeroed link is in no list. */
#ifndef RST_SCHEDULER_LIST_H
#define RST_SCHEDULER_LIST_H

#include <stdbool.h>
#include <stddef.h>

typedef struct rst_link {
    struct rst_link *previous, *next;
} rst_link;

#define RST_OWNER(pointer, type, member) ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

static inline void rst_list_init(rst_link *list)
{
    list->previous = list->next = list;
}

static inline bool rst_list_is_empty(const rst_link *list)
{
    return list->next == list;
}

static inline bool rst_link_is_listed(const rst_link *link)
{
    return link->next != NULL;
}

static inline void rst_list_append(rst_link *list, rst_link *link)
{
    link->previous = list->previous;
    link->next = list;
    list->previous->next = link;
    list->previous = link;
}

static inline void rst_list_prepend(rst_link *list, rst_link *link)
{
    rst_list_append(list->next, link);
}

/* Moves all of `from` to the end of `list`. */
static inline void rst_list_splice(rst_link *list, rst_link *from)
{
    if (rst_list_is_empty(from))
        return;
    from->next->previous = list->previous;
    list->previous->next = from->next;
    from->previous->next = list;
    list->previous = from->previous;
    rst_list_init(from);
}

/* Takes a link that is in no list, too. */
static inline void rst_link_remove(rst_link *link)
{
    if (link->next) {
        link->previous->next = link->next;
        link->next->previous = link->previous;
        link->previous = link->next = NULL;
    }
}

#endif
