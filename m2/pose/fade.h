/* What a playback's `fade_history` holds: the sequences of cross-fades that a switch interrupted.
 *
 * A pose is a nested mix, newest outermost: mix(sequence, mix(fade_sequence, mix(held[0], held[1]))). A
 * switch only wraps that in one more mix, in which the new sequence has no share yet, so the pose stays as it
 * was. To have room for that at any time, no sequence fades in while held[1] is in use.
 *
 * The top bits of each held pose's `sequence` are free. They keep the manners of the two sequences that play,
 * for which roost_playback has no field. */
#ifndef RST_POSE_FADE_H
#define RST_POSE_FADE_H

#include <roost/pose.h>

#include <string.h>

#define RST_HELD_POSES 2
#define RST_WHOLE 65535.0F /* 1 in a held pose's fractions */

/* Bits of a manner: how a sequence plays when it stands in for another, or in a layer. */
enum {
    RST_REVERSED = 0x4000,
    RST_PLAYS_ONCE = 0x8000, /* holds its end, even if it loops */
    RST_MANNER_BITS = RST_REVERSED | RST_PLAYS_ONCE
};

/* Where in `fade_history` each manner is. */
typedef enum rst_manner_slot {
    RST_OF_SEQUENCE = 0,
    RST_OF_FADE_SEQUENCE = 3
} rst_manner_slot;

static inline unsigned rst_manner(const roost_playback *playback, rst_manner_slot slot)
{
    return playback->fade_history[slot] & (unsigned)RST_MANNER_BITS;
}

static inline void rst_set_manner(roost_playback *playback, rst_manner_slot slot, unsigned manner)
{
    playback->fade_history[slot] = (uint16_t)(playback->fade_history[slot] % RST_REVERSED | manner);
}

/* The time at which to read a sequence's keys, `time_ms` into a play of it. */
float rst_key_time(const roost_model *model, uint32_t sequence, float time_ms, unsigned manner);

/* A sequence, stopped at one moment. */
typedef struct rst_held_pose {
    uint16_t sequence;
    uint16_t phase;  /* of its length */
    uint16_t weight; /* of it and any older one, in their mix with the next newer; 0 when unused */
} rst_held_pose;

typedef struct rst_fade_history {
    rst_held_pose held[RST_HELD_POSES];
} rst_fade_history;

_Static_assert(sizeof(rst_fade_history) == sizeof((roost_playback){0}.fade_history), "it is kept there");
_Static_assert(ROOST_MAX_SEQUENCES <= RST_REVERSED, "a held pose can name any sequence");

static inline rst_fade_history rst_fade_history_of(const roost_playback *playback)
{
    rst_fade_history history;
    memcpy(&history, playback->fade_history, sizeof history);
    for (size_t i = 0; i < RST_HELD_POSES; i++)
        history.held[i].sequence %= RST_REVERSED;
    return history;
}

/* Starts a cross-fade from all that the playback shows now. Its `sequence` must exist. */
void rst_fade_begin(roost_playback *playback, const roost_model *model);

/* Moves a cross-fade on by `progress`, of which 1 is a whole fade; it may be infinite. */
void rst_fade_advance(roost_playback *playback, float progress);

#endif
