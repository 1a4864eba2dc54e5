#include "runtime/host/host.h"

#include <math.h>

HOST_SUITE(settings);

static roost_error error;

static const char *text_of(const char *name)
{
    static char text[512];
    cr_assert_eq(roost_settings_get(&host.settings, name, text, sizeof text, &error), ROOST_OK);
    return text;
}

static void expect_refused(const char *name, const char *value)
{
    char before[512];
    (void)snprintf(before, sizeof before, "%s", text_of(name));
    cr_assert_eq(roost_settings_set(&host.settings, name, value, &error), ROOST_INVALID, "%s=%s", name,
                 value);
    cr_assert(strncmp(error.message, name, strlen(name)) == 0, "%s", error.message);
    cr_assert_str_eq(text_of(name), before);
}

Test(settings, the_defaults_are_the_documented_ones)
{
    roost_settings *s = &host.settings;
    roost_settings_init(s, sizeof *s);
    cr_assert(s->workers == ROOST_AUTO && s->worker_priority == ROOST_WORKERS_AUTO && s->budget_ms == 2);
    cr_assert(s->memory_mb == 512 && s->cache_mb == 128 && s->wmo_doodads && !s->debug);
    cr_assert(s->up_axis == ROOST_UP_Z && s->winding == ROOST_WINDING_CCW && !s->animate_deny[0]);
    cr_assert_str_eq(s->animate, "gryphonroost");
    cr_assert_eq(roost_settings_check(s, &error), ROOST_OK);
    for (size_t i = 0; roost_setting_at(i); i++)
        cr_assert_str_eq(text_of(roost_setting_at(i)->name), roost_setting_at(i)->default_value);
}

static void expect_number(const roost_setting_info *info, double number, bool is_allowed)
{
    char text[64];
    (void)snprintf(text, sizeof text, "%.15g", number);
    if (is_allowed) {
        set(info->name, text);
        cr_assert_str_eq(text_of(info->name), text);
    } else {
        expect_refused(info->name, text);
        cr_assert(strstr(error.message, info->range), "%s", error.message);
    }
}

/* The bounds come from the words that the user is shown, so those must be true. */
Test(settings, every_number_takes_its_stated_range_and_no_more)
{
    static const char *const junk[] = {"", "ten", "1x", "1,5", "nan", "inf", "1e999", NULL};
    unsigned numbers = 0;
    for (size_t i = 0; roost_setting_at(i); i++) {
        const roost_setting_info *info = roost_setting_at(i);
        if (info->type != ROOST_SETTING_NUMBER)
            continue;
        char *rest;
        double least = strtod(strpbrk(info->range, "0123456789"), &rest);
        double most = strtod(rest + strlen(" to "), &rest);
        bool is_whole = strstr(info->range, "whole") != NULL;
        cr_assert(info->least == least && info->most == most && info->is_whole == is_whole, "%s", info->name);
        cr_assert_str_eq(info->no_number ? info->no_number : "", *rest ? rest + strlen(", or ") : "");
        expect_number(info, least, true);
        expect_number(info, most, true);
        expect_number(info, least + 0.5, !is_whole);
        expect_number(info, least - (is_whole ? 1 : 0.001), false);
        expect_number(info, most + (is_whole ? 1 : 0.001), false);
        expect_number(info, 1e30, false);
        for (size_t j = 0; j < GEN_COUNT(junk); j++)
            expect_refused(info->name, junk[j]);
        if (*rest) {
            set(info->name, rest + strlen(", or "));
            cr_assert_str_eq(text_of(info->name), rest + strlen(", or "));
        }
        numbers++;
    }
    cr_assert_geq(numbers, 15);
}

Test(settings, names_and_words_take_any_case)
{
    set("Budget-MS", "OFF");
    set("UP_AXIS", "Y");
    set("winding", "Cw");
    cr_assert(host.settings.budget_ms == ROOST_OFF && host.settings.up_axis == ROOST_UP_Y &&
              host.settings.winding == ROOST_WINDING_CW);
    static const char *const switches[] = {"On", "off", "TRUE", "false", "yes", "No", "1", "0"};
    for (unsigned i = 0; i < GEN_COUNT(switches); i++) {
        set("debug", switches[i]);
        cr_assert_eq(host.settings.debug, i % 2 == 0);
    }
    expect_refused("debug", "maybe");
    expect_refused("up_axis", "1");
    expect_refused("memory_mb", "off");
    expect_failure(roost_settings_set(&host.settings, "budget", "1", &error), ROOST_INVALID, error, "budget");
    expect_failure(roost_settings_set(&host.settings, NULL, "1", &error), ROOST_INVALID, error, "no such");
}

