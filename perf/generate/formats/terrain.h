/* The parts of a tile that are written chunk by chunk. */
#ifndef GENERATE_TERRAIN_H
#define GENERATE_TERRAIN_H

#include "chunks.h"

typedef enum terrain_parts {
    TERRAIN_SHAPE = 0x1, /* what a split tile keeps in its root */
    TERRAIN_PAINT = 0x2, /* and in its _tex0 file */
    TERRAIN_WHOLE = 0x3
} terrain_parts;

/* Writes the MCNK chunks, and the payload of MH2O if the tile needs one. */
void terrain_write(gen_bytes *chunks, gen_bytes *water, const gen_tile *tile, terrain_parts parts);

/* Adds the chunk's liquids to the payload of MH2O, but for the old ones. */
void liquid_append(gen_bytes *water, const gen_chunk *chunk);

/* Appends an MCLQ record for each of the old ones, and returns the chunk's flags for them. */
uint32_t liquid_append_old(gen_bytes *records, const gen_chunk *chunk);

#endif
