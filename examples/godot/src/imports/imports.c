/* Finds and loads the scenes. A prototype is a reference to a PackedScene. */
#include "imports/imports.h"

#include <godot/Array.h>
#include <godot/Dictionary.h>
#include <godot/DirAccess.h>
#include <godot/DisplayServer.h>
#include <godot/PackedStringArray.h>
#include <godot/ResourceLoader.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_PATH_BYTES 1024 /* also ends a ring of linked folders */

struct imported_scenes {
    gd_dictionary files;   /* a model's path without its extension, to the scene's resource path */
    gd_dictionary loading; /* the same, for those that the threaded loader has */
    bool waits, is_headless;
};

/* Later ones win, so that a scene that inherits from a GLB replaces it. */
static const char *const extensions[] = {".gltf", ".glb", ".scn", ".tscn"};

/* 0 for a file that is no scene. */
static size_t rank_of(const char *lower_case_path)
{
    const char *dot = strrchr(lower_case_path, '.');
    for (size_t i = 0; dot && i < sizeof extensions / sizeof *extensions; i++)
        if (strcmp(dot, extensions[i]) == 0)
            return i + 1;
    return 0;
}

static void lower(const char *text, char out[MAX_PATH_BYTES])
{
    size_t i = 0;
    for (; text[i] && i + 1 < MAX_PATH_BYTES; i++)
        out[i] = (char)(text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i]);
    out[i] = '\0';
}

static gd_variant key_of(const char *path)
{
    char stem[MAX_PATH_BYTES];
    lower(path, stem);
    char *dot = strrchr(stem, '.');
    if (dot && !strchr(dot, '/'))
        *dot = '\0';
    return gd_from_text(stem);
}

/* The resource path for a model, to free; or NULL. */
static char *find_file(const gd_dictionary *files, const char *path)
{
    gd_variant found = gd_Dictionary_get(files, key_of(path), GD_NOTHING);
    char *file = gd_type_of(&found) == GD_NIL ? NULL : gd_to_text(&found);
    gd_free(&found);
    return file;
}

static void add_file(imported_scenes *scenes, const char *file, size_t root_length)
{
    char lowered[MAX_PATH_BYTES];
    lower(file, lowered);
    size_t rank = rank_of(lowered);
    char *rival = rank ? find_file(&scenes->files, file + root_length) : NULL;
    lower(rival ? rival : "", lowered);
    if (rank > rank_of(lowered))
        gd_Dictionary_set(&scenes->files, key_of(file + root_length), gd_from_text(file));
    free(rival);
}

/* The loader's listing has the names that the editor shows, also in an exported game. */
static void list_scenes(imported_scenes *scenes, const char *root)
{
    gd_array folders = gd_array_new();
    gd_Array_push_back(&folders, gd_from_text(root));
    while (!gd_Array_is_empty(&folders)) {
        gd_variant next = gd_Array_pop_back(&folders);
        char *folder = gd_to_text(&next);
        gd_packed_string_array names =
            folder ? gd_ResourceLoader_list_directory(folder) : (gd_packed_string_array){0};
        for (int64_t i = 0; i < gd_PackedStringArray_size(&names); i++) {
            char path[MAX_PATH_BYTES];
            char *name = gd_PackedStringArray_get(&names, i);
            int length = name ? snprintf(path, sizeof path, "%s%s", folder, name) : 0;
            if (length > 0 && length < MAX_PATH_BYTES && path[length - 1] == '/')
                gd_Array_push_back(&folders, gd_from_text(path));
            else if (length > 0 && length < MAX_PATH_BYTES)
                add_file(scenes, path, strlen(root));
            free(name);
        }
        gd_free(&names);
        free(folder);
        gd_free(&next);
    }
    gd_free(&folders);
}

static void warn(const char *path, const char *cause)
{
    char text[2 * MAX_PATH_BYTES];
    snprintf(text, sizeof text, "%s: %s", path, cause);
    gd_warning(text);
}

