/* Edits and reloads for scripts. */
#include "transform.h"
#include "world/node.h"

#include <godot/Array.h>
#include <godot/Dictionary.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* To a script, a placement is one number: its origin above its id. */
#define ID_BITS 56

static const char *const action_names[] = {[ROOST_EDIT_MOVE] = "move",
                                           [ROOST_EDIT_ADD] = "add",
                                           [ROOST_EDIT_REMOVE] = "remove",
                                           [ROOST_EDIT_DROP] = "revert"};

int64_t placement_id(const roost_identity *identity)
{
    uint64_t origin =
        identity->origin == ROOST_ORIGIN_BUILDING_DOODAD ? ROOST_ORIGIN_BUILDING : identity->origin;
    return (int64_t)(origin << ID_BITS | identity->id);
}

static roost_edit_desc edit_of(const world_node *world, roost_edit_action action, int64_t placement)
{
    roost_edit_desc edit = {.size = sizeof edit, .action = action, .map = world->map};
    edit.identity.id = (uint64_t)placement & ((UINT64_C(1) << ID_BITS) - 1);
    edit.identity.origin = (uint8_t)((uint64_t)placement >> ID_BITS);
    memset(edit.identity.color, UINT8_MAX, sizeof edit.identity.color);
    return edit;
}

/* A value of Godot's Error. Mistakes go to the log; that a tile is still being read is not one. */
static int64_t conclude(world_node *world, roost_code code, const roost_error *error)
{
    world_mark_stale(world, 0);
    if (code == ROOST_OK || code == ROOST_NOT_NOW)
        return code == ROOST_OK ? GD_OK : GD_ERR_BUSY;
    gd_error(error->message);
    if (code == ROOST_NO_MEMORY || code == ROOST_OVER_LIMIT)
        return GD_ERR_OUT_OF_MEMORY;
    return code == ROOST_NOT_FOUND ? GD_ERR_DOES_NOT_EXIST : GD_ERR_INVALID_PARAMETER;
}

static bool can_edit(world_node *world)
{
    if (world->is_editable && world->map[0] && world_streamer(world))
        return true;
    gd_error("Edits need a RoostWorld that is editable, and has data paths and a map.");
    return false;
}

static int64_t submit(world_node *world, const roost_edit_desc *edit, roost_identity *identity)
{
    roost_error error;
    return can_edit(world) ? conclude(world, roost_edit(world->streamer, edit, identity, &error), &error)
                           : GD_ERR_UNCONFIGURED;
}

static bool names_building(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && tolower((unsigned char)dot[1]) == 'w';
}

static gd_variant add_placement(void *self, const gd_variant *arguments)
{
    char *path = gd_to_text(&arguments[0]);
    roost_edit_desc edit = edit_of(self, ROOST_EDIT_ADD, 0);
    edit.path = path;
    edit.is_building = path && names_building(path);
    edit.transform = to_roost_transform(gd_to_transform3d(&arguments[1]));
    roost_identity identity = {0};
    bool is_added = submit(self, &edit, &identity) == GD_OK;
    free(path);
    return gd_from_int(is_added ? placement_id(&identity) : 0);
}

static gd_variant move_placement(void *self, const gd_variant *arguments)
{
    roost_edit_desc edit = edit_of(self, ROOST_EDIT_MOVE, gd_to_int(&arguments[0]));
    edit.transform = to_roost_transform(gd_to_transform3d(&arguments[1]));
    return gd_from_int(submit(self, &edit, NULL));
}

static gd_variant remove_placement(void *self, const gd_variant *arguments)
{
    roost_edit_desc edit = edit_of(self, ROOST_EDIT_REMOVE, gd_to_int(&arguments[0]));
    return gd_from_int(submit(self, &edit, NULL));
}

static gd_variant revert_placement(void *self, const gd_variant *arguments)
{
    roost_edit_desc edit = edit_of(self, ROOST_EDIT_DROP, gd_to_int(&arguments[0]));
    return gd_from_int(submit(self, &edit, NULL));
}

