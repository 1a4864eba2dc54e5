/* A square picture to paint on. Positions run from 0 to 1, from the top left. */
#ifndef GENERATE_CANVAS_H
#define GENERATE_CANVAS_H

#include "world/random.h"

#include <generate/blp.h>

typedef struct color {
    float red, green, blue; /* 0 to 255 */
} color;

typedef struct canvas {
    uint8_t *rgba;
    uint32_t size; /* pixels, a power of two */
    color dark, light;
    dice dice;
} canvas;

/* A stroke that is pointed at both ends. */
typedef struct leaf {
    float x, y;  /* of its base */
    float angle; /* radians clockwise from straight up */
    float length, width;
    color color;
} leaf;

/* The shape of a texture of real weight. */
typedef struct texture_form {
    uint32_t width, height; /* pixels; the height is the width or half of it */
} texture_form;

/* A clear canvas as wide as `form`, or `size` if that is NULL. */
canvas canvas_create(uint32_t size, const texture_form *form, color dark, color light, uint64_t seed);

/* Encodes the picture and frees it. With a `form`, it becomes as hard to compress as a real texture, and
 * DXT5 if it has alpha or is given a gloss. */
gen_bytes canvas_finish(canvas *on, gen_encoding encoding, const texture_form *form);

color color_blend(color from, color to, float share);

/* From the canvas's dark colour at 0 to its light one at 1. */
color canvas_tone(const canvas *on, float share);

void canvas_set(canvas *on, uint32_t x, uint32_t y, color value, float alpha);

/* What passes an edge comes in at the other. */
void canvas_leaf(canvas *on, leaf stroke);

/* Noise that repeats with the canvas, with `across` by `down` features: both are powers of two. */
static inline float canvas_noise(const canvas *on, uint32_t x, uint32_t y, uint32_t across, uint32_t down)
{
    float pixel = 1 / (float)on->size;
    return noise(across * 31 + down, (float)(x * across) * pixel, (float)(y * down) * pixel, across, down);
}

#endif
