/* Chooses which of a model's submeshes show. */
#include <roost/character.h>

#include <string.h>

#define VARIANTS 100U
#define LAST_BARE_GROUP 18U   /* up to here, variant 1 is the look without equipment */
#define LAST_HIDDEN_GROUP 19U /* the game shows all that comes after */
#define WHOLE_EARS 2U
#define FEWEST_TRIANGLES 12U /* a variant with fewer is a stub, which says that the part is absent */

static bool is_player(const roost_model *model)
{
    for (uint32_t i = 0; model && i < model->texture_count; i++)
        if (model->textures[i].type == ROOST_TEXTURE_BODY)
            return true;
    return false;
}

/* By variant. The body is not one of the hair's. */
static void count_triangles(const roost_model *model, uint32_t group, uint64_t triangles[VARIANTS])
{
    memset(triangles, 0, VARIANTS * sizeof *triangles);
    for (uint32_t i = 0; model && i < model->submesh_count; i++) {
        const roost_submesh *submesh = &model->submeshes[i];
        if (submesh->geoset != 0 && submesh->geoset / VARIANTS == group)
            triangles[submesh->geoset % VARIANTS] += submesh->index_count / 3;
    }
}

/* The game takes these from its databases. Some races keep their nose or ears here, so "none" will not do. */
static uint8_t choose_feature(const roost_model *model, uint32_t group)
{
    uint64_t triangles[VARIANTS];
    count_triangles(model, group, triangles);
    for (uint8_t variant = 1; variant < VARIANTS; variant++)
        if (triangles[variant] >= FEWEST_TRIANGLES)
            return variant;
    return 1;
}

void roost_model_default_geosets(const roost_model *model, roost_geosets *geosets)
{
    if (!geosets)
        return;
    memset(geosets->variants, ROOST_ALL_VARIANTS, sizeof geosets->variants);
    if (!is_player(model))
        return;
    for (uint32_t group = 0; group <= LAST_BARE_GROUP; group++)
        geosets->variants[group] = group <= ROOST_GEOSET_FACE_3 ? choose_feature(model, group) : 1;
    geosets->variants[ROOST_GEOSET_EARS] = WHOLE_EARS;
    geosets->variants[LAST_HIDDEN_GROUP] = ROOST_NO_VARIANT;
}

bool roost_geosets_show(const roost_geosets *geosets, uint32_t geoset)
{
    if (!geosets || geoset == 0 || geoset / VARIANTS >= ROOST_GEOSET_GROUPS)
        return true;
    uint8_t variant = geosets->variants[geoset / VARIANTS];
    return variant == ROOST_ALL_VARIANTS || variant == geoset % VARIANTS;
}

uint32_t roost_model_geoset_variants(const roost_model *model, uint32_t group, uint8_t *variants,
                                     uint32_t capacity)
{
    uint64_t triangles[VARIANTS];
    count_triangles(model, group, triangles);
    uint32_t count = 0;
    for (uint8_t variant = 0; variants && variant < VARIANTS && count < capacity; variant++)
        if (triangles[variant])
            variants[count++] = variant;
    return count;
}
