/* Gives GDScript the CPU time of its thread, so that the benchmark can time the add-on from outside. */
#include "binding/class.h"
#include "binding/interface.h"

#include <time.h>

static gd_class clock_class = {.name = "ThreadClock", .parent = "Object"};

static gd_variant cpu_ms(void *self, const gd_variant *arguments)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return gd_from_float((double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6);
}

static void initialize(void *user, GDExtensionInitializationLevel level)
{
    if (level != GDEXTENSION_INITIALIZATION_SCENE)
        return;
    gd_add_class(&clock_class);
    gd_add_method(&clock_class, &(gd_method){.name = "cpu_ms", .call = cpu_ms, .result = GD_FLOAT});
}

static void deinitialize(void *user, GDExtensionInitializationLevel level)
{
    if (level == GDEXTENSION_INITIALIZATION_SCENE)
        gd_remove_class(&clock_class);
}

GDExtensionBool clock_init(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library,
                           GDExtensionInitialization *initialization)
{
    *initialization =
        (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, NULL, initialize, deinitialize};
    return gd_load(find, library);
}
