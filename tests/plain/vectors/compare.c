/* The vector primitives of this processor give the same bits as their plain C forms. */
#include "primitives.h"

#include <stdio.h>
#include <string.h>

#define ROUNDS 20000

static uint32_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 32);
}

/* Edge values make equal lanes, NaNs and saturation common, and halves make ties in rounding. */
static operands random_operands(uint64_t *state)
{
    static const uint32_t edges[] = {0, UINT32_MAX, 0x80000000, 0x7FC00000, 0x00FF8000, 0x4E800000};
    operands in;
    for (size_t i = 0; i < 8; i++) {
        uint32_t choice = next_random(state) % 10;
        in.bits[i / 4][i % 4] = choice < 6 ? edges[choice] : next_random(state);
        in.floats[i / 4][i % 4] = ((float)(next_random(state) % 1200) - 599.5F) / (choice % 2 ? 1.0F : 2.1F);
    }
    return in;
}

int main(void)
{
    uint64_t state = 1;
    size_t count = 0;
    for (int round = 0; round < ROUNDS; round++) {
        operands in = random_operands(&state);
        outcome native[MOST_OUTCOMES];
        outcome portable[MOST_OUTCOMES];
        run_native(&in, native);
        count = run_portable(&in, portable);
        for (size_t i = 0; i < count; i++) {
            if (memcmp(native[i].lanes, portable[i].lanes, sizeof native[i].lanes) != 0) {
                (void)fprintf(stderr, "%s differs from its plain form in round %d\n", native[i].call, round);
                return 1;
            }
        }
    }
    printf("%u vector calls agree with their plain forms on %d inputs.\n", (unsigned)count, ROUNDS);
    return 0;
}
