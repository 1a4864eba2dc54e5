/* BLP2 bytes to a checked texture. */
#ifndef RST_M2_TEXTURE_BUILD_H
#define RST_M2_TEXTURE_BUILD_H

#include <roost/m2/context.h>
#include <roost/texture.h>

typedef struct rst_texture_options {
    bool decode_dxt;
    bool complete_mips;
} rst_texture_options;

/* Takes `file` whatever the outcome. The texture is the start of one block, which holds its pixels too. */
roost_code rst_texture_build(const rst_context *context, const char *path, rst_bytes file,
                             rst_texture_options options, roost_texture **texture);

#endif
