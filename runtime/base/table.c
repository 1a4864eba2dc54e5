#include "base/table.h"

#include <roost/compiler.h>

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define SLOTS 254U
#define SPLIT_AT 192U

typedef struct slot {
    uint64_t key;
    void *value;
} slot;

struct rst_segment {
    uint32_t count;
    unsigned depth; /* its keys agree in this many first bits */
    slot slots[SLOTS];
};

RST_NONNULL uint64_t rst_hash(const void *bytes, size_t size, uint64_t seed)
{
    return XXH64(bytes, size, seed);
}

static size_t first_bits(uint64_t key, unsigned count)
{
    return (size_t)(key >> 1 >> (63 - count));
}

static rst_segment *segment_of(const rst_table *table, uint64_t key)
{
    return table->directory ? table->directory[first_bits(key, table->depth)] : NULL;
}

static uint32_t home_of(uint64_t key)
{
    return (uint32_t)((key & UINT32_MAX) * SLOTS >> 32);
}

static uint32_t after(uint32_t index)
{
    return index + 1 < SLOTS ? index + 1 : 0;
}

/* The key's slot, or the empty one where it would go. A segment always has an empty one. */
static slot *probe(rst_segment *segment, uint64_t key)
{
    uint32_t index = home_of(key);
    while (segment->slots[index].value && segment->slots[index].key != key)
        index = after(index);
    return &segment->slots[index];
}

static void put(rst_segment *segment, slot entry)
{
    *probe(segment, entry.key) = entry;
    segment->count++;
}

void **rst_table_find(const rst_table *table, uint64_t key)
{
    rst_segment *segment = segment_of(table, key);
    slot *found = segment ? probe(segment, key) : NULL;
    return found && found->value ? &found->value : NULL;
}

void rst_table_prefetch(const rst_table *table, uint64_t key)
{
    const rst_segment *segment = segment_of(table, key);
    if (segment) {
        rst_prefetch_to_write(segment);
        rst_prefetch_to_write(&segment->slots[home_of(key)]);
    }
}

/* Sends all keys that share their first `depth` bits with `key` to the segment. */
static void direct(rst_table *table, uint64_t key, unsigned depth, rst_segment *segment)
{
    size_t span = (size_t)1 << (table->depth - depth);
    for (size_t i = 0; i < span; i++)
        table->directory[first_bits(key, depth) * span + i] = segment;
}

static bool deepen(rst_base *base, rst_table *table)
{
    size_t count = (size_t)2 << table->depth;
    rst_segment **directory = rst_main_alloc(base, count * sizeof *directory);
    if (!directory)
        return false;
    for (size_t i = 0; i < count; i++)
        directory[i] = table->directory[i / 2];
    rst_free(table->directory);
    table->directory = directory;
    table->depth++;
    return true;
}

static rst_segment *new_segment(rst_base *base, unsigned depth)
{
    rst_segment *segment = rst_main_alloc_zeroed(base, sizeof *segment);
    if (segment)
        segment->depth = depth;
    return segment;
}

/* Without memory nothing changes, and the segment just fills further. */
static void split(rst_base *base, rst_table *table, uint64_t key)
{
    rst_segment *low = segment_of(table, key);
    if (low->depth == table->depth && !deepen(base, table))
        return;
    rst_segment *high = new_segment(base, low->depth + 1);
    if (!high)
        return;
    /* Without a branch, since nothing could predict which slots are filled. */
    slot entries[SLOTS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < SLOTS; i++) {
        entries[count] = low->slots[i];
        count += low->slots[i].value != NULL;
    }
    *low = (rst_segment){.depth = high->depth};
    uint64_t bit = UINT64_C(1) << (64 - high->depth);
    rst_segment *halves[] = {low, high};
    for (uint32_t i = 0; i < count; i++)
        put(halves[(entries[i].key & bit) != 0], entries[i]);
    direct(table, key | bit, high->depth, high);
}

static void close_if_empty(rst_table *table)
{
    if (!table->count) {
        rst_free(table->directory);
        *table = (rst_table){0};
    }
}

static rst_segment *make_room(rst_base *base, rst_table *table, uint64_t key)
{
    if (!table->directory && !(table->directory = rst_main_alloc_zeroed(base, sizeof *table->directory)))
        return NULL;
    if (segment_of(table, key))
        split(base, table, key);
    else
        direct(table, key, table->depth, new_segment(base, table->depth));
    rst_segment *segment = segment_of(table, key);
    if (!segment)
        close_if_empty(table);
    return segment;
}

void *rst_table_add(rst_base *base, rst_table *table, uint64_t key, void *value)
{
    rst_segment *segment = segment_of(table, key);
    if ((!segment || segment->count >= SPLIT_AT) && !(segment = make_room(base, table, key)))
        return NULL;
    slot *found = probe(segment, key);
    if (found->value || segment->count == SLOTS - 1)
        return found->value;
    *found = (slot){key, value};
    segment->count++;
    table->count++;
    return value;
}

static uint32_t distance(uint32_t from, uint32_t to)
{
    return to >= from ? to - from : to + SLOTS - from;
}

void rst_table_remove(rst_table *table, uint64_t key)
{
    rst_segment *segment = segment_of(table, key);
    slot *slots = segment->slots;
    uint32_t hole = (uint32_t)(probe(segment, key) - slots);
    /* Later entries move up into the hole, so no probe ends early and no tombstones pile up. */
    for (uint32_t i = after(hole); slots[i].value; i = after(i)) {
        if (distance(home_of(slots[i].key), i) >= distance(hole, i)) {
            slots[hole] = slots[i];
            hole = i;
        }
    }
    slots[hole].value = NULL;
    if (!--segment->count) {
        direct(table, key, segment->depth, NULL);
        rst_free(segment);
    }
    table->count--;
    close_if_empty(table);
}
