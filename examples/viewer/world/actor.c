#include "actor.h"

#include <cglm/cglm.h>

#define VARIANTS_IN_A_GROUP 100U

static bool start_playback(scene_node *node, const options *wishes)
{
    const roost_model *model = node->asset->model;
    uint32_t sequence = wishes->sequence;
    if (sequence == ROOST_NONE)
        sequence = roost_model_default_sequence(model);
    else if (sequence >= model->sequence_count)
        return complain(false, "--sequence: %s has only %u, counted from 0", node->path,
                        model->sequence_count);
    /* With nothing playing before it, there is no cross-fade. */
    bool is_by_id = wishes->animation != ROOST_NONE;
    roost_playback_start(&node->playback, model, is_by_id ? ROOST_NONE : sequence, 0, 0);
    if (is_by_id)
        roost_playback_play(&node->playback, model, wishes->animation);
    return true;
}

bool actor_start(scene_node *node, const options *wishes)
{
    const roost_model *model = node->asset->model;
    character *actor = node->actor;
    roost_model_default_geosets(model, &actor->geosets);
    for (size_t i = 0; i < wishes->geoset_count; i++) {
        uint32_t geoset = (uint32_t)wishes->geosets[i];
        actor->geosets.variants[geoset / VARIANTS_IN_A_GROUP] = (uint8_t)(geoset % VARIANTS_IN_A_GROUP);
    }
    roost_model_look(model, glm_rad((float)wishes->look[0]), glm_rad((float)wishes->look[1]), actor->look);
    roost_animation_layer_init(&actor->upper_body, ROOST_KEY_BONE_SPINE, 0);
    if (wishes->upper_body != ROOST_NONE &&
        roost_animation_layer_play(&actor->upper_body, model, wishes->upper_body, true) == ROOST_NONE)
        return complain(false, "--upper-body: %s has no spine, or nothing like animation %u", node->path,
                        wishes->upper_body);
    return start_playback(node, wishes);
}

void actor_step(scene_node *node, bool forwards)
{
    uint32_t count = node ? node->asset->model->sequence_count : 0;
    if (count)
        roost_playback_switch(&node->playback, node->asset->model,
                              (node->playback.sequence + (forwards ? 1 : count - 1)) % count);
}

void actor_attack(scene_node *node)
{
    if (node)
        roost_animation_layer_play(&node->actor->upper_body, node->asset->model,
                                   ROOST_ANIMATION_ATTACK_UNARMED, false);
}

void actor_change_hair(scene_node *node)
{
    uint8_t styles[VARIANTS_IN_A_GROUP];
    uint32_t count =
        node ? roost_model_geoset_variants(node->asset->model, ROOST_GEOSET_HAIR, styles, sizeof styles) : 0;
    if (!count)
        return;
    uint8_t *worn = &node->actor->geosets.variants[ROOST_GEOSET_HAIR];
    uint32_t next = 0;
    while (next < count && styles[next] <= *worn)
        next++;
    *worn = styles[next % count];
}
