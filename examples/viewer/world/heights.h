/* A tile's ground heights, read from its ADT file. Roost leaves terrain to the host. */
#ifndef VIEWER_HEIGHTS_H
#define VIEWER_HEIGHTS_H

#include <stdbool.h>
#include <stddef.h>

#define TILE_CELLS 128 /* along a side */

/* Yards, at the cells' corners: rows from north to south, each from west to east. */
typedef struct heights {
    float at[TILE_CELLS + 1][TILE_CELLS + 1];
} heights;

/* Returns NULL, or what is wrong with the file. */
const char *heights_read(heights *ground, const unsigned char *bytes, size_t size);

#endif
