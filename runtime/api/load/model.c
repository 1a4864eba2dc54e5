/* Blocking loads of models and textures. */
#include "api/load/loader.h"

#include <roost/m2/texture_build.h>

static roost_code build_model(rst_loader *self, roost_model **model)
{
    rst_bytes bytes;
    roost_code code = rst_loader_read(self, &bytes);
    if (code)
        return code;
    rst_model_options options = {self->settings.up_axis, self->settings.winding, .keep_mesh = true,
                                 .read_emitters = self->desc.read_emitters};
    roost_mesh *mesh;
    code = rst_model_build(&self->context, rst_loader_short_path(self), bytes, &self->companions, &options,
                           model, &mesh);
    if (code)
        return code;
    rst_model_want_all_anim_files(*model);
    code = rst_model_load_anim_files(&self->context, *model, &self->companions);
    if (code)
        roost_model_release(*model);
    return code;
}

roost_code roost_load_model(const char *file, const roost_load_desc *desc, const roost_model **model,
                            roost_error *error)
{
    rst_loader self;
    roost_model *built = NULL;
    roost_code code = rst_loader_start(&self, file, desc, model);
    if (!code)
        code = build_model(&self, &built);
    if (model)
        *model = code ? NULL : built;
    return rst_loader_finish(&self, code, error);
}

typedef struct texture_load {
    rst_loader loader;
    roost_texture *texture;
} texture_load;

static roost_code read_texture(void *user, const rst_reader *file)
{
    texture_load *load = user;
    const roost_settings *settings = &load->loader.settings;
    rst_texture_options options = {.decode_dxt = settings->decode_dxt,
                                   .complete_mips = settings->complete_mips};
    return rst_texture_read(&load->loader.context, file, options, &load->texture);
}

roost_code roost_load_texture(const char *file, const roost_load_desc *desc, const roost_texture **texture,
                              roost_error *error)
{
    texture_load load;
    load.texture = NULL;
    roost_code code = rst_loader_start(&load.loader, file, desc, texture);
    if (!code)
        code = rst_loader_with(&load.loader, read_texture, &load);
    if (texture)
        *texture = load.texture;
    return rst_loader_finish(&load.loader, code, error);
}

void roost_free_texture(const roost_texture *texture)
{
    rst_free((void *)texture);
}
