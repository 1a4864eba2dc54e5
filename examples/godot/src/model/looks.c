/* A RoostModel's replaceable textures and geosets. */
#include "model/node.h"

#include <godot/Dictionary.h>
#include <godot/Object.h>
#include <godot/PackedInt32Array.h>
#include <godot/Resource.h>

#include <stddef.h>
#include <stdlib.h>

#define VARIANTS 100

bool dictionary_has_changed(watched_dictionary *dictionary)
{
    if (gd_Dictionary_recursive_equal(&dictionary->now, dictionary->read, 0))
        return false;
    gd_free(&dictionary->read);
    dictionary->read = gd_Dictionary_duplicate(&dictionary->now, false);
    return true;
}

static bool is_text(const gd_variant *value)
{
    return gd_type_of(value) == GD_STRING || gd_type_of(value) == GD_STRING_NAME;
}

static gd_object *as_texture(const gd_variant *value)
{
    gd_object *object = gd_to_object(value);
    return object && gd_Object_is_class(object, "Texture2D") ? object : NULL;
}

/* Nil where there is none. */
static gd_variant entry(const watched_dictionary *dictionary, uint32_t key)
{
    return gd_Dictionary_get(&dictionary->read, gd_from_int(key), GD_NOTHING);
}

static void complain_of_strays(const watched_dictionary *dictionary, int64_t usable, const char *message)
{
    if (usable < gd_Dictionary_size(&dictionary->read))
        gd_error(message);
}

void model_want_textures(model_node *node, roost_streamer *streamer)
{
    int64_t usable = 0;
    for (uint32_t type = 1; type < TEXTURE_TYPES; type++) {
        gd_variant value = entry(&node->textures, type);
        char *path = is_text(&value) ? gd_to_text(&value) : NULL;
        slot_want(&node->texture_files[type], streamer, SLOT_TEXTURE, path ? path : "");
        usable +=
            path || as_texture(&value) ||
            (gd_type_of(&value) == GD_NIL && gd_Dictionary_has(&node->textures.read, gd_from_int(type)));
        free(path);
        gd_free(&value);
    }
    complain_of_strays(&node->textures, usable,
                       "textures: a key is a type from 1 to 31, and a value a game path or a Texture2D");
}

static gd_rid adopt_texture(model_node *node, roost_streamer *streamer, uint32_t type)
{
    gd_variant *value = &node->bound_textures[type];
    gd_free(value);
    *value = entry(&node->textures, type);
    asset_slot *file = &node->texture_files[type];
    char *path = is_text(value) ? gd_to_text(value) : NULL;
    if (file->next || !path || !*path)
        slot_adopt(file, streamer);
    free(path);
    if (file->current)
        return texture_rid(file->current->texture);
    return as_texture(value) ? gd_Resource_get_rid(as_texture(value)) : (gd_rid){0};
}

void model_bind_textures(model_node *node, roost_streamer *streamer)
{
    gd_rid textures[TEXTURE_TYPES] = {0};
    for (uint32_t type = 1; type < TEXTURE_TYPES; type++)
        textures[type] = adopt_texture(node, streamer, type);
    for (uint32_t slot = 0; node->shown && slot < node->model->texture_count; slot++)
        if (node->model->textures[slot].type < TEXTURE_TYPES)
            render_model_set_texture(node->shown, slot, textures[node->model->textures[slot].type]);
}

void model_choose_geosets(model_node *node)
{
    roost_model_default_geosets(node->model, &node->variants);
    int64_t usable = 0;
    for (uint32_t group = 0; group < ROOST_GEOSET_GROUPS; group++) {
        gd_variant value = entry(&node->geosets, group);
        int64_t variant = gd_type_of(&value) == GD_INT ? gd_to_int(&value) : -1;
        if ((variant >= 0 && variant < VARIANTS) || variant == ROOST_NO_VARIANT ||
            variant == ROOST_ALL_VARIANTS) {
            node->variants.variants[group] = (uint8_t)variant;
            usable++;
        }
        gd_free(&value);
    }
    complain_of_strays(&node->geosets, usable,
                       "geosets: a key is a group from 0 to 63, and a value a variant from 0 to 99, "
                       "NO_VARIANT or ALL_VARIANTS");
    render_model_set_geosets(node->shown, &node->variants);
}

static watched_dictionary *dictionary_of(void *self, const gd_property *property)
{
    return (watched_dictionary *)(void *)((char *)self + property->tag);
}

/* A copy, or the instances of one scene would share it. */
static void set_dictionary(void *self, const gd_variant *value, const gd_property *property)
{
    gd_dictionary given = gd_to_dictionary(value), *kept = &dictionary_of(self, property)->now;
    gd_dictionary copy = gd_Dictionary_duplicate(&given, false);
    gd_free(&given);
    gd_free(kept);
    *kept = copy;
}

