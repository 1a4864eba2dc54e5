#include "input.h"

#include "generate/world.h"
#include "tools/disk_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static void keep_warning(void *user, const roost_error *warning)
{
    input *self = user;
    roost_error named = *warning;
    input_restore_name(self, &named);
    for (size_t i = 0; i < self->warnings.count; i++)
        if (strcmp(self->warnings.items[i], named.message) == 0)
            return;
    names_add(&self->warnings, named.message);
    complain(EXIT_DONE, "warning: %s", named.message);
}

static bool resolve(void *user, uint32_t file_id, char *path, size_t capacity)
{
    return listfile_resolve(((input *)user)->listfile, file_id, path, capacity);
}

roost_code input_open(input *self, const char *name, const flags *parsed, roost_error *error)
{
    *self = (input){.name = name,
                    .listfile = parsed->listfile,
                    .load = {.size = sizeof self->load,
                             .settings = &parsed->settings,
                             .user = self,
                             .on_warning = keep_warning,
                             .resolve_file_id = parsed->listfile ? resolve : NULL}};
    if (parsed->data_path_count) {
        self->data = game_data_open(parsed->data_paths, parsed->data_path_count, &self->load, error);
        return self->data ? ROOST_OK : error->code;
    }
    if (!is_container(name))
        return ROOST_OK;
    return fail_with(
        error, ROOST_UNSUPPORTED,
        "%s: a folder or an archive; give it to --data and name a file in it, or see roost check", name);
}

void input_close(input *self)
{
    if (self->copy_folder[0])
        world_remove_folder(self->copy_folder);
    game_data_close(self->data);
    names_free(&self->warnings);
}

roost_code input_read(input *self, size_t size, gen_bytes *bytes, roost_error *error)
{
    return self->data ? game_data_read(self->data, self->name, bytes, error)
                      : disk_file_read(self->name, size, bytes, error);
}

roost_code input_load_model(input *self, const roost_model **model, roost_error *error)
{
    return self->data ? game_data_load_model(self->data, self->name, model, error)
                      : roost_load_model(self->name, &self->load, model, error);
}

static const char *last_name(const char *game_path)
{
    const char *name = game_path + strlen(game_path);
    while (name > game_path && name[-1] != '/' && name[-1] != '\\')
        name--;
    return name;
}

static roost_code copy_out(input *self, const char *path, roost_error *error)
{
    gen_bytes bytes;
    roost_code code = game_data_read(self->data, path, &bytes, error);
    if (code == ROOST_OK && !gen_save(self->copy_folder, last_name(path), &bytes))
        code =
            fail_with(error, ROOST_IO_ERROR, "%s: no copy can be made in TMPDIR: %s", path, strerror(errno));
    gen_bytes_free(&bytes);
    return code;
}

roost_code input_on_disk(input *self, const char *companion, const char **file, roost_error *error)
{
    *file = self->data ? self->copy : self->name;
    if (!self->data)
        return ROOST_OK;
    if (!self->copy_folder[0] && !world_make_temporary_folder(self->copy_folder, sizeof self->copy_folder)) {
        self->copy_folder[0] = '\0';
        return fail_with(error, ROOST_IO_ERROR, "TMPDIR: no folder for a copy of %s: %s", self->name,
                         strerror(errno));
    }
    (void)snprintf(self->copy, sizeof self->copy, "%s/%s", self->copy_folder, last_name(self->name));
    roost_code code = copy_out(self, self->name, error);
    if (code != ROOST_OK || !companion)
        return code;
    const char *dot = strrchr(last_name(self->name), '.');
    char path[2 * ROOST_MAX_PATH];
    (void)snprintf(path, sizeof path, "%.*s%s", dot ? (int)(dot - self->name) : ROOST_MAX_PATH, self->name,
                   companion);
    code = copy_out(self, path, error);
    return code == ROOST_NOT_FOUND ? ROOST_OK : code;
}

void input_restore_name(const input *self, roost_error *error)
{
    size_t length = strlen(self->copy_folder);
    if (!length || strncmp(error->message, self->copy_folder, length) != 0 || !error->message[length])
        return;
    const roost_error about_copy = *error;
    fail_with(error, error->code, "%.*s%s", (int)(last_name(self->name) - self->name), self->name,
              about_copy.message + length + 1);
}
