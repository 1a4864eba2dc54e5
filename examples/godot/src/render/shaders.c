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

#include <stdatomic.h>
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
static _Atomic(gd_object *) shaders[SHADER_COUNT];
static _Atomic(shader_set) compiled;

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

void shaders_prepare_for_quit(void)
{
    static gd_closure closure = {await_pipelines, NULL};
    if (root_id)
        return;
    gd_object *tree = gd_Engine_get_main_loop();
    gd_object *root = tree && gd_Object_is_class(tree, "SceneTree") ? gd_SceneTree_get_root(tree) : NULL;
    if (!root)
        return;
    at_quit = gd_callable_new(&closure);
    root_id = gd_id_of(root);
    gd_Object_connect(root, "tree_exiting", at_quit, 0);
}

/* Godot only preprocesses the code here. If two threads do that at once, one result is dropped. */
static gd_object *preprocess(render_shader shader)
{
    gd_object *known = atomic_load(&shaders[shader]);
    if (known)
        return known;
    char code[sizeof "#define MIX_DEPTH\n" + sizeof common_source + sizeof model_source +
              sizeof building_source + sizeof terrain_source + sizeof liquid_source];
    (void)snprintf(code, sizeof code, "#define %s\n%s%s", recipes[shader].variant, common_source,
                   recipes[shader].source);
    gd_object *made = gd_Shader_new();
    gd_Shader_set_code(made, code);
    if (atomic_compare_exchange_strong(&shaders[shader], &known, made))
        return made;
    gd_unref(made);
    return known;
}

/* Godot compiles a shader when its RID is first asked for, under a lock. */
gd_rid shader_rid(render_shader shader)
{
    gd_rid rid = gd_Resource_get_rid(preprocess(shader));
    atomic_fetch_or(&compiled, SHADER_BIT(shader));
    return rid;
}

void shaders_stage(shader_set wanted, bool has_device)
{
    for (int i = 0; i < SHADER_COUNT; i++) {
        if (shaders_are_compiled(wanted & SHADER_BIT(i)))
            continue;
        if (has_device)
            shader_rid((render_shader)i);
        else
            preprocess((render_shader)i);
    }
}

bool shaders_are_compiled(shader_set wanted)
{
    return !(wanted & ~atomic_load(&compiled));
}

void shaders_compile_one(shader_set wanted)
{
    for (int i = 0; i < SHADER_COUNT; i++) {
        if (!shaders_are_compiled(wanted & SHADER_BIT(i))) {
            shader_rid((render_shader)i);
            return;
        }
    }
}

void render_free_shaders(void)
{
    if (gd_object_at(root_id))
        gd_Object_disconnect(gd_object_at(root_id), "tree_exiting", at_quit);
    gd_free(&at_quit);
    root_id = 0;
    for (int i = 0; i < SHADER_COUNT; i++)
        gd_unref(atomic_exchange(&shaders[i], NULL));
    atomic_store(&compiled, 0);
}
