#include "showcase.h"

#include "draw/visible.h"

#include <stb_ds.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FRAMING_STEPS 20
#define FRAMING_STEP_MS 100.0F
#define FAINT_ALPHA 32 /* out of 255 */

static const roost_transform at_origin = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}};

roost_code showcase_request(showcase *show, roost_streamer *streamer, const char *path, roost_error *error)
{
    if (show->wishes->is_building)
        return roost_request_building(
            streamer, &(roost_building_desc){.size = sizeof(roost_building_desc), .path = path}, NULL, error);
    roost_model_desc model = {.size = sizeof model, .path = path, .all_sequences = true};
    return roost_request_model(streamer, &model, NULL, error);
}

static void frame_box(showcase *show, vec3 box[2])
{
    glm_aabb_center(box, show->center);
    world_to_game(show->wishes->shared.settings.up_axis, show->center, show->center);
    show->size = fmaxf(glm_aabb_radius(box), 0.01F);
}

static void enclose(vec3 box[2], const float position[3])
{
    vec3 point = {position[0], position[1], position[2]};
    glm_vec3_minv(box[0], point, box[0]);
    glm_vec3_maxv(box[1], point, box[1]);
}

/* Runs them for a while, since the emitters' own bounds are a generous estimate. */
static void enclose_effects(vec3 box[2], const roost_model *model)
{
    roost_effects_desc desc = {.size = sizeof desc, .starts_warm = true};
    size_t size = roost_effects_size(model, &desc);
    if (!size)
        return;
    void *memory = or_exit(malloc(size));
    roost_effects *effects = roost_effects_start(memory, size, model, &desc);
    const roost_effects_status *status = roost_effects_get_status(effects);
    roost_effects_output output = {.size = sizeof output, .world_to_view = &at_origin};
    for (int i = 0; i < FRAMING_STEPS; i++) {
        roost_effects_advance(effects, &(roost_effects_step){.size = sizeof(roost_effects_step),
                                                             .elapsed_ms = FRAMING_STEP_MS});
        output.vertex_capacity = status->vertex_count;
        output.draw_capacity = status->draw_count;
        arrsetcap(output.vertices, output.vertex_capacity);
        arrsetcap(output.draws, output.draw_capacity);
        output.vertex_count = output.draw_count = 0;
        roost_effects_write(effects, &output);
        for (uint32_t j = 0; j < output.vertex_count; j++)
            if (output.vertices[j].color[3] >= FAINT_ALPHA)
                enclose(box, output.vertices[j].position);
    }
    arrfree(output.vertices);
    arrfree(output.draws);
    free(memory);
}

/* Frames the mesh at rest: a model's own bounds leave room for its widest animation. */
static void measure(showcase *show, const roost_model *model)
{
    vec3 box[2];
    glm_aabb_invalidate(box);
    for (uint32_t i = 0; model->mesh && i < model->mesh->index_count; i++)
        enclose(box, model->mesh->vertices[model->mesh->indices[i]].position);
    enclose_effects(box, model);
    if (!glm_aabb_isvalid(box))
        memcpy(box, &placeholder_box, sizeof box);
    frame_box(show, box);
}

static void replace_request(roost_streamer *streamer, roost_request *held, roost_request next)
{
    if (held->id)
        roost_release(streamer, *held);
    *held = next;
}

static void request_texture(roost_streamer *streamer, const char *path, roost_object *slot)
{
    roost_texture_desc texture = {.size = sizeof texture, .path = path, .user = slot};
    roost_error error;
    if (roost_request_texture(streamer, &texture, NULL, &error) != ROOST_OK)
        complain(0, "%s", error.message);
}

/* A lone model often has its textures beside it, and a creature leaves its skin to the host. `older` is the
 * model that this one replaces, or NULL. */
static void fill_slot(showcase *show, roost_streamer *streamer, const roost_asset *asset, uint32_t index,
                      const roost_model *older)
{
    const roost_texture_slot *slot = &asset->model->textures[index];
    bool is_as_before = older && index < older->texture_count && older->textures[index].type == slot->type &&
                        strcmp(older->textures[index].path, slot->path) == 0;
    if (is_as_before && !asset->textures[index] && show->texture_requests[index].id)
        return;
    show->textures[index] = asset->textures[index];
    replace_request(streamer, &show->texture_requests[index], (roost_request){0});
    const char *name = strrchr(slot->path, '/');
    const char *skin = slot->type != ROOST_TEXTURE_FILE ? show->wishes->skin : NULL;
    if (!show->textures[index] && (name || skin))
        request_texture(streamer, name ? name + 1 : skin, &show->textures[index]);
    else if (slot->file_id && !*slot->path)
        complain(0, "texture %u: --listfile would give its name; drawn white", slot->file_id);
}

