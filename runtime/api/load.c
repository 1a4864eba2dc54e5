#include <roost/load.h>

#include "base/options.h"
#include "files/disk.h"
#include "files/map_files.h"

#include <roost/jobs/memory.h>
#include <roost/m2/texture_build.h>

#include <string.h>

/* One blocking load. It must not move once started. */
typedef struct loader {
    roost_load_desc desc;
    roost_settings settings;
    rst_memory *memory;
    rst_context context;
    rst_disk_file file;
    rst_files *folder_files; /* the file's folder, once something beside it is wanted */
    roost_error error;
} loader;

static void *alloc_block(void *user, size_t size)
{
    return rst_alloc(((loader *)user)->memory, size, RST_FOR_MAIN);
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
    const roost_load_desc *desc = &((loader *)user)->desc;
    if (desc->on_warning)
        desc->on_warning(desc->user, warning);
}

static bool resolve(void *user, uint32_t file_id, char path[ROOST_MAX_PATH])
{
    const roost_load_desc *desc = &((loader *)user)->desc;
    path[0] = '\0';
    bool is_known = desc->resolve_file_id(desc->user, file_id, path, ROOST_MAX_PATH);
    path[ROOST_MAX_PATH - 1] = '\0';
    return is_known;
}

static roost_code read_options(loader *self, const roost_load_desc *desc)
{
    roost_settings_init(&self->settings, sizeof self->settings);
    roost_code code =
        desc ? rst_options_read(&self->desc, sizeof self->desc, desc, "roost_load_desc", &self->error)
             : ROOST_OK;
    if (code || !self->desc.settings)
        return code;
    code = rst_options_read(&self->settings, sizeof self->settings, self->desc.settings, "roost_settings",
                            &self->error);
    return code ? code : roost_settings_check(&self->settings, &self->error);
}

/* Whatever the outcome, `finish` must follow. */
static roost_code start(loader *self, const char *file, const roost_load_desc *desc, bool has_result)
{
    *self = (loader){.file = {.context = &self->context, .reader.path = file}};
    if (!file || !has_result)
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
    code = rst_disk_open(&self->file, file);
    return code == ROOST_NOT_FOUND ? rst_fail(&self->error, code, "%s: no such file", file) : code;
}

static roost_code finish(loader *self, roost_code code, roost_error *error)
{
    if (self->file.reader.read)
        rst_os_file_close(self->file.descriptor);
    rst_files_destroy(self->folder_files);
    if (self->memory)
        rst_memory_close(self->memory);
    if (code == ROOST_NO_MEMORY)
        return rst_fail(error, code, "%.950s; memory_mb is %d", self->error.message,
                        self->settings.memory_mb);
    return code ? rst_fail(error, code, "%s", self->error.message) : ROOST_OK;
}

static const char *last_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\')
        name--;
    return name;
}

static roost_code open_folder(loader *self)
{
    return self->folder_files
               ? ROOST_OK
               : rst_files_create_plain(&self->context, self->file.reader.path, &self->folder_files);
}

/* There is no data root, so a companion that is named by a game path is also sought beside the model. */
static roost_code fetch_beside(void *user, const char *path, rst_bytes *file)
{
    loader *self = user;
    roost_code code = open_folder(self);
    return code ? code : rst_files_read(self->folder_files, &self->context, last_name(path), file);
}

static roost_code build_model(loader *self, roost_model **model)
{
    const char *path = self->file.reader.path;
    rst_bytes bytes;
    roost_code code = rst_reader_take_all(&self->context, &self->file.reader, &bytes);
    if (code)
        return code;
    rst_fetcher companions = {self, fetch_beside};
    rst_model_options options = {self->settings.up_axis, self->settings.winding, .keep_mesh = true};
    roost_mesh *mesh;
    /* A path on disk may be longer than a game path can be. */
    bool fits = strlen(path) < ROOST_MAX_PATH - sizeof "0000-00.anim";
    code = rst_model_build(&self->context, fits ? path : last_name(path), bytes, &companions, &options, model,
                           &mesh);
    if (code)
        return code;
    rst_model_want_all_anim_files(*model);
    code = rst_model_load_anim_files(&self->context, *model, &companions);
    if (code)
        roost_model_release(*model);
    return code;
}

roost_code roost_load_model(const char *file, const roost_load_desc *desc, const roost_model **model,
                            roost_error *error)
{
    loader self;
    roost_model *built = NULL;
    roost_code code = start(&self, file, desc, model != NULL);
    if (!code)
        code = build_model(&self, &built);
    if (model)
        *model = code ? NULL : built;
    return finish(&self, code, error);
}

roost_code roost_load_texture(const char *file, const roost_load_desc *desc, const roost_texture **texture,
                              roost_error *error)
{
    loader self;
    rst_bytes bytes;
    roost_texture *built = NULL;
    roost_code code = start(&self, file, desc, texture != NULL);
    if (!code)
        code = rst_reader_take_all(&self.context, &self.file.reader, &bytes);
    if (!code)
        code = rst_texture_build(&self.context, file, bytes,
                                 (rst_texture_options){self.settings.decode_dxt, self.settings.complete_mips},
                                 &built);
    if (texture)
        *texture = built;
    return finish(&self, code, error);
}

static roost_code read_listing(loader *self, roost_listing **listing)
{
    bool is_split;
    roost_code code = rst_adt_read(&self->context, &self->file.reader, listing, &is_split);
    if (!code && is_split)
        code = open_folder(self);
    if (!code && is_split)
        code = rst_tile_follow_split(self->folder_files, &self->context, last_name(self->file.reader.path),
                                     listing);
    if (code)
        rst_free(*listing);
    return code;
}

roost_code roost_load_listing(const char *file, const roost_load_desc *desc, const roost_listing **listing,
                              roost_error *error)
{
    loader self;
    roost_listing *built = NULL;
    roost_code code = start(&self, file, desc, listing != NULL);
    if (!code)
        code = read_listing(&self, &built);
    if (listing)
        *listing = code ? NULL : built;
    return finish(&self, code, error);
}

void roost_free_texture(const roost_texture *texture)
{
    rst_free((void *)texture);
}

void roost_free_listing(const roost_listing *listing)
{
    rst_free((void *)listing);
}
