#include "base/options.h"
#include "base/settings/table.h"

#include <roost/m2/context.h>
#include <roost/m2/path.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char fold(char c)
{
    return (char)(c == '-' ? '_' : rst_lowered(c));
}

/* Not strcasecmp, which follows the host's locale. */
static bool same_word(const char *text, const char *word)
{
    while (*text && fold(*text) == *word) {
        text++;
        word++;
    }
    return !*text && !*word;
}

static bool has_field(const roost_settings *settings, const rst_setting *setting)
{
    return setting->offset + setting->size <= settings->size;
}

static const rst_setting *find(const roost_settings *settings, const char *name, roost_error *error)
{
    for (size_t i = 0; settings && name && i < rst_setting_count; i++)
        if (same_word(name, rst_settings[i].info.name))
            return &rst_settings[i];
    rst_fail(error, ROOST_INVALID, "%.100s: there is no such setting", name ? name : "NULL");
    return NULL;
}

static double load_number(const roost_settings *settings, const rst_setting *setting)
{
    const void *field = (const char *)settings + setting->offset;
    if (setting->storage == RST_STORE_DOUBLE)
        return *(const double *)field;
    return setting->storage == RST_STORE_BOOL ? *(const unsigned char *)field : *(const int32_t *)field;
}

static void store_number(roost_settings *settings, const rst_setting *setting, double number)
{
    void *field = (char *)settings + setting->offset;
    if (setting->storage == RST_STORE_DOUBLE)
        *(double *)field = number;
    else if (setting->storage == RST_STORE_BOOL)
        *(bool *)field = number != 0;
    else
        *(int32_t *)field = (int32_t)number;
}

static bool in_range(const rst_setting *setting, double number)
{
    return number >= setting->info.least && number <= setting->info.most &&
           (setting->storage == RST_STORE_DOUBLE || number == floor(number));
}

/* Numbers are read and written with a point, whatever the host's locale puts in its place. */
typedef struct decimal_mark {
    char text[16];
} decimal_mark;

static decimal_mark local_mark(void)
{
    decimal_mark mark = {0};
    char half[sizeof mark.text];
    int length = snprintf(half, sizeof half, "%.1f", 0.5);
    memcpy(mark.text, half + 1, (size_t)length - 2);
    return mark;
}

/* Returns false if the result does not fit. */
static bool replace_mark(char out[512], const char *number, const char *old_mark, const char *new_mark)
{
    const char *at = strstr(number, old_mark);
    return (at ? snprintf(out, 512, "%.*s%s%s", (int)(at - number), number, new_mark, at + strlen(old_mark))
               : snprintf(out, 512, "%s", number)) < 512;
}

static bool parse_number(const char *text, double *number)
{
    decimal_mark mark = local_mark();
    char local[512];
    if ((strcmp(mark.text, ".") != 0 && strstr(text, mark.text)) ||
        !replace_mark(local, text, ".", mark.text))
        return false;
    char *end;
    *number = strtod(local, &end);
    return end != local && !*end;
}

static bool parse_word(const rst_setting *setting, const char *text, double *number)
{
    static const char *const synonyms[][2] = {{"false", "true"}, {"no", "yes"}, {"0", "1"}};
    for (int value = 0; value <= (int)setting->info.most; value++) {
        *number = value;
        if (same_word(text, setting->info.words[value]))
            return true;
        for (size_t i = 0; setting->storage == RST_STORE_BOOL && i < 3; i++)
            if (same_word(text, synonyms[i][value]))
                return true;
    }
    return false;
}

static bool parse(const rst_setting *setting, const char *text, double *number)
{
    if (setting->info.words[0])
        return parse_word(setting, text, number);
    if (setting->info.no_number && same_word(text, setting->info.no_number)) {
        *number = -1;
        return true;
    }
    return parse_number(text, number) && in_range(setting, *number);
}

static void format(const roost_settings *settings, const rst_setting *setting, char text[512])
{
    if (setting->storage == RST_STORE_TEXT) {
        (void)snprintf(text, 512, "%.511s", (const char *)settings + setting->offset);
        return;
    }
    double number = load_number(settings, setting);
    const char *word = number == -1 ? setting->info.no_number : NULL;
    if (setting->info.words[0] && in_range(setting, number))
        word = setting->info.words[(int)number];
    if (word) {
        (void)snprintf(text, 512, "%s", word);
        return;
    }
    char local[48];
    (void)snprintf(local, sizeof local, "%.15g", number);
    replace_mark(text, local, local_mark().text, ".");
}