/* The first model, or a newer one in its place. */
static bool adopt(showcase *show, roost_streamer *streamer, const roost_event *event)
{
    const roost_asset *asset = event->asset;
    const roost_model *model = asset->model, *older = show->node ? show->asset.model : NULL;
    if (!model->mesh && !roost_model_emitters(model))
        return complain(older != NULL, "%s: it has neither triangles nor emitters to show", asset->path);
    for (uint32_t i = 0; i < model->texture_count; i++)
        fill_slot(show, streamer, asset, i, older);
    if (older)
        scene_remove(show->node);
    else
        measure(show, model);
    replace_request(streamer, &show->model_request, event->request);
    show->asset = (roost_asset){asset->path, model, asset->mesh, show->textures};
    roost_batch_info alone = {.path = asset->path,
                              .asset = &show->asset,
                              .transforms = &at_origin,
                              .identities = &(roost_identity){0},
                              .count = 1};
    show->node = or_exit(scene_add(&show->nodes->models, &alone));
    show->node->is_animated = true;
    show->node->playback_clock_ms = show->nodes->clock_ms;
    show->node->actor = &show->actor;
    return actor_start(show->node, show->wishes);
}

/* What is on show stays held until the newer one is complete. */
static void ask_again(showcase *show, roost_streamer *streamer, const roost_event *event)
{
    roost_object *texture = event->user;
    const roost_request *shown =
        texture ? &show->texture_requests[texture - show->textures] : &show->model_request;
    roost_error error;
    if (texture)
        request_texture(streamer, event->path, texture);
    else if (showcase_request(show, streamer, event->path, &error) != ROOST_OK)
        complain(0, "%s", error.message);
    if (shown->id != event->request.id)
        roost_release(streamer, event->request);
}

/* Placed like any other, a building brings its doodads, and reaches the scene through the renderer. */
static bool place_building(showcase *show, roost_streamer *streamer, const roost_building_asset *asset)
{
    vec3 box[2];
    memcpy(box, &asset->building->bounds, sizeof box);
    frame_box(show, box);
    show->building = asset;
    roost_placements_desc alone = {.size = sizeof alone,
                                   .building_paths = &asset->path,
                                   .building_path_count = 1,
                                   .buildings = &(roost_placement){.transform = at_origin},
                                   .building_count = 1};
    roost_error error;
    return roost_request_placements(streamer, &alone, NULL, &error) == ROOST_OK ||
           complain(false, "%s", error.message);
}

bool showcase_on_event(showcase *show, roost_streamer *streamer, const roost_event *event)
{
    if (show->wishes->is_building) {
        if (event->type == ROOST_EVENT_COMPLETE && event->building)
            return place_building(show, streamer, event->building);
        return event->type != ROOST_EVENT_FAILED; /* the log has the cause */
    }
    roost_object *texture = event->user;
    if (event->type == ROOST_EVENT_OUTDATED)
        ask_again(show, streamer, event);
    if (event->type == ROOST_EVENT_FAILED)
        return complain(texture || show->node, "%s%s", event->message, texture ? "; drawn white" : "");
    if (event->type != ROOST_EVENT_COMPLETE)
        return true;
    if (!texture)
        return adopt(show, streamer, event);
    *texture = event->texture;
    replace_request(streamer, &show->texture_requests[texture - show->textures], event->request);
    return true;
}

void showcase_clear(showcase *show)
{
    if (show->node)
        scene_remove(show->node);
    *show = (showcase){.wishes = show->wishes, .nodes = show->nodes, .zoom = show->zoom};
}

void showcase_aim(const showcase *show, camera *eye)
{
    vec3 forward;
    camera_forward(eye, forward);
    for (size_t i = 0; i < 3; i++)
        eye->position[i] = show->center[i] - forward[i] * show->size * show->zoom;
    eye->range = eye->horizon = 40 * fmaxf(show->size, 0.01F) * show->zoom;
}

void showcase_describe(const showcase *show, char *text, size_t capacity)
{
    char path[ROOST_MAX_PATH], playing[128] = "no sequences";
    text[0] = '\0';
    if (show->building) {
        const roost_building *building = show->building->building;
        snprintf(text, capacity, "%s: %u groups, %u portals, %u triangles",
                 roost_printable(path, sizeof path, building->path), building->group_count,
                 building->portal_count, building->triangle_count);
    }
    if (!show->node)
        return;
    const roost_model *model = show->asset.model;
    uint32_t index = show->node->playback.sequence;
    if (index < model->sequence_count)
        snprintf(playing, sizeof playing, "sequence %u of 0-%u: animation %u, variation %u, %u ms%s", index,
                 model->sequence_count - 1, model->sequences[index].animation_id,
                 model->sequences[index].variation, model->sequences[index].length_ms,
                 roost_model_sequence_state(model, index) == ROOST_OK ? "" : ", keys not found");
    snprintf(text, capacity, "%s: version %u, %u triangles, %u bones\n%s",
             roost_printable(path, sizeof path, show->asset.path), model->version, model->triangle_count,
             model->bone_count, playing);
}
