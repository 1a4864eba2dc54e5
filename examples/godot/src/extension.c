/* The entry point that roost.gdextension names. */
#include "binding/class.h"
#include "binding/interface.h"
#include "model/model.h"
#include "render/render.h"
#include "world/world.h"

#include <roost_godot_export.h>

static const struct {
    gd_class *type;
    void (*add_members)(void);
} classes[] = {
    {&world_class, world_add_members},
    {&model_class, model_add_members},
    {&attachment_class, attachment_add_members},
};

#define CLASS_COUNT (sizeof classes / sizeof *classes)

static void initialize(void *user, GDExtensionInitializationLevel level)
{
    for (size_t i = 0; i < CLASS_COUNT; i++) {
        if (level == GDEXTENSION_INITIALIZATION_SCENE) {
            gd_add_class(classes[i].type);
            classes[i].add_members();
        } else if (level == GDEXTENSION_INITIALIZATION_EDITOR) {
            gd_publish_help(classes[i].type);
        }
    }
}

static void deinitialize(void *user, GDExtensionInitializationLevel level)
{
    if (level != GDEXTENSION_INITIALIZATION_SCENE)
        return;
    world_stop_all();
    render_free_shaders();
    for (size_t i = CLASS_COUNT; i-- > 0;)
        gd_remove_class(classes[i].type);
}

ROOST_GODOT_EXPORT GDExtensionBool roost_godot_init(GDExtensionInterfaceGetProcAddress find,
                                                    GDExtensionClassLibraryPtr library,
                                                    GDExtensionInitialization *initialization)
{
    *initialization =
        (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, NULL, initialize, deinitialize};
    return gd_load(find, library);
}
