/* Shares the caps among a model's emitters, and lays an instance out in the caller's memory. */
#include "instance.h"

#include "../../common/arena.h"

#define DEFAULT_THINNING_DISTANCE 100.0F
#define FEWEST_SLOTS 4U /* of particles or edges, in an emitter that has any */

/* Hands out slots. When too few are left for all, each emitter gets the fewest, and a like share of the rest.
 */
typedef struct allotment {
    uint32_t left;
    uint64_t wanted_beyond_fewest, shared;
} allotment;

static allotment plan_allotment(uint32_t cap, uint64_t wanted, uint32_t emitter_count)
{
    uint64_t fewest = (uint64_t)emitter_count * FEWEST_SLOTS;
    return (allotment){cap, wanted - fewest, (wanted < cap ? wanted : cap < fewest ? fewest : cap) - fewest};
}

static uint32_t whole_blocks(uint32_t slots)
{
    return (slots + 3) / 4 * 4;
}

static uint32_t allot(allotment *from, uint32_t wanted)
{
    if (wanted == 0)
        return 0;
    uint64_t beyond =
        wanted > FEWEST_SLOTS ? (wanted - FEWEST_SLOTS) * from->shared / from->wanted_beyond_fewest : 0;
    uint32_t slots = rst_min(FEWEST_SLOTS + (uint32_t)beyond, from->left) / 4 * 4;
    from->left -= slots;
    return slots;
}