static gd_variant get_dictionary(void *self, const gd_property *property)
{
    return gd_from_dictionary(dictionary_of(self, property)->now);
}

static gd_variant get_texture_types(void *self, const gd_variant *arguments)
{
    const roost_model *model = ((model_node *)self)->model;
    gd_packed_int32_array types = {0};
    for (uint32_t i = 0; model && i < model->texture_count; i++)
        if (model->textures[i].type != ROOST_TEXTURE_FILE)
            gd_PackedInt32Array_append(&types, model->textures[i].type);
    return sorted_set(&types);
}

static gd_variant get_geoset_variants(void *self, const gd_variant *arguments)
{
    uint8_t variants[VARIANTS];
    uint32_t count =
        roost_model_geoset_variants(((model_node *)self)->model, to_id(&arguments[0]), variants, VARIANTS);
    gd_packed_int32_array list = {0};
    for (uint32_t i = 0; i < count; i++)
        gd_PackedInt32Array_append(&list, variants[i]);
    return gd_move(GD_PACKED_INT32_ARRAY, &list);
}

static gd_variant get_shown_geosets(void *self, const gd_variant *arguments)
{
    const model_node *node = self;
    gd_packed_int32_array ids = {0};
    for (uint32_t i = 0; node->model && i < node->model->submesh_count; i++)
        if (roost_geosets_show(&node->variants, node->model->submeshes[i].geoset))
            gd_PackedInt32Array_append(&ids, node->model->submeshes[i].geoset);
    return sorted_set(&ids);
}

static const gd_property properties[] = {
    {.name = "textures",
     .type = GD_DICTIONARY,
     .set = set_dictionary,
     .get = get_dictionary,
     .tag = offsetof(model_node, textures),
     .help = "Replaceable textures: from a type, such as [constant TEXTURE_BODY], to the game path of a BLP "
             "file or to a [Texture2D]. A type without one is white."},
    {.name = "geosets",
     .type = GD_DICTIONARY,
     .set = set_dictionary,
     .get = get_dictionary,
     .tag = offsetof(model_node, geosets),
     .help = "From a group, such as [constant GEOSET_HAIR], to the variant that shows. In the other groups a "
             "player model shows its look without equipment, and any other model everything."},
};

static const gd_method methods[] = {
    {.name = "get_texture_types",
     .call = get_texture_types,
     .result = GD_PACKED_INT32_ARRAY,
     .help = "The keys of [member textures] that the model uses."},
    {"get_geoset_variants",
     get_geoset_variants,
     GD_PACKED_INT32_ARRAY,
     {{.name = "group", .type = GD_INT}},
     "The variants that the model has in a group."},
    {.name = "get_shown_geosets",
     .call = get_shown_geosets,
     .result = GD_PACKED_INT32_ARRAY,
     .help = "The geosets that show, each as 100 times its group plus its variant."},
};

static const model_constant constants[] = {
    {"TEXTURE_BODY", ROOST_TEXTURE_BODY, "A character's skin and clothes."},
    {"TEXTURE_ITEM", ROOST_TEXTURE_ITEM, "An item, or a character's cape."},
    {"TEXTURE_HAIR", ROOST_TEXTURE_HAIR, "A character's hair."},
    {"TEXTURE_EXTRA_SKIN", ROOST_TEXTURE_EXTRA_SKIN, "Fur and the like."},
    {"TEXTURE_CREATURE_1", ROOST_TEXTURE_CREATURE_1, "A creature's first skin."},
    {"TEXTURE_CREATURE_2", ROOST_TEXTURE_CREATURE_2, "Its second."},
    {"TEXTURE_CREATURE_3", ROOST_TEXTURE_CREATURE_3, "Its third."},
    {"GEOSET_HAIR", ROOST_GEOSET_HAIR, "Hair styles."},
    {"GEOSET_FACE_1", ROOST_GEOSET_FACE_1, "Beards, tusks, noses and the like, by race."},
    {"GEOSET_FACE_2", ROOST_GEOSET_FACE_2, "More of those."},
    {"GEOSET_FACE_3", ROOST_GEOSET_FACE_3, "More of those."},
    {"GEOSET_GLOVES", ROOST_GEOSET_GLOVES, "Bare hands, and gloves."},
    {"GEOSET_BOOTS", ROOST_GEOSET_BOOTS, "Bare shins, and boots."},
    {"GEOSET_CAPE", ROOST_GEOSET_CAPE, "A bare back, and capes."},
    {"NO_VARIANT", ROOST_NO_VARIANT, "Hides a whole group."},
    {"ALL_VARIANTS", ROOST_ALL_VARIANTS, "Shows a whole group."},
};

void model_add_look_members(void)
{
    GD_ADD_ALL(gd_add_property, &model_class, properties);
    GD_ADD_ALL(gd_add_method, &model_class, methods);
    GD_ADD_ALL(model_add_constant, &model_class, constants);
}
