/* A BLP2 file to a checked texture. */
#ifndef RST_M2_TEXTURE_BUILD_H
#define RST_M2_TEXTURE_BUILD_H

#include <roost/m2/world.h>
#include <roost/texture.h>

typedef struct rst_texture_options {
    bool decode_dxt;
    bool complete_mips;
    /* These pick a part of the chain that the other options give, and at least one level of it. */
    uint32_t max_side;  /* levels larger than this are left out; 0 for none */
    uint32_t end_level; /* levels from this one of the whole chain on are left out; 0 for none */
} rst_texture_options;

/* Reads only what the wanted levels need. The texture is the start of one block, which holds its pixels too.
 * It is NULL after a failure. */
roost_code rst_texture_read(const rst_context *context, const rst_reader *file, rst_texture_options options,
                            roost_texture **texture);

#endif
