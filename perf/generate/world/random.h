/* Seeded numbers and noise. Draw one number a statement: compilers order arguments differently. */
#ifndef GENERATE_RANDOM_H
#define GENERATE_RANDOM_H

#include <stdint.h>

#define TAU 6.2831853F
#define GOLDEN_ANGLE 2.39996F /* radians: steps of this fill a circle evenly */

typedef struct dice {
    uint64_t state;
} dice;

/* A seed for one part of what `seed` makes. The mixing is SplitMix64's. */
static inline uint64_t seed_for(uint64_t seed, uint64_t part)
{
    uint64_t bits = seed + (part + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

static inline uint32_t roll_below(dice *from, uint32_t limit)
{
    from->state = seed_for(from->state, 0);
    return (uint32_t)((from->state >> 32) * limit >> 32);
}

static inline float blend(float from, float to, float share)
{
    return from + (to - from) * share;
}

static inline float roll(dice *from, float low, float high)
{
    return blend(low, high, (float)roll_below(from, 1U << 24) / (float)(1U << 24));
}

/* 0 up to `low`, 1 from `high`, and smooth between. */
static inline float ramp(float value, float low, float high)
{
    float share = (value - low) / (high - low);
    share = share < 0 ? 0 : share;
    share = share > 1 ? 1 : share;
    return share * share * (3 - 2 * share);
}

static inline float noise_corner(uint32_t seed, uint32_t x, uint32_t y)
{
    uint32_t bits = seed + x * 0x8DA6B343U + y * 0xD8163841U;
    bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
    bits = (bits ^ bits >> 13) * 0x297A2D39U;
    return (float)(bits >> 8) / (float)(1U << 24);
}

/* Smooth noise from 0 to 1, for `x` and `y` from 0 up, which repeats at periods that are powers of two. */
static inline float noise(uint32_t seed, float x, float y, uint32_t x_period, uint32_t y_period)
{
    uint32_t left = (uint32_t)x;
    uint32_t top = (uint32_t)y;
    float across = ramp(x - (float)left, 0, 1);
    float edges[2];
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t row = (top + i) & (y_period - 1);
        edges[i] = blend(noise_corner(seed, left & (x_period - 1), row),
                         noise_corner(seed, (left + 1) & (x_period - 1), row), across);
    }
    return blend(edges[0], edges[1], ramp(y - (float)top, 0, 1));
}

#endif
