/* What a data path turns out to be, and the order in which the game reads the archives of its Data folder. */
#include "disk.h"
#include "layer.h"

#include <roost/m2/checked.h>

#include <stdio.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define LOCALE_LENGTH 4

/* Later ones override earlier ones. In these patterns, "@" is the locale and "?" any one character. */
static const char *const base_archives[] = {"common", "common-2", "expansion", "lichking"};
static const char *const locale_archives[] = {
    "locale-@",          "speech-@", "expansion-locale-@", "expansion-speech-@", "lichking-locale-@",
    "lichking-speech-@", "patch-@"};

typedef struct data_folder {
    const rst_context *context;
    rst_layer **top;
    const atomic_uint *generation;
    rst_folder_listing *root, *locale_folder;
    char locale[LOCALE_LENGTH + 1];
} data_folder;

static bool is_archive(const char *name)
{
    size_t length = strlen(name);
    return length > 4 && name[0] != '.' && rst_compare_folded(name + length - 4, ".mpq", 4) == 0;
}

static bool matches(const char *name, const char *pattern, const char *locale)
{
    for (; *pattern; name += *pattern++ == '@' ? LOCALE_LENGTH : 1) {
        bool is_same = *pattern == '@'   ? rst_compare_folded(name, locale, LOCALE_LENGTH) == 0
                       : *pattern == '?' ? *name != '\0'
                                         : rst_compare_folded(name, pattern, 1) == 0;
        if (!is_same)
            return false;
    }
    return rst_compare_folded(name, ".mpq", SIZE_MAX) == 0;
}

/* A path that does not fit becomes "", which names nothing. */
static const char *join(char out[RST_OS_MAX_PATH], const rst_folder_listing *listing, const char *name)
{
    size_t length = strlen(listing->path);
    const char *slash = listing->path[length - 1] == '/' ? "" : "/";
    return snprintf(out, RST_OS_MAX_PATH, "%s%s%s", listing->path, slash, name) < RST_OS_MAX_PATH ? out : "";
}

/* An archive that cannot serve is a warning, so that the others do. Modders unpack a patch into a folder that
 * keeps its name, and that keeps its place in the order too. */
static roost_code push_archive(const data_folder *data, const rst_folder_listing *listing, const char *name)
{
    char buffer[RST_OS_MAX_PATH];
    const char *path = join(buffer, listing, name);
    rst_os_status status;
    bool is_folder = rst_os_path_status(path, &status) == 0 && status.kind == RST_OS_FOLDER;
    roost_error cause;
    rst_context attempt = *data->context;
    attempt.error = &cause;
    roost_code code = rst_checked_proceed(&attempt, name);
    if (!code)
        code = is_folder ? rst_push_folder(&attempt, path, data->generation, data->top)
                         : rst_push_archive(&attempt, path, data->top);
    if (code == ROOST_NO_MEMORY || code == ROOST_CANCELLED)
        return rst_fail(data->context->error, code, "%s", cause.message);
    if (code)
        data->context->warn(data->context->user, &cause);
    return ROOST_OK;
}

/* Listings are sorted without regard to case, which is the game's order among patches. */
static roost_code push_matching(const data_folder *data, const rst_folder_listing *listing,
                                const char *pattern)
{
    roost_code code = ROOST_OK;
    for (size_t i = 0; !code && listing && i < listing->count; i++)
        if (matches(listing->names[i], pattern, data->locale))
            code = push_archive(data, listing, listing->names[i]);
    return code;
}

/* Archives that 3.3.5a does not know, such as Classic's model.MPQ, lie beneath those that it does. */
static roost_code push_others(const data_folder *data)
{
    roost_code code = ROOST_OK;
    for (size_t i = 0; !code && i < data->root->count; i++) {
        const char *name = data->root->names[i];
        bool is_known = matches(name, "patch", "") || matches(name, "patch-?", "");
        for (size_t k = 0; k < COUNT(base_archives); k++)
            is_known |= matches(name, base_archives[k], "");
        if (is_known || !is_archive(name))
            continue;
        if (rst_compare_folded(name, "patch", 5) == 0 || rst_compare_folded(name, "wow-update", 10) == 0)
            rst_warn(data->context, ROOST_UNSUPPORTED,
                     "%s: %s: skipped: 3.3.5a loads no patch of this name; give it as a data path to use it",
                     data->root->path, name);
        else
            code = push_archive(data, data->root, name);
    }
    return code;
}