static roost_code refuse(const rst_setting *setting, const char *value, roost_error *error)
{
    return rst_fail(error, ROOST_INVALID, "%s: \"%.100s\" is not allowed: give %s%s", setting->info.name,
                    value, setting->storage == RST_STORE_DOUBLE ? "a number from " : "", setting->info.range);
}

static roost_code assign(roost_settings *settings, const rst_setting *setting, const char *value,
                         roost_error *error)
{
    if (setting->storage == RST_STORE_TEXT) {
        size_t length = strnlen(value, setting->size);
        if (length == setting->size)
            return refuse(setting, value, error);
        memmove((char *)settings + setting->offset, value, length + 1);
        return ROOST_OK;
    }
    double number;
    if (!parse(setting, value, &number))
        return refuse(setting, value, error);
    store_number(settings, setting, number);
    return ROOST_OK;
}

void roost_settings_init(roost_settings *settings, size_t size)
{
    if (!settings || size < sizeof settings->size)
        return;
    memset(settings, 0, size);
    settings->size = size;
    for (size_t i = 0; i < rst_setting_count; i++)
        if (has_field(settings, &rst_settings[i]))
            assign(settings, &rst_settings[i], rst_settings[i].info.default_value, NULL);
}

roost_code roost_settings_set(roost_settings *settings, const char *name, const char *value,
                              roost_error *error)
{
    const rst_setting *setting = find(settings, name, error);
    if (!setting)
        return ROOST_INVALID;
    if (has_field(settings, setting))
        return assign(settings, setting, value ? value : "", error);
    /* A host of an earlier release lists every setting, and must be able to read back what it wrote. */
    if (value && same_word(value, setting->info.default_value))
        return ROOST_OK;
    return rst_fail(error, ROOST_INVALID,
                    "%s: this program has no such setting, as it was built before that came, so it stays %s",
                    setting->info.name, setting->info.default_value);
}

roost_code roost_settings_get(const roost_settings *settings, const char *name, char *value, size_t capacity,
                              roost_error *error)
{
    const rst_setting *setting = find(settings, name, error);
    if (!setting)
        return ROOST_INVALID;
    char text[512];
    if (has_field(settings, setting))
        format(settings, setting, text);
    else
        (void)snprintf(text, sizeof text, "%s", setting->info.default_value);
    if (!value || strlen(text) >= capacity)
        return rst_fail(error, ROOST_INVALID, "%s: the value needs %zu bytes", name, strlen(text) + 1);
    memcpy(value, text, strlen(text) + 1);
    return ROOST_OK;
}

static bool is_valid(const roost_settings *settings, const rst_setting *setting)
{
    if (setting->storage == RST_STORE_TEXT)
        return memchr((const char *)settings + setting->offset, '\0', setting->size) != NULL;
    double number = load_number(settings, setting);
    return in_range(setting, number) || (setting->info.no_number && number == -1);
}

roost_code rst_settings_adopt(roost_settings *settings, const roost_settings *given, roost_error *error)
{
    /* A host may change settings every frame, so whole structs skip the parsing of defaults. */
    if (!given || given->size < sizeof *settings)
        roost_settings_init(settings, sizeof *settings);
    roost_code code =
        given ? rst_options_read(settings, sizeof *settings, given, "roost_settings", error) : ROOST_OK;
    if (code != ROOST_OK)
        return code;
    for (size_t i = 0; i < rst_setting_count; i++) {
        if (!is_valid(settings, &rst_settings[i])) {
            char text[512];
            format(settings, &rst_settings[i], text);
            return refuse(&rst_settings[i], text, error);
        }
    }
    if (settings->unload_radius != ROOST_AUTO && settings->unload_radius < settings->load_radius)
        return rst_fail(
            error, ROOST_INVALID,
            "unload_radius: %g is not allowed: give a number from load_radius (%g) to 32, or auto",
            settings->unload_radius, settings->load_radius);
    return ROOST_OK;
}

roost_code roost_settings_check(const roost_settings *settings, roost_error *error)
{
    roost_settings copy;
    return rst_settings_adopt(&copy, settings, error);
}

roost_code rst_settings_check_change(const roost_settings *from, const roost_settings *to, roost_error *error)
{
    for (size_t i = 0; i < rst_setting_count; i++) {
        const rst_setting *setting = &rst_settings[i];
        if (setting->info.is_fixed && load_number(from, setting) != load_number(to, setting))
            return rst_fail(error, ROOST_INVALID, "%s: it cannot change after roost_create",
                            setting->info.name);
    }
    return ROOST_OK;
}
