#include "help.h"

#include <stdio.h>
#include <string.h>

char *help_choices(char *out, size_t capacity, const flag_spec *spec)
{
    out[0] = '\0';
    for (size_t i = 0; spec->choices[i]; i++) {
        size_t used = strlen(out);
        snprintf(out + used, capacity - used, "%s%s", i ? ", " : "", spec->choices[i]);
    }
    return out;
}

char *help_flag_name(char *out, size_t capacity, const char *setting)
{
    snprintf(out, capacity, "%s", setting);
    for (char *at = strchr(out, '_'); at; at = strchr(at, '_'))
        *at = '-';
    return out;
}

static void print_flag(const char *name, const char *value_name, const char *help)
{
    char head[96];
    snprintf(head, sizeof head, "--%s %s", name, value_name ? value_name : "");
    printf("  %-28s %s\n", head, help);
}

static void print_settings(void)
{
    static const char *const value_names[] = {"N", "on|off", "WORD", "TEXT"};
    puts("\nSettings, which win over those of --settings:");
    const roost_setting_info *info = NULL;
    for (size_t i = 0; (info = roost_setting_at(i)); i++) {
        char name[64];
        print_flag(help_flag_name(name, sizeof name, info->name),
                   info->type <= ROOST_SETTING_TEXT ? value_names[info->type] : "VALUE", info->help);
        printf("%31s(%s; default: %s)\n", "", info->range,
               *info->default_value ? info->default_value : "none");
    }
}

void help_print(const flags_usage *usage, const flag_spec *specs, size_t count)
{
    printf("Usage: %s [FLAGS]%s%s\n\n%s\n\nFlags:\n", usage->program, usage->arguments ? " " : "",
           usage->arguments ? usage->arguments : "", usage->summary);
    for (size_t i = 0; i < count; i++) {
        char choices[256];
        print_flag(specs[i].name, specs[i].value_name, specs[i].help);
        if (specs[i].choices)
            printf("%31s(%s)\n", "", help_choices(choices, sizeof choices, &specs[i]));
    }
    if (usage->shared & FLAGS_SETTINGS)
        print_settings();
    if (usage->examples)
        printf("\nExamples:\n%s", usage->examples);
}
