/* What stands in for an animation that a model lacks. Models before version 264 carry a table of their own
 * with the answers, but later ones do not, so one table serves them all. */
#include "playback.h"

#include <roost/character.h>

#define LAST_FRAME RST_PLAYS_ONCE

typedef struct fallback {
    uint16_t id; /* 0: only the last resorts */
    uint16_t manner;
} fallback;

/* By animation id. Every chain ends at 0. */
// clang-format off
static const fallback fallbacks[] = {
    /* Dying, drowning and being dead */
    [6] = {1, LAST_FRAME}, [131] = {1, 0}, [132] = {131, LAST_FRAME}, [196] = {1, 0},
    /* Moving */
    [13] = {4, RST_REVERSED}, [143] = {5, 0}, [187] = {5, 0}, [223] = {119, 0}, [119] = {4, 0},
    /* Jumping */
    [37] = {38, 0}, [38] = {40, 0}, [40] = {41, 0},
    /* Swimming and flying */
    [43] = {42, 0}, [45] = {42, RST_REVERSED}, [135] = {42, 0}, [42] = {4, 0},
    /* Attacks */
    [19] = {18, 0}, [18] = {17, 0}, [17] = {16, 0}, [57] = {17, 0}, [85] = {17, 0}, [58] = {18, 0},
    [87] = {88, 0}, [88] = {16, 0}, [55] = {16, 0}, [59] = {16, 0}, [86] = {19, 0}, [95] = {16, 0},
    [107] = {16, 0}, [117] = {16, 0}, [118] = {17, 0},
    /* Standing ready, being hit and being stunned */
    [26] = {25, 0}, [28] = {27, 0}, [27] = {25, 0}, [10] = {9, 0}, [9] = {8, 0}, [8] = {25, 0},
    [20] = {8, 0}, [21] = {8, 0}, [22] = {8, 0}, [23] = {8, 0}, [24] = {8, 0}, [30] = {8, 0}, [36] = {8, 0},
    [121] = {14, 0}, [137] = {14, 0},
    /* Spells */
    [53] = {54, 0}, [54] = {33, 0}, [33] = {32, 0}, [32] = {16, 0}, [51] = {52, 0}, [124] = {52, 0},
    [52] = {31, 0}, [125] = {31, 0},
    /* Sitting */
    [97] = {96, LAST_FRAME}, [98] = {96, RST_REVERSED},
};
// clang-format on

static uint32_t find_last_resort(const roost_model *model)
{
    uint32_t sequence = roost_model_find_sequence(model, ROOST_ANIMATION_STAND);
    if (sequence == ROOST_NONE)
        sequence = roost_model_find_sequence(model, ROOST_ANIMATION_CLOSED);
    return sequence == ROOST_NONE && model && model->sequence_count ? 0 : sequence;
}

rst_stand_in rst_find_stand_in(const roost_model *model, uint32_t animation_id)
{
    unsigned manner = 0;
    for (uint32_t id = animation_id;;) {
        uint32_t sequence = roost_model_find_sequence(model, id);
        if (sequence != ROOST_NONE)
            return (rst_stand_in){
                .sequence = sequence, .manner = manner, .is_last_frame = manner & LAST_FRAME};
        if (id >= sizeof fallbacks / sizeof *fallbacks || fallbacks[id].id == 0)
            return (rst_stand_in){.sequence = find_last_resort(model), .is_last_resort = true};
        manner |= fallbacks[id].manner;
        id = fallbacks[id].id;
    }
}
