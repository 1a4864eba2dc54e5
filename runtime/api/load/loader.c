#include "api/load/loader.h"

#include "base/options.h"

#include <roost/m2/path.h>

#include <string.h>
#include <uv.h>

static void *alloc_block(void *user, size_t size)
{
    return rst_alloc(((rst_loader *)user)->memory, size, RST_FOR_MAIN);
}

static void free_block(void *user, void *block)
{
    (void)user;
    rst_free(block);
}

static bool always_proceed(void *user)
{
    (void)user;
    return true;
}

static void pass_warning(void *user, const roost_error *warning)
{
    const roost_load_desc *desc = &((rst_loader *)user)->desc;
    if (desc->on_warning)
        desc->on_warning(desc->user, warning);
}

static bool resolve(void *user, uint32_t file_id, char path[ROOST_MAX_PATH])
{
    const roost_load_desc *desc = &((rst_loader *)user)->desc;
    path[0] = '\0';
    bool is_known = desc->resolve_file_id(desc->user, file_id, path, ROOST_MAX_PATH);
    path[ROOST_MAX_PATH - 1] = '\0';
    return is_known;
}

/* Parsed once, since that takes as long as reading a small file. */
static roost_settings default_settings;

static void parse_default_settings(void)
{
    roost_settings_init(&default_settings, sizeof default_settings);
}

static roost_code read_options(rst_loader *self, const roost_load_desc *desc)
{
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, parse_default_settings);
    self->settings = default_settings;
    roost_code code =
        desc ? rst_options_read(&self->desc, sizeof self->desc, desc, "roost_load_desc", &self->error)
             : ROOST_OK;
    if (code || !self->desc.settings)
        return code;
    code = rst_options_read(&self->settings, sizeof self->settings, self->desc.settings, "roost_settings",
                            &self->error);
    return code ? code : roost_settings_check(&self->settings, &self->error);
}

static const char *last_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\')
        name--;
    return name;
}

/* A file on disk has no data root, so a companion that is named by a game path is also sought beside it. */
static roost_code fetch(void *user, const char *path, rst_bytes *file)
{
    rst_loader *self = user;
    *file = (rst_bytes){0};
    roost_code code = rst_loader_open_files(self);
    return code
               ? code
               : rst_files_read(self->files, &self->context, self->is_on_disk ? last_name(path) : path, file);
}

static roost_code prepare(rst_loader *self, const char *file, const roost_load_desc *desc, const void *result)
{
    *self = (rst_loader){
        .companions = {self, fetch}, .path = file, .file = {.context = &self->context, .reader.path = file}};
    if (!file || !result)
        return rst_fail(&self->error, ROOST_INVALID, "roost_load: %s: it is NULL",
                        file ? "the result" : "file");
    roost_code code = read_options(self, desc);
    if (code)
        return code;
    self->memory = rst_memory_open(NULL, (size_t)self->settings.memory_mb << 20);
    if (!self->memory)
        return rst_fail(&self->error, ROOST_NO_MEMORY, "%s: memory: the allocator refused", file);
    self->context = (rst_context){.user = self,
                                  .alloc = alloc_block,
                                  .free = free_block,
                                  .release = rst_free,
                                  .proceed = always_proceed,
                                  .warn = pass_warning,
                                  .resolve = self->desc.resolve_file_id ? resolve : NULL,
                                  .error = &self->error};
    self->is_on_disk = !self->desc.data_path_count && !self->desc.source;
    return self->is_on_disk ? ROOST_OK
                            : rst_files_create(&self->context, self->desc.data_paths,
                                               self->desc.data_path_count, self->desc.source, &self->files);
}

roost_code rst_loader_start(rst_loader *self, const char *file, const roost_load_desc *desc,
                            const void *result)
{
    roost_code code = prepare(self, file, desc, result);
    if (code)
        return code;
    if (!self->is_on_disk) {
        self->path = self->name = self->normal;
        return rst_path_normalize(self->normal, file, &self->error);
    }
    self->name = last_name(file);
    if (rst_path_normalize(self->normal, self->name, NULL) == ROOST_OK)
        self->name = self->normal;
    code = rst_disk_open(&self->file, file);
    return code == ROOST_NOT_FOUND ? rst_fail(&self->error, code, "%s: no such file", file) : code;
}

roost_code rst_loader_start_in_data(rst_loader *self, const char *subject, const roost_load_desc *desc,
                                    const void *result)
{
    roost_code code = prepare(self, subject, desc, result);
    if (!code && self->is_on_disk)
        return rst_fail(&self->error, ROOST_INVALID, "%s: roost_load_desc: it needs data_paths or a source",
                        subject);
    return code;
}

roost_code rst_loader_finish(rst_loader *self, roost_code code, roost_error *error)
{
    if (self->file.reader.read)
        rst_os_file_close(self->file.descriptor);
    rst_files_destroy(self->files);
    if (self->memory)
        rst_memory_close(self->memory);
    if (code == ROOST_NO_MEMORY)
        return rst_fail(error, code, "%.950s; memory_mb is %d", self->error.message,
                        self->settings.memory_mb);
    return code ? rst_fail(error, code, "%s", self->error.message) : ROOST_OK;
}

roost_code rst_loader_open_files(rst_loader *self)
{
    return self->files ? ROOST_OK : rst_files_create_plain(&self->context, self->path, &self->files);
}

roost_code rst_loader_with(rst_loader *self, roost_code (*use)(void *user, const rst_reader *file),
                           void *user)
{
    return self->is_on_disk ? use(user, &self->file.reader)
                            : rst_files_with(self->files, &self->context, self->path, use, user);
}

roost_code rst_loader_read(rst_loader *self, rst_bytes *bytes)
{
    *bytes = (rst_bytes){0};
    return self->is_on_disk ? rst_reader_take_all(&self->context, &self->file.reader, bytes)
                            : rst_files_read(self->files, &self->context, self->path, bytes);
}

const char *rst_loader_short_path(const rst_loader *self)
{
    return strlen(self->path) < ROOST_MAX_PATH - sizeof "0000-00.anim" ? self->path : self->name;
}
