/* Roost's table of settings, as properties. */
#include "world/node.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_SETTINGS 96

void world_default_settings(roost_settings *settings)
{
    roost_settings_init(settings, sizeof *settings);
    render_fix_settings(settings);
    settings->texture_streaming = true;
    settings->split_batches = true;
    settings->visibility_scale = 100;
}

static roost_code change(world_node *world, const char *name, const char *text, roost_error *error)
{
    roost_settings changed = world->settings;
    roost_code code = roost_settings_set(&changed, name, text, error);
    const roost_setting_info *info;
    for (size_t i = 0; code == ROOST_OK && (info = roost_setting_at(i)); i++) {
        char before[512], after[512];
        roost_settings_get(&world->settings, info->name, before, sizeof before, NULL);
        roost_settings_get(&changed, info->name, after, sizeof after, NULL);
        if (strcmp(before, after) == 0)
            continue;
        if (render_fixes_setting(info->name)) {
            snprintf(error->message, sizeof error->message, "%s: Godot needs it to be %s", info->name,
                     before);
            return ROOST_INVALID;
        }
        world->settings = changed;
        world_mark_stale(world, info->is_fixed ? STALE_STREAMER : STALE_SETTINGS);
        break;
    }
    return code;
}

static gd_variant set_from_text(void *self, const gd_variant *arguments)
{
    char *name = gd_to_text(&arguments[0]), *text = gd_to_text(&arguments[1]);
    roost_error error = {0};
    change(self, name, text, &error);
    free(name);
    free(text);
    return gd_from_text(error.message);
}

static void set_setting(void *self, const gd_variant *value, const gd_property *property)
{
    const roost_setting_info *info = roost_setting_at(property->tag);
    gd_variant typed = property->type == GD_INT ? gd_from_int(gd_to_int(value)) : gd_copy(value);
    char *given = gd_to_text(&typed);
    const char *text = given;
    if (info->type == ROOST_SETTING_SWITCH)
        text = info->words[gd_to_bool(value)];
    else if (info->no_number && gd_to_float(value) < 0)
        text = info->no_number;
    roost_error error;
    if (change(self, info->name, text, &error) != ROOST_OK)
        gd_error(error.message);
    free(given);
    gd_free(&typed);
}

static gd_variant get_setting(void *self, const gd_property *property)
{
    const roost_setting_info *info = roost_setting_at(property->tag);
    char text[512] = "";
    roost_settings_get(&((world_node *)self)->settings, info->name, text, sizeof text, NULL);
    if (info->type == ROOST_SETTING_SWITCH)
        return gd_from_bool(strcmp(text, info->words[true]) == 0);
    if (info->type != ROOST_SETTING_NUMBER)
        return gd_from_text(text);
    gd_variant number =
        info->no_number && strcmp(text, info->no_number) == 0 ? gd_from_int(-1) : gd_parse(text);
    return info->is_whole ? gd_from_int(gd_to_int(&number)) : gd_from_float(gd_to_float(&number));
}

static void describe_values(const roost_setting_info *info, gd_property *property, char *hint, size_t size)
{
    if (info->type == ROOST_SETTING_SWITCH) {
        property->type = GD_BOOL;
    } else if (info->type == ROOST_SETTING_NUMBER) {
        property->type = info->is_whole ? GD_INT : GD_FLOAT;
        property->hint = GD_PROPERTY_HINT_RANGE;
        snprintf(hint, size, "%.10g,%.10g,%s", info->no_number ? -1 : info->least, info->most,
                 info->is_whole ? "1" : "0.01");
    } else if (info->type == ROOST_SETTING_CHOICE) {
        property->hint = GD_PROPERTY_HINT_ENUM;
        for (const char *const *word = info->words; *word; word++)
            snprintf(hint + strlen(hint), size - strlen(hint), "%s%s", hint[0] ? "," : "", *word);
    }
}

void world_add_settings(void)
{
    static struct {
        char hint[100], help[300];
    } texts[MAX_SETTINGS];
    memset(texts, 0, sizeof texts);
    gd_add_method(&world_class,
                  &(gd_method){"set_setting",
                               set_from_text,
                               GD_STRING,
                               {{.name = "name", .type = GD_STRING}, {.name = "value", .type = GD_STRING}},
                               "Sets a setting from text, as a flag or a settings file has it. Returns what "
                               "is wrong, or nothing."});
    gd_add_group(&world_class, "Settings");
    const roost_setting_info *info;
    for (size_t i = 0; i < MAX_SETTINGS && (info = roost_setting_at(i)); i++) {
        if (render_fixes_setting(info->name))
            continue;
        snprintf(texts[i].help, sizeof texts[i].help, "%s. Range: %s%s.%s", info->help, info->range,
                 info->no_number ? ", which is -1" : "",
                 info->is_fixed ? " A change loads the world again." : "");
        gd_property property = {.name = info->name,
                                .type = GD_STRING,
                                .set = set_setting,
                                .get = get_setting,
                                .help = texts[i].help,
                                .hint_text = texts[i].hint,
                                .tag = i};
        describe_values(info, &property, texts[i].hint, sizeof texts[i].hint);
        gd_add_property(&world_class, &property);
    }
}
