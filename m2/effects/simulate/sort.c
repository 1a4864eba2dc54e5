/* Writes one emitter's particles from far to near. */
#include "instance.h"

#include <float.h>

#define BLOCKS_AT_ONCE 16U
#define MOST_FOR_INSERTION 32U

/* A key holds how near a particle is in its upper half, and its slot in the lower. */
_Static_assert(ROOST_MAX_PARTICLES <= 65536, "a slot has 16 bits");

static void sort_by_byte(const uint32_t *from, uint32_t *to, uint32_t count, unsigned shift)
{
    uint32_t starts[257] = {0};
    for (uint32_t i = 0; i < count; i++)
        starts[(from[i] >> shift & 0xFF) + 1]++;
    for (size_t i = 1; i < 256; i++)
        starts[i] += starts[i - 1];
    for (uint32_t i = 0; i < count; i++)
        to[starts[from[i] >> shift & 0xFF]++] = from[i];
}

static void sort_keys(uint32_t *keys, uint32_t *spare, uint32_t count)
{
    if (count > MOST_FOR_INSERTION) {
        sort_by_byte(keys, spare, count, 16);
        sort_by_byte(spare, keys, count, 24);
        return;
    }
    for (uint32_t i = 1; i < count; i++) {
        uint32_t key = keys[i];
        uint32_t at = i;
        for (; at > 0 && keys[at - 1] >> 16 > key >> 16; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

/* `toward` points at the viewer, in the space of the particles. Returns how many keys it made. */
static uint32_t make_keys(const rst_particle_system *system, const float toward[3], uint32_t *keys,
                          uint32_t *spare)
{
    float least = FLT_MAX;
    float most = -FLT_MAX;
    uint32_t count = 0;
    for (uint32_t i = 0, slot = system->first; i < system->used;
         i++, slot = slot + 1 == system->capacity ? 0 : slot + 1) {
        const rst_particle_block *block = &system->blocks[slot / 4];
        size_t lane = slot % 4;
        if (!(block->age[lane] < block->life[lane]))
            continue;
        float nearness = block->position[0][lane] * toward[0] + block->position[1][lane] * toward[1] +
                         block->position[2][lane] * toward[2];
        least = nearness < least ? nearness : least;
        most = nearness > most ? nearness : most;
        memcpy(&spare[count], &nearness, sizeof nearness);
        keys[count++] = slot;
    }
    float scale = most > least ? UINT16_MAX / (most - least) : 0;
    for (uint32_t i = 0; i < count; i++)
        keys[i] |= (uint32_t)rst_clamp((rst_f32((const uint8_t *)&spare[i]) - least) * scale, 0, UINT16_MAX)
                   << 16;
    return count;
}

static void copy_particle(const rst_particle_block *from, size_t from_lane, rst_particle_block *to,
                          size_t to_lane)
{
    for (size_t field = 0; field < sizeof *to; field += sizeof to->age)
        memcpy((char *)to + field + to_lane * sizeof(float),
               (const char *)from + field + from_lane * sizeof(float), sizeof(float));
}

uint32_t rst_write_sorted(const roost_effects *effects, const rst_particle_system *system,
                          const rst_quad_setup *setup, const float back[3], rst_quad_output output)
{
    const float *m = setup->to_world->m;
    float toward[3] = {back[0], back[1], back[2]};
    for (size_t axis = 0; axis < 3 && setup->emitter->flags & ROOST_PARTICLES_LOCAL; axis++)
        toward[axis] = back[0] * m[axis] + back[1] * m[4 + axis] + back[2] * m[8 + axis];
    uint32_t *keys = effects->sort_keys;
    uint32_t count = make_keys(system, toward, keys, keys + system->capacity);
    sort_keys(keys, keys + system->capacity, count);

    uint32_t written = 0;
    for (uint32_t first = 0; first < count; first += 4 * BLOCKS_AT_ONCE) {
        rst_particle_block blocks[BLOCKS_AT_ONCE];
        uint32_t length = rst_min(count - first, 4 * BLOCKS_AT_ONCE);
        uint32_t block_count = (length + 3) / 4;
        memset(&blocks[block_count - 1], 0, sizeof *blocks);
        for (uint32_t i = 0; i < length; i++) {
            uint32_t slot = keys[first + i] & UINT16_MAX;
            copy_particle(&system->blocks[slot / 4], slot % 4, &blocks[i / 4], i % 4);
        }
        written += effects->loops->write(setup, blocks, block_count, rst_output_after(output, written));
    }
    return written;
}
