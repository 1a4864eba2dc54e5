#include "models.h"

#include "draw/shader.h"

#include <stb_ds.h>
#include <stdlib.h>

#define HIDDEN_ALPHA 0.0001F

/* What a pass draws from. */
typedef struct pass {
    const model_painter *painter;
    const visible_set *set;
    const pose_set *poses;
    view *from;
    bool is_blended;
} pass;

/* One placement that has something to blend. */
typedef struct blended_placement {
    float distance;
    uint32_t run, instance;
} blended_placement;

bool models_init(model_painter *painter, const sampler_set *samplers)
{
    return material_init(&painter->material, samplers) && effects_init(&painter->effects, samplers);
}

static const roost_asset *asset_of(const pass *p, size_t run)
{
    return p->set->runs[run].node->asset;
}

static const roost_draw_pose *pose_of(const pass *p, size_t run, uint32_t draw)
{
    return &p->poses->draws[p->poses->runs[run].first_draw + draw];
}

/* The run's first draw from `draw` on that belongs to this pass, or ROOST_NONE. */
static uint32_t next_draw(const pass *p, size_t run, uint32_t draw)
{
    const roost_asset *asset = asset_of(p, run);
    for (; asset && asset->mesh && draw < asset->model->draw_count; draw++) {
        const roost_draw_pose *pose = pose_of(p, run, draw);
        if (pose->color[3] >= HIDDEN_ALPHA &&
            material_blends(&asset->model->draws[draw], pose) == p->is_blended)
            return draw;
    }
    return ROOST_NONE;
}

static const gpu_mesh *bind_run(const pass *p, size_t run, uint32_t first_instance)
{
    const run_pose *pose = &p->poses->runs[run];
    glUseProgram(p->painter->material.program);
    material_set_bones(&p->painter->material, pose->bone_count ? &p->poses->bones[pose->first_bone] : NULL,
                       pose->bone_count);
    const gpu_mesh *mesh = mesh_bind(asset_of(p, run)->mesh);
    visible_bind(p->set, first_instance);
    return mesh;
}

static void make_draw(const pass *p, size_t run, uint32_t index, const gpu_mesh *mesh,
                      uint32_t instance_count)
{
    const roost_asset *asset = asset_of(p, run);
    const roost_draw *draw = &asset->model->draws[index];
    material_apply(&p->painter->material, asset, draw, pose_of(p, run, index));
    glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)draw->index_count, mesh->index_type,
                            mesh_offset(mesh, draw->first_index), (GLsizei)instance_count);
}

void models_draw_solid(const model_painter *painter, const visible_set *set, const pose_set *poses,
                       view *from)
{
    const pass p = {painter, set, poses, from, false};
    shader_use(painter->material.program, from);
    for (size_t run = 0; run < arrlenu(set->runs); run++) {
        const gpu_mesh *mesh = NULL;
        for (uint32_t i = next_draw(&p, run, 0); i != ROOST_NONE; i = next_draw(&p, run, i + 1)) {
            mesh = mesh ? mesh : bind_run(&p, run, set->runs[run].first);
            make_draw(&p, run, i, mesh, set->runs[run].count);
        }
    }
    state_reset();
}

/* Within a model, priority decides, and then depth. */
static bool effect_comes_first(const pass *p, blended_placement placed, const roost_effect_draw *effect,
                               uint32_t index)
{
    const roost_model *model = asset_of(p, placed.run)->model;
    const roost_draw *draw = &model->draws[index];
    if (effect->material.priority != draw->priority)
        return effect->material.priority < draw->priority;
    mat4 to_view;
    vec3 center;
    placement_to_view(p->from, &p->set->instances[placed.instance].transform, to_view);
    glm_mat4_mulv3(to_view, (float *)model->submeshes[draw->submesh].center, 1, center);
    return effect->depth > -center[2];
}

/* Merges two lists that are each in order: the model's blended draws, and its effects. */
static void draw_placement(const pass *p, blended_placement placed)
{
    const run_pose *pose = &p->poses->runs[placed.run];
    const gpu_mesh *mesh = NULL; /* while it is bound */
    uint32_t draw = next_draw(p, placed.run, 0);
    for (uint32_t done = 0; draw != ROOST_NONE || done < pose->effect_count;) {
        const roost_effect_draw *effect =
            done < pose->effect_count ? &p->poses->effects[pose->first_effect + done] : NULL;
        if (effect && (draw == ROOST_NONE || effect_comes_first(p, placed, effect, draw))) {
            effects_draw(&p->painter->effects, asset_of(p, placed.run), &p->set->instances[placed.instance],
                         effect);
            mesh = NULL;
            done++;
        } else {
            mesh = mesh ? mesh : bind_run(p, placed.run, placed.instance);
            make_draw(p, placed.run, draw, mesh, 1);
            draw = next_draw(p, placed.run, draw + 1);
        }
    }
}

static int far_to_near(const void *left, const void *right)
{
    float a = ((const blended_placement *)left)->distance, b = ((const blended_placement *)right)->distance;
    return (a < b) - (a > b);
}

void models_draw_blended(const model_painter *painter, const visible_set *set, const pose_set *poses,
                         view *from)
{
    const pass p = {painter, set, poses, from, true};
    blended_placement *order = NULL;
    for (uint32_t run = 0; run < arrlenu(set->runs); run++) {
        const visible_run *seen = &set->runs[run];
        if (poses->runs[run].effect_count || next_draw(&p, run, 0) != ROOST_NONE)
            for (uint32_t i = seen->first; i < seen->first + seen->count; i++)
                arrput(order, ((blended_placement){set->distances[i], run, i}));
    }
    if (!order)
        return;
    qsort(order, arrlenu(order), sizeof *order, far_to_near);
    shader_use(painter->material.program, from);
    effects_begin(&painter->effects, poses, from);
    for (size_t i = 0; i < arrlenu(order); i++)
        draw_placement(&p, order[i]);
    arrfree(order);
    state_reset();
}
