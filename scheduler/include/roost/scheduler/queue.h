/* The work of one lane: by level, then first in first out. Every operation
 * takes constant time and none allocates. An entry that is in no queue is parked. */
#ifndef RST_SCHEDULER_QUEUE_H
#define RST_SCHEDULER_QUEUE_H

#include <roost/scheduler/list.h>

#include <stdint.h>

#define RST_QUEUE_LEVELS 256 /* level 0 goes first */

typedef struct rst_queue {
    rst_link levels[RST_QUEUE_LEVELS];
    uint64_t occupied[RST_QUEUE_LEVELS / 64];
    uint32_t count;
    uint32_t turns;
    unsigned aged_level;
    unsigned paused_levels; /* this many of the first get no turn */
} rst_queue;

/* Zeroed, it is parked. */
typedef struct rst_entry {
    rst_link link;
    rst_queue *queue;
    uint32_t ticket; /* when it was queued, counted in turns */
    uint8_t level;
} rst_entry;

void rst_queue_init(rst_queue *queue);
/* Puts an entry at the back of its level, from wherever it was. */
void rst_queue_push(rst_queue *queue, rst_entry *entry);
void rst_queue_park(rst_entry *entry);
/* A queued entry whose level changes goes to the back of the new one. */
void rst_queue_set_level(rst_entry *entry, uint8_t level);

/* The most urgent entry, or NULL. */
rst_entry *rst_queue_first(const rst_queue *queue);
/* The entry whose turn it is: the first, or now and then one that has long been passed over. NULL when
 * there is none but in paused levels. */
rst_entry *rst_queue_next(rst_queue *queue);
void rst_queue_count_turn(rst_queue *queue);

#endif
