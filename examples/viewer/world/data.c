#include "data.h"

#include <errno.h>
#include <roost/jobs/program.h>
#include <stb_ds.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

static char *copy_start(const char *text, size_t length)
{
    return memcpy(or_exit(calloc(length + 1, 1)), text, length);
}

static void add_path(data *files, const char *path, size_t length)
{
    arrput(files->paths, copy_start(path, length ? length : 1));
}

static bool starts_game_path(const char *path)
{
    static const char *const tops[] = {"cameras/", "character/", "creature/",  "dungeons/", "environments/",
                                       "item/",    "interface/", "particles/", "spells/",   "world/"};
    for (size_t i = 0; i < sizeof tops / sizeof *tops; i++)
        if (strncasecmp(path, tops[i], strlen(tops[i])) == 0)
            return true;
    return false;
}

/* A model names its textures from the top of the extracted folder that it lies in, so add that too. */
static bool add_model_folders(data *files, const char *file)
{
    const char *name = rst_os_file_name(file);
    char *given = name == file ? copy_start(".", 1) : copy_start(file, (size_t)(name - file));
    char folder[RST_OS_MAX_PATH + 1], buffer[RST_OS_MAX_PATH];
    uv_fs_t request;
    bool is_found = rst_os_succeeded(uv_fs_realpath(NULL, &request, given, NULL));
    if (is_found)
        snprintf(folder, RST_OS_MAX_PATH, "%s", rst_os_full_path(request.ptr, buffer));
    uv_fs_req_cleanup(&request);
    free(given);
    if (!is_found)
        return complain(false, "%s: %s", file, strerror(errno));
    size_t length = strlen(folder);
    memcpy(folder + length, "/", 2);
    for (size_t i = 0; i < length; i++)
        if (folder[i] == '/' && starts_game_path(folder + i + 1))
            add_path(files, folder, i);
    add_path(files, folder, length);
    files->model = name;
    return true;
}

static bool generate(data *files, const flags *shared)
{
    char folder[RST_OS_MAX_PATH], error[1024];
    if (!world_make_temporary_folder(folder, sizeof folder))
        return complain(false, "no temporary folder for the generated world: %s", strerror(errno));
    add_path(files, folder, strlen(folder));
    files->is_generated = true;
    files->generated = (world_options){.seed = shared->seed, .scale = shared->scale};
    files->map = shared->map ? shared->map : WORLD_MAP;
    return world_generate(folder, &files->generated, error, sizeof error) || complain(false, "%s", error);
}

bool data_open(data *files, const options *wishes)
{
    const flags *shared = &wishes->shared;
    *files = (data){.map = shared->map, .model = wishes->model};
    for (size_t i = 0; i < shared->data_path_count; i++)
        add_path(files, shared->data_paths[i], strlen(shared->data_paths[i]));
    if (!wishes->model)
        return shared->data_path_count || generate(files, shared);
    if (rst_os_can_read(wishes->model))
        return add_model_folders(files, wishes->model);
    return shared->data_path_count || complain(false, "%s: %s", wishes->model, strerror(errno));
}

void data_close(data *files)
{
    if (files->is_generated)
        world_remove_folder(files->paths[0]);
    for (size_t i = 0; i < arrlenu(files->paths); i++)
        free(files->paths[i]);
    arrfree(files->paths);
}