/* SplitMix64, so that seeds which are alike give numbers which are not. */
static uint64_t scramble(uint64_t seed, uint64_t stream)
{
    uint64_t bits = seed + (stream + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

static void lay_out_particles(const roost_emitters *emitters, const roost_effects_desc *desc, rst_arena *from,
                              roost_effects *effects)
{
    uint64_t wanted = 0;
    uint32_t emitting = 0;
    for (uint32_t i = 0; i < emitters->particle_count; i++) {
        wanted += whole_blocks(emitters->particles[i].max_live);
        emitting += emitters->particles[i].max_live > 0;
    }
    uint32_t cap =
        desc->max_particles ? rst_min(desc->max_particles, ROOST_MAX_PARTICLES) : ROOST_MAX_PARTICLES;
    allotment slots = plan_allotment(cap, wanted, emitting);
    effects->systems = rst_arena_take(from, emitters->particle_count, sizeof *effects->systems);
    uint32_t most_sorted = 0;
    for (uint32_t i = 0; i < emitters->particle_count; i++) {
        const roost_particle_emitter *emitter = &emitters->particles[i];
        uint32_t capacity = allot(&slots, whole_blocks(emitter->max_live));
        rst_particle_block *blocks = rst_arena_take(from, capacity / 4, sizeof *blocks);
        most_sorted = rst_is_sorted(emitter) && capacity > most_sorted ? capacity : most_sorted;
        if (!effects->systems)
            continue;
        rst_particle_system *system = &effects->systems[i];
        *system = (rst_particle_system){
            .blocks = blocks, .capacity = capacity, .random = scramble(desc->seed, i + 1)};
        system->rate_phase = (uint32_t)system->random;
        system->life_phase = (uint32_t)(system->random >> 32);
        /* So that neighbours with a slow rate do not emit in step. */
        system->due = emitter->flags & ROOST_PARTICLES_BURSTS ? 0 : rst_random_share(&system->random);
        if (emitter->flags & ROOST_PARTICLES_CELL_OFFSET)
            system->cell_offset =
                floorf(rst_random_share(&system->random) * (float)(emitter->rows * emitter->columns));
    }
    effects->sort_keys = rst_arena_take(from, (size_t)2 * most_sorted, sizeof *effects->sort_keys);
}

static void lay_out_ribbons(const roost_emitters *emitters, rst_arena *from, roost_effects *effects)
{
    uint64_t wanted = 0;
    uint32_t emitting = 0;
    for (uint32_t i = 0; i < emitters->ribbon_count; i++) {
        wanted += whole_blocks(rst_edges_wanted(&emitters->ribbons[i]));
        emitting += rst_edges_wanted(&emitters->ribbons[i]) > 0;
    }
    allotment slots = plan_allotment(ROOST_MAX_RIBBON_EDGES, wanted, emitting);
    effects->ribbons = rst_arena_take(from, emitters->ribbon_count, sizeof *effects->ribbons);
    for (uint32_t i = 0; i < emitters->ribbon_count; i++) {
        uint32_t capacity = allot(&slots, whole_blocks(rst_edges_wanted(&emitters->ribbons[i])));
        rst_edge *edges = rst_arena_take(from, capacity, sizeof *edges);
        if (effects->ribbons)
            effects->ribbons[i] = (rst_ribbon){.edges = edges, .capacity = capacity};
    }
}

_Static_assert(_Alignof(roost_effects) <= RST_ARENA_ALIGNMENT, "an instance keeps no vector types");

/* Returns the bytes that it takes. */
static size_t lay_out(const rst_model *model, const roost_effects_desc *desc, rst_arena from,
                      roost_effects *effects)
{
    const rst_emitters *emitters = model->emitters;
    rst_arena_take(&from, 1, sizeof *effects);
    effects->bones = emitters->has_moving_bones
                         ? rst_arena_take(&from, model->shown.bone_count, sizeof *effects->bones)
                         : NULL;
    lay_out_particles(&emitters->shown, desc, &from, effects);
    lay_out_ribbons(&emitters->shown, &from, effects);
    return from.size;
}

static const roost_effects_desc default_desc = {.size = sizeof default_desc};

size_t roost_effects_size(const roost_model *model, const roost_effects_desc *desc)
{
    desc = desc ? desc : &default_desc;
    if (!roost_model_emitters(model) || desc->size < sizeof *desc || !(desc->thinning_distance >= 0))
        return 0;
    roost_effects draft;
    return lay_out(rst_model_of(model), desc, (rst_arena){0}, &draft);
}

roost_effects *roost_effects_start(void *memory, size_t size, const roost_model *model,
                                   const roost_effects_desc *desc)
{
    static const rst_particle_loops loops = {rst_move_particles, rst_write_quads};
    size_t needed = roost_effects_size(model, desc);
    if (!memory || (uintptr_t)memory % _Alignof(roost_effects) != 0 || needed == 0 || size < needed)
        return NULL;
    desc = desc ? desc : &default_desc;
    roost_effects *effects = memset(memory, 0, needed);
    effects->model = rst_model_of(model);
    effects->loops = &loops;
    effects->user = desc->user;
    effects->thinning_distance =
        desc->thinning_distance > 0 ? desc->thinning_distance : DEFAULT_THINNING_DISTANCE;
    effects->awaits_warming = desc->starts_warm;
    lay_out(effects->model, desc, (rst_arena){memory, 0}, effects);

    const roost_box *bounds = &effects->model->emitters->shown.bounds;
    rst_f4 center = rst_scale4(rst_add4(rst_load3(bounds->min), rst_load3(bounds->max)), 0.5F);
    rst_store3(effects->center, center);
    effects->radius = rst_length(rst_sub4(rst_load3(bounds->max), center));

    uint64_t random = scramble(desc->seed, 0);
    float phase = desc->starts_warm ? rst_random_share(&random) : 0;
    roost_playback_start(&effects->status.playback, model, roost_model_default_sequence(model), phase,
                         random);
    return effects;
}

const roost_effects_status *roost_effects_get_status(const roost_effects *effects)
{
    return effects ? &effects->status : NULL;
}

uint32_t roost_effects_particle_count(const roost_effects *effects, uint32_t emitter)
{
    return effects && emitter < effects->model->emitters->shown.particle_count
               ? effects->systems[emitter].live
               : 0;
}
