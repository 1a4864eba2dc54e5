/* The state of reading one model's emitters. */
#ifndef RST_EFFECTS_READ_H
#define RST_EFFECTS_READ_H

#include "../../model/read/reader.h"
#include "../emitters.h"

#define RST_MAX_CELLS 65536U /* in one texture; a cell's number has 16 bits */

typedef struct rst_emitter_reader {
    rst_model_reader *file;
    rst_emitters *emitters;
    float *floats;            /* the unused room for curves and splines, in the emitters' block */
    uint32_t curve_keys;      /* taken so far, of ROOST_MAX_MODEL_CURVE_KEYS */
    uint64_t track_keys_left; /* tracks that share their keys must not make the work outgrow the file */
} rst_emitter_reader;

static inline float rst_bounded_f32(const uint8_t *at)
{
    return rst_bounded(rst_tame_f32(at));
}

/* Reads rows and columns. False, leaving one of each, when there are too many cells. */
static inline bool rst_read_cells(const uint8_t *at, uint32_t *rows, uint32_t *columns)
{
    *rows = rst_u16(at) ? rst_u16(at) : 1U;
    *columns = rst_u16(at + 2) ? rst_u16(at + 2) : 1U;
    bool is_usable = *rows * *columns <= RST_MAX_CELLS;
    if (!is_usable)
        *rows = *columns = 1;
    return is_usable;
}

/* With no texture yet. `flags` are ROOST_DRAW_ bits. */
roost_effect_material rst_make_effect_material(const rst_model_reader *reader, roost_blend blend,
                                               uint32_t flags, const uint8_t *priority);

/* curves.c. Each is called for every particle emitter in turn, from a `curve_keys` of 0. */

/* Floats enough for an emitter's curves and spline. */
size_t rst_measure_curves(rst_emitter_reader *self, uint32_t index);

/* Needs the emitter's shape. False, after a warning, when it is left with plain curves and no spline. */
bool rst_read_curves(rst_emitter_reader *self, uint32_t index, roost_particle_emitter *emitter);

/* particles.c */

/* Its 28 bytes in the EXP2 chunk, or NULL. */
const uint8_t *rst_find_extension(const rst_model_reader *reader, uint32_t index);

uint32_t rst_stored_shape(const rst_model_reader *reader, const uint8_t *record);

/* All but `max_live`. False for a damaged emitter. */
bool rst_read_particle_emitter(rst_emitter_reader *self, uint32_t index, roost_particle_emitter *emitter);

/* ribbons.c */

/* `passes` has room for ROOST_MAX_RIBBON_PASSES. */
void rst_read_ribbon_emitter(rst_model_reader *reader, uint32_t index, roost_effect_material *passes,
                             roost_ribbon_emitter *ribbon);

/* extent.c. These look through an emitter's keys, and add it to the emitters' bounds and longest life. */

/* Also sets `max_live`. */
void rst_measure_particle_emitter(rst_emitter_reader *self, uint32_t index, roost_particle_emitter *emitter);
void rst_measure_ribbon_emitter(rst_emitter_reader *self, uint32_t index);

#endif