static gd_variant describe(const roost_edit_desc *edit)
{
    gd_dictionary entry = gd_dictionary_new();
    gd_put(&entry, "action", gd_from_text(action_names[edit->action]));
    gd_put(&entry, "map", gd_from_text(edit->map));
    gd_put(&entry, "placement", gd_from_int(placement_id(&edit->identity)));
    gd_put(&entry, "path", gd_from_text(edit->path));
    gd_put(&entry, "transform", gd_from_transform3d(to_godot_transform(&edit->transform)));
    gd_put(&entry, "flags", gd_from_int(edit->identity.flags));
    gd_put(&entry, "doodad_set", gd_from_int(edit->identity.doodad_set));
    return gd_move(GD_DICTIONARY, &entry);
}

static gd_variant find_placement(void *self, const gd_variant *arguments)
{
    world_node *world = self;
    roost_edit_desc edit = edit_of(world, ROOST_EDIT_MOVE, gd_to_int(&arguments[0]));
    if (can_edit(world) && roost_find_placement(world->streamer, &edit, NULL) == ROOST_OK)
        return describe(&edit);
    gd_dictionary none = gd_dictionary_new();
    return gd_move(GD_DICTIONARY, &none);
}

static bool collect(void *user, const roost_edit_desc *edit)
{
    gd_Array_append(user, describe(edit));
    return true;
}

gd_array world_list_edits(world_node *world, const char *map)
{
    gd_array edits = gd_array_new();
    roost_list_edits(world->streamer, map, collect, &edits, NULL);
    return edits;
}

static gd_variant get_edits(void *self, const gd_variant *arguments)
{
    world_node *world = self;
    gd_array edits = can_edit(world) ? world_list_edits(world, world->map) : gd_array_new();
    return gd_move(GD_ARRAY, &edits);
}

static int64_t apply_entry(world_node *world, const gd_dictionary *entry)
{
    enum {
        ACTION,
        MAP,
        PATH,
        PLACEMENT,
        TRANSFORM,
        FLAGS,
        DOODAD_SET,
        KEY_COUNT
    };
    static const char *const keys[] = {"action",    "map",   "path",      "placement",
                                       "transform", "flags", "doodad_set"};
    gd_variant values[KEY_COUNT];
    char *texts[PLACEMENT];
    for (int key = 0; key < KEY_COUNT; key++)
        values[key] = gd_Dictionary_get(entry, gd_from_text(keys[key]), GD_NOTHING);
    for (int key = 0; key < PLACEMENT; key++)
        texts[key] = gd_type_of(&values[key]) == GD_NIL ? NULL : gd_to_text(&values[key]);

    roost_error error = {ROOST_INVALID, "apply_edits: action: it is not add, move, remove or revert"};
    roost_code code = ROOST_INVALID;
    for (int action = 0; texts[ACTION] && action <= ROOST_EDIT_DROP; action++) {
        if (strcmp(texts[ACTION], action_names[action]) != 0)
            continue;
        roost_edit_desc edit = edit_of(world, (roost_edit_action)action, gd_to_int(&values[PLACEMENT]));
        edit.map = texts[MAP] ? texts[MAP] : world->map;
        edit.path = texts[PATH] && texts[PATH][0] ? texts[PATH] : NULL;
        edit.is_building = edit.path && names_building(edit.path);
        edit.transform = to_roost_transform(gd_to_transform3d(&values[TRANSFORM]));
        edit.identity.flags = (uint16_t)gd_to_int(&values[FLAGS]);
        edit.identity.doodad_set = (uint16_t)gd_to_int(&values[DOODAD_SET]);
        if (gd_type_of(&values[TRANSFORM]) == GD_TRANSFORM3D || gd_type_of(&values[TRANSFORM]) == GD_NIL)
            code = roost_edit(world->streamer, &edit, NULL, &error);
        else
            error = (roost_error){ROOST_INVALID, "apply_edits: transform: it is not a Transform3D"};
    }
    for (int key = 0; key < KEY_COUNT; key++)
        gd_free(&values[key]);
    for (int key = 0; key < PLACEMENT; key++)
        free(texts[key]);
    return conclude(world, code, &error);
}

