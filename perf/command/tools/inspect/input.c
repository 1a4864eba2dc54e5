#include "input.h"

#include "tools/disk_file.h"

#include <string.h>

void input_warn(input *self, const char *text)
{
    for (size_t i = 0; i < self->warnings.count; i++)
        if (strcmp(self->warnings.items[i], text) == 0)
            return;
    names_add(&self->warnings, text);
    complain(EXIT_DONE, "warning: %s", text);
}

static void keep_warning(void *user, const roost_error *warning)
{
    input_warn(user, warning->message);
}

static bool resolve(void *user, uint32_t file_id, char *path, size_t capacity)
{
    return listfile_resolve(((input *)user)->listfile, file_id, path, capacity);
}

roost_code input_open(input *self, const char *name, const flags *parsed, roost_error *error)
{
    *self = (input){.name = name,
                    .listfile = parsed->listfile,
                    .settings = parsed->settings,
                    .load = {.size = sizeof self->load,
                             .settings = &self->settings,
                             .user = self,
                             .on_warning = keep_warning,
                             .resolve_file_id = parsed->listfile ? resolve : NULL,
                             .data_paths = parsed->data_paths,
                             .data_path_count = parsed->data_path_count}};
    if (parsed->data_path_count || !is_container(name))
        return ROOST_OK;
    return fail_with(
        error, ROOST_UNSUPPORTED,
        "%s: a folder or an archive; give it to --data and name a file in it, or see roost check", name);
}

void input_close(input *self)
{
    names_free(&self->warnings);
}

gen_bytes input_head(input *self, size_t size)
{
    gen_bytes head = {0};
    roost_error error;
    if (!self->load.data_path_count) {
        disk_file_read(self->name, size, &head, &error);
        return head;
    }
    game_data *data = game_data_open(self->load.data_paths, self->load.data_path_count, &self->load, &error);
    if (data)
        game_data_read(data, self->name, &head, &error);
    game_data_close(data);
    return head;
}