static roost_code push_in_order(const data_folder *data)
{
    roost_code code = push_others(data);
    for (size_t i = 0; !code && i < COUNT(base_archives); i++)
        code = push_matching(data, data->root, base_archives[i]);
    for (size_t i = 0; !code && i < COUNT(locale_archives); i++)
        code = push_matching(data, data->locale_folder, locale_archives[i]);
    if (!code)
        code = push_matching(data, data->root, "patch");
    /* The game sorts the lettered patches by their whole paths, so ruRU's follow the general ones. */
    bool is_locale_last = rst_compare_folded(data->locale, "patch", SIZE_MAX) > 0;
    if (!code && !is_locale_last)
        code = push_matching(data, data->locale_folder, "patch-@-?");
    if (!code)
        code = push_matching(data, data->root, "patch-?");
    if (!code && is_locale_last)
        code = push_matching(data, data->locale_folder, "patch-@-?");
    return code;
}

/* Leaves `*child` NULL unless it is a folder that can be read and has an archive, in any locale's name when
 * `locale` is NULL. */
static roost_code read_archive_folder(const data_folder *data, const char *name, const char *locale,
                                      rst_folder_listing **child)
{
    char path[RST_OS_MAX_PATH];
    roost_code code = rst_folder_listing_read(data->context, join(path, data->root, name), child);
    if (code)
        return code == ROOST_NO_MEMORY || code == ROOST_CANCELLED ? code : ROOST_OK;
    for (size_t i = 0; i < (*child)->count; i++) {
        const char *entry = (*child)->names[i];
        bool is_wanted = locale ? matches(entry, "patch-@-?", locale) : is_archive(entry);
        for (size_t k = 0; locale && k < COUNT(locale_archives); k++)
            is_wanted |= matches(entry, locale_archives[k], locale);
        if (is_wanted)
            return ROOST_OK;
    }
    data->context->free(data->context->user, *child);
    *child = NULL;
    return ROOST_OK;
}

/* A game's own folder stands for the Data folder in it. */
static roost_code enter_data(data_folder *data)
{
    const char *name = rst_folder_listing_find(data->root, "data", 4, 0);
    for (size_t i = 0; name && i < data->root->count; i++)
        if (is_archive(data->root->names[i]))
            return ROOST_OK;
    rst_folder_listing *child = NULL;
    roost_code code = name ? read_archive_folder(data, name, NULL, &child) : ROOST_OK;
    if (child) {
        data->context->free(data->context->user, data->root);
        data->root = child;
    }
    return code;
}

/* The game reads one locale. Its choice is not in the Data folder, so this takes enUS, or else the first. */
static roost_code choose_locale(data_folder *data)
{
    size_t found = 0;
    for (size_t i = 0; i < data->root->count; i++) {
        const char *name = data->root->names[i];
        rst_folder_listing *child = NULL;
        roost_code code =
            strlen(name) == LOCALE_LENGTH ? read_archive_folder(data, name, name, &child) : ROOST_OK;
        if (code)
            return code;
        if (child && (found++ == 0 || rst_compare_folded(name, "enus", SIZE_MAX) == 0)) {
            rst_folder_listing *earlier = data->locale_folder;
            data->locale_folder = child;
            child = earlier;
            memcpy(data->locale, name, sizeof data->locale);
        }
        data->context->free(data->context->user, child);
    }
    if (found > 1)
        rst_warn(data->context, ROOST_INVALID,
                 "%s: locale: there are %zu, and %s is used; give the archives as data paths to use another",
                 data->root->path, found, data->locale);
    return ROOST_OK;
}

static roost_code push_folder_stack(data_folder *data, const char *path)
{
    roost_code code = enter_data(data);
    if (!code)
        code = choose_locale(data);
    if (!code)
        code = push_in_order(data);
    if (!code && strcmp(data->root->path, path) != 0)
        code = rst_push_folder(data->context, data->root->path, data->generation, data->top);
    return code ? code : rst_push_folder(data->context, path, data->generation, data->top);
}

roost_code rst_push_data_path(const rst_context *context, const char *path, const atomic_uint *generation,
                              rst_layer **top)
{
    data_folder data = {.context = context, .top = top, .generation = generation};
    roost_code code = rst_folder_listing_read(context, path, &data.root);
    if (code == ROOST_NOT_FOUND)
        return rst_push_archive(context, path, top);
    if (!code)
        code = push_folder_stack(&data, path);
    context->free(context->user, data.root);
    context->free(context->user, data.locale_folder);
    return code;
}
