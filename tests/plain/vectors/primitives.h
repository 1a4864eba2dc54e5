/* Every vector primitive on one pair of inputs. primitives.c is compiled twice, once with RST_PORTABLE. */
#ifndef TEST_VECTORS_PRIMITIVES_H
#define TEST_VECTORS_PRIMITIVES_H

#include <stddef.h>
#include <stdint.h>

#define MOST_OUTCOMES 64

typedef struct operands {
    uint32_t bits[2][4];
    float floats[2][4]; /* each fits a 32-bit integer, and none is 0 */
} operands;

typedef struct outcome {
    const char *call;
    uint32_t lanes[4];
} outcome;

/* Each returns how many outcomes it wrote. */
size_t run_native(const operands *in, outcome out[MOST_OUTCOMES]);
size_t run_portable(const operands *in, outcome out[MOST_OUTCOMES]);

#endif
