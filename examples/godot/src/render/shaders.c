#include "render/shaders.h"

#include "binding/binding.h"
#include "render/render.h"

#include <godot/Engine.h>
#include <godot/Object.h>
#include <godot/RenderingServer.h>
#include <godot/Resource.h>
#include <godot/SceneTree.h>
#include <godot/Shader.h>
#include <godot/WorkerThreadPool.h>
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

static gd_variant do_nothing(void *user)
{
    return GD_NOTHING;
}

/* Forward+ compiles pipelines as tasks of low priority, and Godot 4.6 hangs if it quits while any of those is
 * still queued. They start in order, so waiting for one more empties the queue. */
static gd_variant await_pipelines(void *user)
{
    static gd_closure nothing = {do_nothing, NULL};
    gd_callable task = gd_callable_new(&nothing);
    gd_WorkerThreadPool_wait_for_task_completion(gd_WorkerThreadPool_add_task(task, false, "Roost"));
    gd_free(&task);
    return GD_NOTHING;
}

static gd_callable at_quit;
static uint64_t root_id; /* of the window whose exit calls that */

static void prepare_for_quit(void)
{
    static gd_closure closure = {await_pipelines, NULL};
    gd_object *tree = gd_Engine_get_main_loop();
    gd_object *root = tree && gd_Object_is_class(tree, "SceneTree") ? gd_SceneTree_get_root(tree) : NULL;
    if (!root)
        return;
    at_quit = gd_callable_new(&closure);
    root_id = gd_id_of(root);
    gd_Object_connect(root, "tree_exiting", at_quit, 0);
}

void shaders_make(void)
{
    if (!root_id && gd_RenderingServer_get_rendering_device())
        prepare_for_quit();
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
    if (gd_object_at(root_id))
        gd_Object_disconnect(gd_object_at(root_id), "tree_exiting", at_quit);
    gd_free(&at_quit);
    root_id = 0;
    for (int i = 0; i < SHADER_COUNT; i++) {
        gd_unref(shaders[i]);
        shaders[i] = NULL;
    }
}

gd_rid shader_rid(render_shader shader)
{
    return rids[shader];
}
