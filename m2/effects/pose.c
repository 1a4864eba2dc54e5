/* Where emitters are, and what their tracks say, at one moment. */
#include "emitters.h"

#define UNSET_Z_SOURCE 255.0F /* what late files, and those converted from them, keep in an unused track */

const roost_emitters *roost_model_emitters(const roost_model *model)
{
    const rst_emitters *emitters = model ? rst_model_of(model)->emitters : NULL;
    return emitters ? &emitters->shown : NULL;
}

static float sample_number(const rst_blend *blend, const rst_track *track, float fallback)
{
    float lanes[4];
    rst_store4(lanes, rst_sample(blend, track, rst_splat4(fallback)));
    return rst_bounded(lanes[0]);
}

void rst_sample_particle_tracks(const rst_blend *blend, uint32_t emitter, uint32_t tracks,
                                roost_particle_pose *pose)
{
    const rst_model *model = blend->model;
    const rst_track *own = rst_particle_tracks(model, emitter);
    float *const numbers[RST_Z_SOURCE] = {
        [RST_SPEED] = &pose->speed,
        [RST_SPEED_VARIATION] = &pose->speed_variation,
        [RST_VERTICAL_RANGE] = &pose->vertical_range,
        [RST_HORIZONTAL_RANGE] = &pose->horizontal_range,
        [RST_LIFESPAN] = &pose->lifespan,
        [RST_RATE] = &pose->rate,
        [RST_AREA_A] = &pose->area[0],
        [RST_AREA_B] = &pose->area[1],
    };
    for (uint32_t i = 0; i < RST_Z_SOURCE; i++)
        if (tracks >> i & 1 && numbers[i])
            *numbers[i] = sample_number(blend, &own[i], 0);
    if (tracks >> RST_Z_SOURCE & 1) {
        float z_source = sample_number(blend, &own[RST_Z_SOURCE], model->emitters->tables[emitter].z_source);
        pose->z_source = z_source == UNSET_Z_SOURCE ? 0 : z_source;
    }
    if (tracks >> RST_ENABLED & 1)
        pose->is_enabled = sample_number(blend, &own[RST_ENABLED], 1) >= 0.5F;
    if (tracks >> RST_GRAVITY & 1) {
        rst_store3(pose->gravity, rst_sample(blend, &own[RST_GRAVITY], rst_splat4(0)));
        if (model->is_y_up && !(model->emitters->shown.particles[emitter].flags & ROOST_PARTICLES_LOCAL))
            rst_turn_y_up(pose->gravity);
    }
}

void rst_sample_ribbon_tracks(const rst_blend *blend, uint32_t emitter, uint32_t tracks,
                              roost_ribbon_pose *pose)
{
    const rst_track *own = rst_ribbon_tracks(blend->model, emitter);
    const rst_f4 white = rst_splat4(1);
    if (tracks >> RST_RIBBON_COLOR & 1)
        rst_store3(
            pose->color,
            rst_min4(rst_max4(rst_sample(blend, &own[RST_RIBBON_COLOR], white), rst_splat4(0)), white));
    if (tracks >> RST_RIBBON_ALPHA & 1)
        pose->color[3] = rst_clamp(sample_number(blend, &own[RST_RIBBON_ALPHA], 1), 0, 1);
    if (tracks >> RST_RIBBON_ABOVE & 1)
        pose->above = sample_number(blend, &own[RST_RIBBON_ABOVE], 0);
    if (tracks >> RST_RIBBON_BELOW & 1)
        pose->below = sample_number(blend, &own[RST_RIBBON_BELOW], 0);
    if (tracks >> RST_RIBBON_CELL & 1)
        pose->cell = (uint32_t)rst_clamp(sample_number(blend, &own[RST_RIBBON_CELL], 0), 0, UINT16_MAX);
    if (tracks >> RST_RIBBON_VISIBLE & 1)
        pose->is_visible = sample_number(blend, &own[RST_RIBBON_VISIBLE], 1) >= 0.5F;
}

uint32_t rst_changing_tracks(const rst_blend *blend, const rst_track *tracks, uint32_t count)
{
    uint32_t changing = 0;
    for (uint32_t i = 0; i < count; i++)
        if (rst_find_span(blend->model, &tracks[i], blend->moments, rst_key_size(tracks[i].kind)).count > 1)
            changing |= 1U << i;
    return changing;
}

roost_transform rst_compose(const roost_transform *outer, const roost_transform *inner)
{
    roost_transform both;
    for (size_t row = 0; row < 12; row += 4) {
        const float *by = outer->m + row;
        rst_f4 sum = rst_mul_add4(rst_splat4(by[0]), rst_load4(inner->m), rst_set4(0, 0, 0, by[3]));
        sum = rst_mul_add4(rst_splat4(by[1]), rst_load4(inner->m + 4), sum);
        rst_store4(both.m + row, rst_mul_add4(rst_splat4(by[2]), rst_load4(inner->m + 8), sum));
    }
    return both;
}

static roost_transform place(roost_transform axes, uint32_t bone, const float position[3],
                             const roost_transform *bones)
{
    for (size_t axis = 0; axis < 3; axis++)
        axes.m[4 * axis + 3] = position[axis];
    return bones && bone != ROOST_NONE ? rst_compose(&bones[bone], &axes) : axes;
}

/* The game gives particle emitters a quarter turn about Z, and ribbons none. */
roost_transform rst_particle_transform(const rst_model *model, uint32_t emitter, const roost_transform *bones)
{
    static const roost_transform z_up = {{0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0}};
    static const roost_transform y_up = {{0, -1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 0}};
    const roost_particle_emitter *shown = &model->emitters->shown.particles[emitter];
    return place(model->is_y_up ? y_up : z_up, shown->bone, shown->position, bones);
}

roost_transform rst_ribbon_transform(const rst_model *model, uint32_t emitter, const roost_transform *bones)
{
    static const roost_transform z_up = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}};
    static const roost_transform y_up = {{1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0}};
    const roost_ribbon_emitter *shown = &model->emitters->shown.ribbons[emitter];
    return place(model->is_y_up ? y_up : z_up, shown->bone, shown->position, bones);
}

roost_code roost_model_pose_emitters(const roost_model *model, const roost_playback *playback,
                                     const roost_transform *bones, roost_particle_pose *particles,
                                     roost_ribbon_pose *ribbons)
{
    if (!model)
        return ROOST_INVALID;
    const roost_emitters *emitters = roost_model_emitters(model);
    rst_blend blend;
    roost_code code = rst_blend_playback(rst_model_of(model), playback, &blend);
    for (uint32_t i = 0; emitters && particles && i < emitters->particle_count; i++) {
        particles[i] = (roost_particle_pose){.transform = rst_particle_transform(blend.model, i, bones)};
        rst_sample_particle_tracks(&blend, i, RST_ALL_TRACKS, &particles[i]);
    }
    for (uint32_t i = 0; emitters && ribbons && i < emitters->ribbon_count; i++) {
        ribbons[i] = (roost_ribbon_pose){.transform = rst_ribbon_transform(blend.model, i, bones)};
        rst_sample_ribbon_tracks(&blend, i, RST_ALL_TRACKS, &ribbons[i]);
    }
    return code;
}