imported_scenes *imports_create(const char *folder)
{
    imported_scenes *scenes = malloc(sizeof *scenes);
    if (!scenes)
        return NULL;
    *scenes = (imported_scenes){.files = gd_dictionary_new(), .loading = gd_dictionary_new()};
    char *display = gd_DisplayServer_get_name();
    scenes->waits = scenes->is_headless = display && strcmp(display, "headless") == 0;
    free(display);
    char root[MAX_PATH_BYTES];
    snprintf(root, sizeof root, "%s%s", folder, *folder && folder[strlen(folder) - 1] == '/' ? "" : "/");
    if (*folder && gd_DirAccess_dir_exists_absolute(root))
        list_scenes(scenes, root);
    else if (*folder)
        warn(folder, "there is no such folder of imported scenes");
    return scenes;
}

/* Godot keeps a threaded load, whatever became of it, until its result is fetched. */
void imports_destroy(imported_scenes *scenes)
{
    if (!scenes)
        return;
    gd_array files = gd_Dictionary_values(&scenes->loading);
    while (!gd_Array_is_empty(&files)) {
        gd_variant next = gd_Array_pop_back(&files);
        char *file = gd_to_text(&next);
        gd_unref(gd_ResourceLoader_load_threaded_get(file));
        free(file);
        gd_free(&next);
    }
    gd_free(&files);
    gd_free(&scenes->loading);
    gd_free(&scenes->files);
    free(scenes);
}

static bool is_in_progress(const char *file)
{
    gd_array progress = gd_array_new();
    int64_t status = gd_ResourceLoader_load_threaded_get_status(file, progress);
    gd_free(&progress);
    return status == GD_ResourceLoader_THREAD_LOAD_IN_PROGRESS;
}

static roost_code poll_scene(void *user, const char *path, roost_object *prototype)
{
    imported_scenes *scenes = user;
    char *file = find_file(&scenes->loading, path);
    roost_code code = file && !scenes->waits && is_in_progress(file) ? ROOST_NOT_NOW : ROOST_NOT_FOUND;
    if (file && code != ROOST_NOT_NOW) {
        gd_Dictionary_erase(&scenes->loading, key_of(path));
        gd_object *scene = gd_ResourceLoader_load_threaded_get(file);
        if (scene && imports_is_3d(scene)) {
            *prototype = (uintptr_t)scene;
            code = ROOST_OK;
        } else {
            warn(file, "it did not load as a 3D scene, so the model is drawn instead");
            gd_unref(scene);
        }
    }
    free(file);
    return code;
}

static roost_code request(void *user, const char *path, roost_object *prototype)
{
    imported_scenes *scenes = user;
    char *file = find_file(&scenes->files, path);
    bool is_loading = file && gd_ResourceLoader_load_threaded_request(
                                  file, "PackedScene", false, GD_ResourceLoader_CACHE_MODE_REUSE) == 0;
    if (is_loading)
        gd_Dictionary_set(&scenes->loading, key_of(path), gd_from_text(file));
    free(file);
    if (!is_loading)
        return ROOST_NOT_FOUND;
    return scenes->waits ? poll_scene(scenes, path, prototype) : ROOST_NOT_NOW;
}

void imports_set_waiting(imported_scenes *scenes, bool waits)
{
    scenes->waits = waits || scenes->is_headless;
}

static void release(void *user, roost_object prototype)
{
    gd_unref((gd_object *)(uintptr_t)prototype); /* NOLINT(performance-no-int-to-ptr) */
}

roost_animation_provider imports_provider(imported_scenes *scenes)
{
    return (roost_animation_provider){.size = sizeof(roost_animation_provider),
                                      .user = scenes,
                                      .allow = gd_Dictionary_is_empty(&scenes->files) ? "" : "*",
                                      .request = request,
                                      .poll = poll_scene,
                                      .release = release};
}
