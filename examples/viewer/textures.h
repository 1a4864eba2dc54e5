/* Textures on the GPU, which gain and lose detail. */
#ifndef VIEWER_TEXTURES_H
#define VIEWER_TEXTURES_H

#include <roost/roost.h>

#include <epoxy/gl.h>

#define CHUNKS_IN_A_ROW 16

void textures_add_callbacks(roost_renderer *renderer);

/* What OpenGL has been asked to hold for them now. */
uint64_t textures_held_bytes(void);

/* It changes when the texture gains or loses detail. */
GLuint texture_name(roost_object texture);

/* A terrain's blend image is held as one strip for each row of chunks. */
GLuint texture_strip_name(roost_object blend, uint32_t row);

#endif
