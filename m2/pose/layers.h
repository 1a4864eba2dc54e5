/* A pose's layers and turns, as the bones want them. */
#ifndef RST_POSE_LAYERS_H
#define RST_POSE_LAYERS_H

#include "sample.h"

#include <roost/character.h>

/* In a bone's mark. Bit i says that layer i plays on it. */
#define RST_IS_TURNED (1U << ROOST_MAX_ANIMATION_LAYERS)

typedef struct rst_layer_blend {
    rst_blend blend;
    float share;   /* above 0, and at most 1 */
    uint32_t root; /* the bone that it starts at, or ROOST_NONE for all */
} rst_layer_blend;

typedef struct rst_layering {
    rst_layer_blend layers[ROOST_MAX_ANIMATION_LAYERS];
    const roost_bone_turn *turns;
    uint32_t layer_count, turn_count;
    unsigned whole_layers;           /* a bit for each layer whose share is 1 */
    uint16_t marks[ROOST_MAX_BONES]; /* by bone */
} rst_layering;

/* Fills in `whole_layers` and `marks`. */
void rst_mark_bones(const rst_model *model, rst_layering *layering);

/* Applies a bone's turns to its composed transform, in the game's axes. */
void rst_turn_bone(const rst_model *model, const rst_layering *layering, uint32_t bone,
                   roost_transform *transform);

#endif
