/* What LiquidType.dbc of 3.3.5a says about each id, so that no table has to be read. */
#include "liquid.h"

#define FRAME(name, number) "xtextures/" name "." #number ".blp"
#define FIVE(name, a, b, c, d, e)                                                                            \
    FRAME(name, a), FRAME(name, b), FRAME(name, c), FRAME(name, d), FRAME(name, e)
#define FIFTEEN(name) FIVE(name, 1, 2, 3, 4, 5), FIVE(name, 6, 7, 8, 9, 10), FIVE(name, 11, 12, 13, 14, 15)
#define THIRTY(name)                                                                                         \
    FIFTEEN(name), FIVE(name, 16, 17, 18, 19, 20), FIVE(name, 21, 22, 23, 24, 25),                           \
        FIVE(name, 26, 27, 28, 29, 30)

#define FRAMES_IN(paths) ((rst_liquid_frames){paths, sizeof(paths) / sizeof *(paths)})

enum {
    FAST_WATER = 9,
    GREEN_LAVA = 15,
    LAST_CYCLIC_ID = 20, /* up to here, ids run through the four kinds in turn */
    ORANGE_WATER = 181
};

roost_liquid_kind rst_liquid_kind_of(uint32_t id)
{
    if (id >= 1 && id <= LAST_CYCLIC_ID)
        return (roost_liquid_kind)((id - 1) % 4);
    switch (id) {
    case 100:
        return ROOST_LIQUID_OCEAN;
    case 121:
    case 141:
        return ROOST_LIQUID_MAGMA;
    case 21:
        return ROOST_LIQUID_SLIME;
    default:
        return ROOST_LIQUID_WATER;
    }
}

rst_liquid_frames rst_liquid_frames_of(uint32_t id)
{
    static const char *const by_kind[][30] = {
        [ROOST_LIQUID_WATER] = {THIRTY("river/lake_a")},
        [ROOST_LIQUID_OCEAN] = {THIRTY("ocean/ocean_h")},
        [ROOST_LIQUID_MAGMA] = {THIRTY("lava/lava")},
        [ROOST_LIQUID_SLIME] = {THIRTY("slime/slime")},
    };
    static const char *const fast[] = {FIFTEEN("river/fast_a"), FRAME("river/fast_a", 16)};
    static const char *const green[] = {THIRTY("lavagreen/lavagreen")};
    static const char *const orange[] = {THIRTY("lavaorange/lavaorange")};
    switch (id) {
    case FAST_WATER:
        return FRAMES_IN(fast);
    case GREEN_LAVA:
        return FRAMES_IN(green);
    case ORANGE_WATER:
        return FRAMES_IN(orange);
    default:
        return FRAMES_IN(by_kind[rst_liquid_kind_of(id)]);
    }
}
