/* Works out from an emitter's keys how many particles it can keep alive, and how far they get. */
#include "read.h"

/* What an emitter is given at least, when some of its keys cannot be looked at. */
#define UNREAD_LIVE 256.0F
#define UNREAD_LIFESPAN 2.0F

#define SPARE_PARTICLES 3.0F /* for the fractions that chance moves from one step to another */
#define MOST_GROWTH 8.0F     /* of the exponent, under negative drag */
#define BOX_LIMIT 1e8F

/* Of a track's keys and 0, in each lane. */
typedef struct range {
    float low[4], high[4];
    bool is_partial; /* some keys are in .anim files, or there was no time for them */
} range;

static void widen(rst_emitter_reader *self, range *found, uint8_t kind, uint32_t offset, uint32_t count)
{
    if (count > self->track_keys_left) {
        found->is_partial = true;
        return;
    }
    self->track_keys_left -= count;
    const uint8_t *keys = self->file->image.data + offset;
    for (size_t i = 0; i < count; i++) {
        rst_f4 value = rst_key_value(kind, keys + i * rst_key_size(kind));
        if (!rst_is_tame4(value))
            continue;
        rst_store4(found->low, rst_min4(rst_load4(found->low), value));
        rst_store4(found->high, rst_max4(rst_load4(found->high), value));
    }
}

static range range_of(rst_emitter_reader *self, const rst_track *track)
{
    const rst_model *model = self->file->model;
    range found = {.is_partial = track->count > self->track_keys_left};
    if (found.is_partial)
        return found;
    if (model->has_shared_timeline) {
        widen(self, &found, track->kind, track->values, track->count);
        return found;
    }
    self->track_keys_left -= track->count;
    for (uint32_t i = 0; i < track->count; i++) {
        rst_slot slot = rst_track_slot(model->keys.data, track, i);
        if (model->has_anim_files && !track->is_global && model->sequence_keys[i].is_external)
            found.is_partial |= slot.count > 0;
        else if (slot.count && rst_slot_fits(slot, rst_key_size(track->kind), model->keys.size))
            widen(self, &found, track->kind, slot.values, slot.count);
    }
    return found;
}

static float largest_of(rst_emitter_reader *self, const rst_track *track)
{
    range found = range_of(self, track);
    float largest = 0;
    for (size_t i = 0; i < 3; i++)
        largest = fmaxf(largest, fmaxf(-found.low[i], found.high[i]));
    return rst_bounded(largest);
}

/* A bone with keys may take the emitter anywhere in the model's box, or as far as its own keys shift it. */
static void add_reach(rst_emitter_reader *self, uint32_t bone, const float position[3], float reach)
{
    const rst_model *model = self->file->model;
    bool moves = false;
    uint32_t at = bone;
    for (; at != ROOST_NONE && self->track_keys_left > 0; at = model->shown.bones[at].parent) {
        self->track_keys_left--;
        moves |= model->joints[at].has_keys;
        reach += largest_of(self, &model->tracks[(size_t)at * RST_BONE_TRACKS]);
    }
    float swing = moves ? hypotf(hypotf(position[0], position[1]), position[2]) : 0;
    roost_box *box = &self->emitters->shown.bounds;
    for (size_t axis = 0; axis < 3; axis++) {
        float low = (moves ? -swing : position[axis]) - reach;
        float high = (moves ? swing : position[axis]) + reach;
        box->min[axis] = fminf(box->min[axis], fmaxf(low, -BOX_LIMIT));
        box->max[axis] = fmaxf(box->max[axis], fminf(high, BOX_LIMIT));
    }
}

static float largest_number(const float *values, size_t count)
{
    float largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmaxf(largest, fabsf(values[i]));
    return largest;
}

static float particle_reach(rst_emitter_reader *self, const rst_track *tracks,
                            const roost_particle_emitter *emitter, float life)
{
    /* With drag, a speed of 1 carries a particle this far. */
    float decay = fmaxf(emitter->drag * life, -MOST_GROWTH);
    float travel = fabsf(decay) < 0.01F ? life : life * -expm1f(-decay) / decay;
    float speed = largest_of(self, &tracks[RST_SPEED]) * (1 + largest_of(self, &tracks[RST_SPEED_VARIATION]));
    float pull = largest_of(self, &tracks[RST_GRAVITY]) + largest_number(emitter->wind, 3);
    float fall = fabsf(decay) < 0.01F ? life * life / 2 : life * (life - travel) / decay;
    float tail = emitter->flags & ROOST_PARTICLES_TAILS ? fabsf(emitter->tail_seconds) : 0;
    float area = fmaxf(largest_of(self, &tracks[RST_AREA_A]), largest_of(self, &tracks[RST_AREA_B]));
    float size = largest_number(emitter->size.values, (size_t)emitter->size.count * 2) *
                 (1 + largest_number(emitter->size_variation, 2)) *
                 largest_number(emitter->twinkle_factors, 2);
    float start = emitter->shape == ROOST_EMITTER_SPHERE ? area : area * 0.71F;
    return start + largest_number(emitter->spline, (size_t)emitter->spline_count * 3) +
           speed * (travel + tail) + pull * (fall + tail * travel) + size * 1.42F;
}

void rst_measure_particle_emitter(rst_emitter_reader *self, uint32_t index, roost_particle_emitter *emitter)
{
    const rst_track *tracks = rst_particle_tracks(self->file->model, index);
    range rates = range_of(self, &tracks[RST_RATE]);
    range lifespans = range_of(self, &tracks[RST_LIFESPAN]);
    float life =
        rst_longest_life(emitter, fmaxf(lifespans.high[0], lifespans.is_partial ? UNREAD_LIFESPAN : 0));
    float rate = rates.high[0] + fabsf(emitter->rate_variation);
    /* Bursts are taken to come twice a second. */
    float live = rate * (emitter->flags & ROOST_PARTICLES_BURSTS ? 2 + 2 * life : life);
    live = fmaxf(live, rates.is_partial || lifespans.is_partial ? UNREAD_LIVE : 0);
    if (live == 0)
        return;
    emitter->max_live = (uint32_t)fminf(ceilf(live) + SPARE_PARTICLES, ROOST_MAX_PARTICLES);
    self->emitters->tables[index].longest_life = life;
    self->emitters->longest_life = fmaxf(self->emitters->longest_life, life);
    if (emitter->is_drawn)
        add_reach(self, emitter->bone, emitter->position, particle_reach(self, tracks, emitter, life));
}

void rst_measure_ribbon_emitter(rst_emitter_reader *self, uint32_t index)
{
    const roost_ribbon_emitter *ribbon = &self->emitters->shown.ribbons[index];
    const rst_track *tracks = rst_ribbon_tracks(self->file->model, index);
    if (ribbon->pass_count == 0)
        return;
    float life = rst_edge_life(ribbon);
    float height =
        fmaxf(largest_of(self, &tracks[RST_RIBBON_ABOVE]), largest_of(self, &tracks[RST_RIBBON_BELOW]));
    self->emitters->longest_life = fmaxf(self->emitters->longest_life, life);
    add_reach(self, ribbon->bone, ribbon->position, height + fabsf(ribbon->gravity) * life * life);
}