int64_t world_apply_edits(world_node *world, const gd_array *edits)
{
    int64_t first_error = GD_OK;
    for (int64_t i = 0; i < gd_Array_size(edits); i++) {
        gd_variant element = gd_Array_get(edits, i);
        gd_dictionary entry = gd_to_dictionary(&element);
        int64_t error = apply_entry(world, &entry);
        first_error = first_error == GD_OK ? error : first_error;
        gd_free(&entry);
        gd_free(&element);
    }
    return first_error;
}

static gd_variant apply_edits(void *self, const gd_variant *arguments)
{
    gd_array edits = gd_to_array(&arguments[0]);
    int64_t error = can_edit(self) ? world_apply_edits(self, &edits) : GD_ERR_UNCONFIGURED;
    gd_free(&edits);
    return gd_from_int(error);
}

static gd_variant revert_edits(void *self, const gd_variant *arguments)
{
    world_node *world = self;
    roost_error error;
    if (can_edit(world))
        conclude(world, roost_drop_edits(world->streamer, world->map, &error), &error);
    return GD_NOTHING;
}

static gd_variant reload(void *self, const gd_variant *arguments)
{
    world_node *world = self;
    if (!world_streamer(world))
        return gd_from_int(GD_ERR_UNCONFIGURED);
    char *path = gd_to_text(&arguments[0]);
    bool is_all = !path || !path[0];
    roost_error error;
    roost_code code = roost_reload(world->streamer, is_all ? NULL : path, &error);
    free(path);
    if (is_all && world->problems[PROBLEM_DATA].message[0])
        world_mark_stale(world, STALE_STREAMER); /* the folder may be there by now */
    else if (is_all)
        world_mark_stale(world, STALE_MAP_LIST | (world->map_info ? 0U : STALE_MAP));
    return gd_from_int(conclude(world, code, &error));
}

void world_add_edit_methods(void)
{
    static const gd_method methods[] = {
        {"add_placement",
         add_placement,
         GD_INT,
         {{.name = "path", .type = GD_STRING}, {.name = "transform", .type = GD_TRANSFORM3D}},
         "Places an M2 or a WMO, in this node's space, and returns its number, or 0 if it was refused. It "
         "needs [member editable]."},
        {"move_placement",
         move_placement,
         GD_INT,
         {{.name = "placement", .type = GD_INT}, {.name = "transform", .type = GD_TRANSFORM3D}},
         "Moves a model or a building, in this node's space. Returns an [enum Error]: [constant ERR_BUSY] "
         "while its tile is being read."},
        {"remove_placement",
         remove_placement,
         GD_INT,
         {{.name = "placement", .type = GD_INT}},
         "Takes a model or a building away. Returns an [enum Error]."},
        {"revert_placement",
         revert_placement,
         GD_INT,
         {{.name = "placement", .type = GD_INT}},
         "Forgets the edits of one placement. Returns an [enum Error]."},
        {"find_placement",
         find_placement,
         GD_DICTIONARY,
         {{.name = "placement", .type = GD_INT}},
         "The edit that would put a placement where it is now, with its [code]path[/code] and "
         "[code]transform[/code]; empty if there is no such placement."},
        {.name = "get_edits",
         .call = get_edits,
         .result = GD_ARRAY,
         .help = "A dictionary for each edited placement of the map, to save."},
        {"apply_edits",
         apply_edits,
         GD_INT,
         {{.name = "edits", .type = GD_ARRAY}},
         "Makes the edits that [method get_edits] or [method find_placement] gave. Returns the first [enum "
         "Error]."},
        {.name = "revert_edits", .call = revert_edits, .help = "Forgets all edits of the map."},
        {"reload",
         reload,
         GD_INT,
         {{"path", GD_STRING, NULL, "\"\""}},
         "Reads a game file again, or with no path every file that has changed, and replaces what was made "
         "from it. Returns an [enum Error]."},
    };
    GD_ADD_ALL(gd_add_method, &world_class, methods);
}