Test(settings, each_worker_priority_has_its_word)
{
    static const char *const words[] = {"low", "normal", "auto"};
    for (unsigned i = 0; i < GEN_COUNT(words); i++) {
        set("worker_priority", words[i]);
        cr_assert_eq(host.settings.worker_priority, i);
        cr_assert_str_eq(text_of("worker_priority"), words[i]);
    }
    host.settings.worker_priority = (roost_worker_priority)3;
    expect_failure(roost_settings_check(&host.settings, &error), ROOST_INVALID, error, "low, normal or auto");
}

Test(settings, text_fits_511_bytes)
{
    char text[513] = "";
    memset(text, 'a', 512);
    expect_refused("animate", text);
    set("animate", text + 1);
    cr_assert_str_eq(text_of("animate"), text + 1);
    expect_failure(roost_settings_get(&host.settings, "animate", text, 511, &error), ROOST_INVALID, error,
                   "512 bytes");
    expect_failure(roost_settings_get(&host.settings, "anim", text, 512, &error), ROOST_INVALID, error,
                   "anim");
}

#define expect_check_to_refuse(field, value)                                                                 \
    do {                                                                                                     \
        roost_settings copy = host.settings;                                                                 \
        copy.field = (value);                                                                                \
        expect_failure(roost_settings_check(&copy, &error), ROOST_INVALID, error, #field ": ");              \
    } while (0)

Test(settings, fields_set_directly_are_checked_too)
{
    expect_check_to_refuse(workers, -2);
    expect_check_to_refuse(budget_ms, NAN);
    expect_check_to_refuse(permits_build, 0);
    expect_check_to_refuse(memory_mb, ROOST_OFF);
    expect_check_to_refuse(winding, (roost_winding)2);
    expect_check_to_refuse(unload_radius, host.settings.load_radius - 0.5);
    expect_check_to_refuse(size, 0);
    memset(host.settings.animate_deny, 'a', sizeof host.settings.animate_deny);
    expect_failure(roost_settings_check(&host.settings, &error), ROOST_INVALID, error, "animate_deny");
}

Test(settings, configure_changes_all_or_nothing)
{
    static const char *const fixed[][2] = {
        {"workers", "2"},       {"worker_priority", "low"}, {"up_axis", "y"},        {"winding", "cw"},
        {"wmo_doodads", "off"}, {"decode_dxt", "on"},       {"complete_mips", "on"}, {"spare_workers", "1"},
    };
    for (unsigned i = 0; i < GEN_COUNT(fixed); i++) {
        roost_settings changed = host.settings;
        changed.static_batch_limit = 1;
        roost_settings_set(&changed, fixed[i][0], fixed[i][1], NULL);
        expect_failure(roost_configure(streamer(), &changed, &error), ROOST_INVALID, error, fixed[i][0]);
    }
    expect_failure(roost_configure(streamer(), NULL, &error), ROOST_INVALID, error, "NULL");
    completed(place(4, TREE));
    cr_assert_eq(gpu.live[BATCH], 1);
    set("static_batch_limit", "1");
    completed(place(4, TREE));
    cr_assert_eq(gpu.live[BATCH], 5);
}

Test(settings, a_host_of_the_first_release_reads_back_all_that_it_lists)
{
    roost_settings old;
    roost_error error;
    char value[512];
    roost_settings_init(&old, offsetof(roost_settings, horizon_radius));
    for (size_t i = 0; roost_setting_at(i); i++) {
        const char *name = roost_setting_at(i)->name;
        cr_assert_eq(roost_settings_get(&old, name, value, sizeof value, NULL), ROOST_OK, "%s", name);
        cr_assert_eq(roost_settings_set(&old, name, value, NULL), ROOST_OK, "%s", name);
    }
    cr_assert_eq(roost_settings_set(&old, "texture_streaming", "on", &error), ROOST_INVALID);
    cr_assert(strstr(error.message, "built before"));
}
