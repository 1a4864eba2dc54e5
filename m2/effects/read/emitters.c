/* Reads a model's emitters into a block of their own, which a model without any never has. */
#include "read.h"

#define HAS_LONG_PARTICLES 0x200U /* a header flag, which means something only from version 265 to 271 */
#define TRACK_KEYS_PER_BYTE 4U

static rst_records within_limit(rst_model_reader *reader, rst_part part, rst_records records)
{
    if (records.count > ROOST_MAX_MODEL_PARTS) {
        rst_complain(reader, ROOST_OVER_LIMIT, rst_part_layout_of(part)->name,
                     "%u is over the limit of %u, so they are left out", records.count,
                     ROOST_MAX_MODEL_PARTS);
        records.count = 0;
    }
    return records;
}

void rst_find_emitters(rst_model_reader *reader)
{
    const rst_part_layout *layout = rst_part_layout_of(RST_PARTICLES);
    rst_records particles = reader->parts[RST_PARTICLES];
    if (particles.count && reader->layout->era == RST_CATA && reader->flags & HAS_LONG_PARTICLES &&
        !rst_read_records(reader->image, reader->image.data + layout->field[RST_CATA],
                          layout->stride[RST_LEGION], &particles))
        rst_complain_of_cut(reader, layout->name, "they run past the end of the file, so they are left out");
    reader->particles = within_limit(reader, RST_PARTICLES, particles);
    reader->ribbons = within_limit(reader, RST_RIBBONS, reader->parts[RST_RIBBONS]);
}

roost_effect_material rst_make_effect_material(const rst_model_reader *reader, roost_blend blend,
                                               uint32_t flags, const uint8_t *priority)
{
    bool modulates = blend == ROOST_BLEND_MODULATE || blend == ROOST_BLEND_MODULATE_2X;
    return (roost_effect_material){
        .blend = blend,
        .flags = flags | ROOST_DRAW_TWO_SIDED | (modulates ? ROOST_DRAW_UNLIT : 0U) |
                 (blend > ROOST_BLEND_ALPHA_KEY ? ROOST_DRAW_NO_DEPTH_WRITE : 0U),
        .alpha_cutoff = rst_alpha_cutoff(reader->layout, blend),
        .priority = priority ? (int16_t)rst_u16(priority) : 0,
    };
}

/* The arrays that hold pointers come first, so all are aligned. */
static roost_code make_block(rst_emitter_reader *self, roost_effect_material **passes)
{
    rst_model_reader *reader = self->file;
    uint32_t particle_count = reader->particles.count;
    uint32_t ribbon_count = reader->ribbons.count;
    size_t particles = sizeof(rst_emitters);
    size_t tables = particles + particle_count * sizeof(roost_particle_emitter);
    size_t ribbons = tables + particle_count * sizeof(rst_particle_tables);
    size_t materials = ribbons + ribbon_count * sizeof(roost_ribbon_emitter);
    size_t floats = materials + ribbon_count * sizeof(roost_effect_material[ROOST_MAX_RIBBON_PASSES]);
    size_t size = floats;
    for (uint32_t i = 0; i < particle_count; i++)
        size += rst_measure_curves(self, i) * sizeof(float);
    self->curve_keys = 0;

    char *block = rst_allocate(reader, size, "emitters");
    if (!block)
        return ROOST_NO_MEMORY;
    reader->model->size += size;
    reader->model->emitters = self->emitters = (void *)block;
    *self->emitters = (rst_emitters){
        .shown = {(void *)(block + particles), (void *)(block + ribbons), particle_count, ribbon_count,
                  reader->model->shown.bounds},
        .tables = (void *)(block + tables),
    };
    *passes = (void *)(block + materials);
    self->floats = (void *)(block + floats);
    return ROOST_OK;
}

