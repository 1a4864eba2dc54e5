/* The value of any track at a moment, or during a cross-fade between several. */
#ifndef RST_POSE_SAMPLE_H
#define RST_POSE_SAMPLE_H

#include "fade.h"
#include "keys.h"

#define RST_ZEROS ((rst_f4){0, 0, 0, 0})
#define RST_ONES ((rst_f4){1, 1, 1, 1})
#define RST_NO_ROTATION ((rst_f4){0, 0, 0, 1})

#define RST_MAX_FADES (1 + RST_HELD_POSES)

typedef struct rst_blend {
    const rst_model *model;
    uint32_t fade_count;
    float fade_weights[RST_MAX_FADES];     /* each mixes its moment with the mix of all older ones */
    rst_moment moments[1 + RST_MAX_FADES]; /* newest first; one more than `fade_count` */
} rst_blend;

/* Only global sequences play. */
rst_moment rst_clock_moment(const rst_model *model, double clock_ms);

/* From 0 to its length: a time past its end loops or holds. */
double rst_time_in_sequence(const roost_sequence *sequence, float time_ms);

/* Adds a sequence whose keys are ready. */
void rst_enter_sequence(const rst_model *model, uint32_t sequence, float time_ms, rst_moment *moment);

/* Adds what materials, lights and cameras show while no sequence plays. */
void rst_enter_rest(const rst_model *model, rst_moment *moment);

/* That, with the clock at 0. */
rst_blend rst_resting_blend(const rst_model *model);

/* The moments at which roost_model_pose samples everything but bones. Takes NULL, and returns what that does.
 */
roost_code rst_blend_playback(const rst_model *model, const roost_playback *playback, rst_blend *blend);

/* The sum of the positive keys of a float track that one advance passed; for an event's track, their number.
 */
float rst_sum_passed_keys(const rst_model *model, const rst_track *track, const roost_playback *before,
                          const roost_playback *after);

/* One key: a scalar in every lane, a vector in the first three, or a quaternion. It may not be tame. */
rst_f4 rst_key_value(uint8_t kind, const uint8_t *key);

/* Tame, with quaternions normalised; `fallback` where there are no usable keys. */
rst_f4 rst_sample(const rst_blend *blend, const rst_track *track, rst_f4 fallback);

static inline float rst_sample_float(const rst_blend *blend, const rst_track *track, float fallback)
{
    return rst_lane(rst_sample(blend, track, rst_splat4(fallback)), 0);
}

/* RGBA, from 0 to 1. */
rst_f4 rst_draw_color(const rst_blend *blend, const rst_draw_links *links);

#endif
