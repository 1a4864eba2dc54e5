/* What a data path turns out to be, and the order in which the game reads the archives of its Data folder. */
#include "mount.h"

#include <roost/m2/checked.h>

#include <stdio.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define LOCALE_LENGTH 4

/* Later ones override earlier ones. "?" is any one character; "@" is the locale, and such archives lie in its
 * folder. */
static const char *const game_order[] = {"lichking-speech-@", "expansion-speech-@",
                                         "lichking-locale-@", "expansion-locale-@",
                                         "speech-@",          "locale-@",
                                         "common-2",          "common",
                                         "lichking",          "expansion",
                                         "expansion1",        "base-@",
                                         "patch-@",           "patch",
                                         "patch-@-?",         "patch-?",
                                         "alternate"};

typedef struct data_folder {
    rst_mounter *mounter;
    const rst_context *context;
    rst_folder_listing *root, *locale_folder;
    char locale[LOCALE_LENGTH + 1];
} data_folder;

static bool is_archive(const char *name)
{
    return name[0] != '.' && rst_is_archive_name(name);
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

/* Whether the game loads an archive of this name: from the folder of `locale`, or from Data if that is NULL.
 */
static bool is_known(const char *name, const char *locale)
{
    for (size_t i = 0; i < COUNT(game_order); i++)
        if (!strchr(game_order[i], '@') == !locale && matches(name, game_order[i], locale ? locale : ""))
            return true;
    return false;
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
static roost_code mount_archive(const data_folder *data, const rst_folder_listing *listing, const char *name)
{
    char buffer[RST_OS_MAX_PATH];
    const char *path = join(buffer, listing, name);
    rst_os_status status;
    roost_code code = rst_checked_proceed(data->context, name);
    if (!code)
        code = rst_disk_status(data->context, path, &status);
    if (!code && status.kind == RST_OS_FOLDER)
        code = rst_mount_folder(data->mounter, path, "");
    else if (!code || code == ROOST_NOT_FOUND)
        code = rst_mount_archive(data->mounter, path);
    return rst_mount_tolerate(data->mounter, code);
}

/* Listings are sorted without regard to case, which is the game's order among patches. */
static roost_code mount_matching(const data_folder *data, const char *pattern)
{
    const rst_folder_listing *listing = strchr(pattern, '@') ? data->locale_folder : data->root;
    roost_code code = ROOST_OK;
    for (size_t i = 0; !code && listing && i < listing->count; i++)
        if (matches(listing->names[i], pattern, data->locale))
            code = mount_archive(data, listing, listing->names[i]);
    return code;
}

/* Archives that 3.3.5a does not know, such as Classic's model.MPQ, lie beneath those that it does. */
static roost_code mount_others(const data_folder *data)
{
    roost_code code = ROOST_OK;
    for (size_t i = 0; !code && i < data->root->count; i++) {
        const char *name = data->root->names[i];
        if (!is_archive(name) || is_known(name, NULL))
            continue;
        if (rst_compare_folded(name, "patch", 5) == 0 || rst_compare_folded(name, "wow-update", 10) == 0) {
            rst_fail(data->context->error, ROOST_UNSUPPORTED,
                     "%s: %s: skipped: 3.3.5a loads no patch of this name; give it as a data path to use it",
                     data->root->path, name);
            rst_mount_warn(data->mounter);
        } else {
            code = mount_archive(data, data->root, name);
        }
    }
    return code;
}

static roost_code mount_in_order(const data_folder *data)
{
    /* The game sorts the lettered patches by their whole paths, so ruRU's follow the general ones. */
    bool is_locale_last = rst_compare_folded(data->locale, "patch", SIZE_MAX) > 0;
    roost_code code = mount_others(data);
    for (size_t i = 0; !code && i < COUNT(game_order); i++) {
        const char *pattern = game_order[i];
        if (is_locale_last && strchr(pattern, '?'))
            pattern = strchr(pattern, '@') ? "patch-?" : "patch-@-?";
        code = mount_matching(data, pattern);
    }
    return code;
}

/* Leaves `*child` NULL unless it is a folder that can be read and has an archive, in any locale's name when
 * `locale` is NULL. */
static roost_code read_archive_folder(const data_folder *data, const char *name, const char *locale,
                                      rst_folder_listing **child)
{
    char path[RST_OS_MAX_PATH];
    roost_code code = rst_folder_listing_read(data->context, join(path, data->root, name), child,
                                              &data->mounter->is_denied);
    if (code)
        return code == ROOST_NOT_FOUND ? ROOST_OK : rst_mount_tolerate(data->mounter, code);
    for (size_t i = 0; i < (*child)->count; i++) {
        const char *entry = (*child)->names[i];
        if (locale ? is_known(entry, locale) : is_archive(entry))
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
    if (found > 1) {
        rst_fail(data->context->error, ROOST_INVALID,
                 "%s: locale: there are %zu, and %s is used; give the archives as data paths to use another",
                 data->root->path, found, data->locale);
        rst_mount_warn(data->mounter);
    }
    return ROOST_OK;
}

static roost_code mount_folder_and_archives(data_folder *data, const char *path)
{
    roost_code code = enter_data(data);
    if (!code)
        code = choose_locale(data);
    if (!code)
        code = mount_in_order(data);
    if (!code && strcmp(data->root->path, path) != 0)
        code = rst_mount_folder(data->mounter, data->root->path, "");
    return code ? code : rst_mount_folder(data->mounter, path, "");
}

roost_code rst_mount_data_path(rst_mounter *mounter, const char *path)
{
    const rst_context *context = mounter->context;
    data_folder data = {.mounter = mounter, .context = context};
    size_t earlier_count = mounter->mount ? mounter->mount->count : 0;
    roost_code code = rst_folder_listing_read(context, path, &data.root, &mounter->is_denied);
    if (code == ROOST_NOT_FOUND)
        return rst_mount_archive(mounter, path);
    if (!code)
        code = mount_folder_and_archives(&data, path);
    while (code && mounter->mount && mounter->mount->count > earlier_count)
        rst_layer_release(mounter->mount->layers[--mounter->mount->count], context->release);
    context->free(context->user, data.root);
    context->free(context->user, data.locale_folder);
    return code;
}