static roost_code merge_curves(rst_model_reader *reader, rst_emitters *emitters)
{
    const roost_emitters *shown = &emitters->shown;
    size_t total = 0;
    for (uint32_t i = 0; i < shown->particle_count; i++)
        total += emitters->tables[i].segment_count;
    size_t size = total * (sizeof(rst_life_segment) + sizeof(float));
    rst_life_segment *segments = emitters->segment_block = rst_allocate(reader, size, "emitters");
    if (!segments)
        return ROOST_NO_MEMORY;
    reader->model->size += size;
    float *starts = (void *)(segments + total);
    roost_code code = ROOST_OK;
    for (uint32_t i = 0; i < shown->particle_count && code == ROOST_OK; i++) {
        emitters->tables[i].segments = segments;
        emitters->tables[i].segment_starts = starts;
        uint32_t count = rst_merge_curves(&shown->particles[i], segments, starts);
        segments += count;
        starts += count;
        code = rst_spend(reader, 100 * count);
    }
    return code;
}

/* Marks, in each joint's `visit`, whether it or one above it has keys or faces the viewer. */
static bool has_moving_bones(rst_model *model, const roost_emitters *shown)
{
    rst_joint *joints = model->joints;
    for (uint32_t i = 0; i < model->shown.bone_count; i++) {
        rst_joint *joint = &joints[model->joint_order[i]];
        joint->visit = joint->has_keys || joint->flags >= ROOST_BONE_BILLBOARD ||
                       (joint->parent != RST_NO_INDEX && joints[joint->parent].visit);
    }
    bool moves = false;
    for (uint32_t i = 0; i < shown->particle_count; i++)
        moves |= shown->particles[i].bone != ROOST_NONE && joints[shown->particles[i].bone].visit;
    for (uint32_t i = 0; i < shown->ribbon_count; i++)
        moves |= shown->ribbons[i].bone != ROOST_NONE && joints[shown->ribbons[i].bone].visit;
    return moves;
}

roost_code rst_read_emitters(rst_model_reader *reader)
{
    if (reader->particles.count + reader->ribbons.count == 0)
        return ROOST_OK;
    rst_emitter_reader self = {.file = reader,
                               .track_keys_left = (uint64_t)reader->image.size * TRACK_KEYS_PER_BYTE};
    roost_effect_material *passes = NULL;
    roost_code code = make_block(&self, &passes);
    for (uint32_t i = 0; i < reader->particles.count && code == ROOST_OK; i++) {
        uint64_t keys_before = self.track_keys_left;
        roost_particle_emitter *emitter = (roost_particle_emitter *)&self.emitters->shown.particles[i];
        if (rst_read_particle_emitter(&self, i, emitter))
            rst_measure_particle_emitter(&self, i, emitter);
        uint32_t segment_count = self.emitters->tables[i].segment_count =
            rst_merge_curves(emitter, NULL, NULL);
        code = rst_spend(reader, 500 + 100 * segment_count + 5 * (keys_before - self.track_keys_left));
    }
    for (uint32_t i = 0; i < reader->ribbons.count && code == ROOST_OK; i++) {
        uint64_t keys_before = self.track_keys_left;
        rst_read_ribbon_emitter(reader, i, passes + (size_t)i * ROOST_MAX_RIBBON_PASSES,
                                (roost_ribbon_emitter *)&self.emitters->shown.ribbons[i]);
        rst_measure_ribbon_emitter(&self, i);
        code = rst_spend(reader, 200 + 5 * (keys_before - self.track_keys_left));
    }
    if (code != ROOST_OK)
        return code;
    self.emitters->has_moving_bones = has_moving_bones(reader->model, &self.emitters->shown);
    return reader->particles.count ? merge_curves(reader, self.emitters) : ROOST_OK;
}

void rst_free_emitters(const rst_context *context, const rst_model *model)
{
    if (!model || !model->emitters)
        return;
    context->free(context->user, model->emitters->segment_block);
    context->free(context->user, model->emitters);
}

void rst_release_emitters(const rst_model *model)
{
    model->release(model->emitters->segment_block);
    model->release(model->emitters);
}
