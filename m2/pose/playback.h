/* Playing an animation by its id. */
#ifndef RST_POSE_PLAYBACK_H
#define RST_POSE_PLAYBACK_H

#include "fade.h"

/* What a model plays for an animation id. */
typedef struct rst_stand_in {
    uint32_t sequence; /* the first variation, or ROOST_NONE for a model without sequences */
    unsigned manner;
    bool is_last_frame;
    bool is_last_resort; /* the model has neither the animation nor a related one */
} rst_stand_in;

rst_stand_in rst_find_stand_in(const roost_model *model, uint32_t animation_id);

/* Switches to one of its variations, and returns that. */
uint32_t rst_playback_play(roost_playback *playback, const roost_model *model, rst_stand_in stand_in);

#endif
