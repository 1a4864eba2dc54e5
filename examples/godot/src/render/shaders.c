#include "render/shaders.h"

#include "render/render.h"

#include <godot/Resource.h>
#include <godot/Shader.h>
#include <shader_sources.h>

#include <stdio.h>

static const struct {
    const char *variant, *source;
} recipes[SHADER_COUNT] = {
    [SHADER_MODEL_OPAQUE] = {"OPAQUE", model_source},
    [SHADER_MODEL_CUTOUT] = {"CUTOUT", model_source},
    [SHADER_MODEL_MIX] = {"MIX", model_source},
    [SHADER_MODEL_MIX_DEPTH] = {"MIX_DEPTH", model_source},
    [SHADER_MODEL_ADD] = {"ADD", model_source},
    [SHADER_MODEL_MULTIPLY] = {"MULTIPLY", model_source},
    [SHADER_BUILDING_OPAQUE] = {"OPAQUE", building_source},
    [SHADER_BUILDING_CUTOUT] = {"CUTOUT", building_source},
    [SHADER_BUILDING_MIX] = {"MIX_DEPTH", building_source},
    [SHADER_TERRAIN] = {"OPAQUE", terrain_source},
    [SHADER_LIQUID] = {"MIX_DEPTH", liquid_source},
};

/* Resources, since the RenderingServer has no preprocessor. */
static gd_object *shaders[SHADER_COUNT];
static gd_rid rids[SHADER_COUNT];

void shaders_make(void)
{
    if (shaders[0])
        return;
    char code[sizeof "#define MIX_DEPTH\n" + sizeof common_source + sizeof model_source +
              sizeof building_source + sizeof terrain_source + sizeof liquid_source];
    for (int i = 0; i < SHADER_COUNT; i++) {
        (void)snprintf(code, sizeof code, "#define %s\n%s%s", recipes[i].variant, common_source,
                       recipes[i].source);
        shaders[i] = gd_Shader_new();
        gd_Shader_set_code(shaders[i], code);
        rids[i] = gd_Resource_get_rid(shaders[i]);
    }
}

void render_free_shaders(void)
{
    for (int i = 0; i < SHADER_COUNT; i++) {
        gd_unref(shaders[i]);
        shaders[i] = NULL;
    }
}

gd_rid shader_rid(render_shader shader)
{
    return rids[shader];
}
