#include <roost/compiler.h>
#include <roost/scheduler/queue.h>

/* One turn in AGED_TURN goes to an entry that has been passed over AGED_AFTER times. */
#define AGED_TURN 16U
#define AGED_AFTER 4096U
#define WORDS (RST_QUEUE_LEVELS / 64)

void rst_queue_init(rst_queue *queue)
{
    *queue = (rst_queue){0};
    for (unsigned level = 0; level < RST_QUEUE_LEVELS; level++)
        rst_list_init(&queue->levels[level]);
}

void rst_queue_park(rst_entry *entry)
{
    rst_queue *queue = entry->queue;
    if (!queue)
        return;
    rst_link_remove(&entry->link);
    if (rst_list_is_empty(&queue->levels[entry->level]))
        queue->occupied[entry->level / 64] &= ~(UINT64_C(1) << entry->level % 64);
    queue->count--;
    entry->queue = NULL;
}

void rst_queue_push(rst_queue *queue, rst_entry *entry)
{
    rst_queue_park(entry);
    rst_list_append(&queue->levels[entry->level], &entry->link);
    queue->occupied[entry->level / 64] |= UINT64_C(1) << entry->level % 64;
    queue->count++;
    entry->queue = queue;
    entry->ticket = queue->turns;
}

void rst_queue_set_level(rst_entry *entry, uint8_t level)
{
    if (entry->level == level)
        return;
    rst_queue *queue = entry->queue;
    uint32_t ticket = entry->ticket;
    rst_queue_park(entry);
    entry->level = level;
    if (queue)
        rst_queue_push(queue, entry);
    entry->ticket = ticket;
}

/* The head of the first level after `level` that has one, wrapping round. The queue is not empty. */
static rst_entry *head_after(const rst_queue *queue, unsigned level)
{
    unsigned start = (level + 1) % RST_QUEUE_LEVELS;
    uint64_t mask = ~UINT64_C(0) << start % 64;
    for (unsigned word = start / 64;; word = (word + 1) % WORDS, mask = ~UINT64_C(0)) {
        if (queue->occupied[word] & mask) {
            unsigned found = word * 64 + rst_trailing_zeros(queue->occupied[word] & mask);
            return RST_OWNER(queue->levels[found].next, rst_entry, link);
        }
    }
}

rst_entry *rst_queue_first(const rst_queue *queue)
{
    return queue->count ? head_after(queue, RST_QUEUE_LEVELS - 1) : NULL;
}

rst_entry *rst_queue_next(rst_queue *queue)
{
    if (!queue->count)
        return NULL;
    if (queue->turns % AGED_TURN == 0) {
        rst_entry *candidate = head_after(queue, queue->aged_level);
        if (queue->turns - candidate->ticket > AGED_AFTER && candidate->level >= queue->paused_levels)
            return candidate;
    }
    rst_entry *first = head_after(queue, queue->paused_levels + RST_QUEUE_LEVELS - 1);
    return first->level >= queue->paused_levels ? first : NULL;
}

void rst_queue_count_turn(rst_queue *queue)
{
    if (++queue->turns % AGED_TURN == 0 && queue->count)
        queue->aged_level = head_after(queue, queue->aged_level)->level;
}
