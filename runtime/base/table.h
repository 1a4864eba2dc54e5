/* A map from well-mixed 64-bit keys to pointers. It grows and shrinks by one 4 KB segment at a time
 * (extendible hashing), so no insertion rehashes the whole table. Zeroed, it is empty and holds no memory. */
#ifndef RST_TABLE_H
#define RST_TABLE_H

#include "base/base.h"

typedef struct rst_segment rst_segment;

typedef struct rst_table {
    rst_segment **directory; /* by a key's first `depth` bits; NULL where no key starts so */
    unsigned depth;
    size_t count;
} rst_table;

/* One to one, so distinct numbers give distinct keys. */
static inline uint64_t rst_mix(uint64_t value)
{
    value = (value ^ value >> 32) * UINT64_C(0x9E3779B97F4A7C15);
    value = (value ^ value >> 29) * UINT64_C(0xBF58476D1CE4E5B9);
    return value ^ value >> 32;
}

uint64_t rst_hash(const void *bytes, size_t size, uint64_t seed);

/* Where the key's value is stored, until the table next changes; or NULL. */
void **rst_table_find(const rst_table *table, uint64_t key);
void rst_table_prefetch(const rst_table *table, uint64_t key);
/* Adds the value, which is not NULL, unless the key has one. Returns the key's value, or NULL when memory is
 * refused. */
void *rst_table_add(rst_base *base, rst_table *table, uint64_t key, void *value);
/* The key must be present. */
void rst_table_remove(rst_table *table, uint64_t key);

#endif
