/* The few shaders that draw everything, which every scene shares. Each is made with the first mesh that may
 * need it: on the worker as far as Godot allows, and the rest as one step of the main thread. */
#ifndef ROOST_GODOT_SHADERS_H
#define ROOST_GODOT_SHADERS_H

#include "binding/types.h"

typedef enum render_shader {
    SHADER_MODEL_OPAQUE,
    SHADER_MODEL_CUTOUT, /* also what is opaque and two-sided */
    SHADER_MODEL_MIX,
    SHADER_MODEL_MIX_DEPTH,
    SHADER_MODEL_ADD,
    SHADER_MODEL_MULTIPLY,
    SHADER_BUILDING_OPAQUE,
    SHADER_BUILDING_CUTOUT,
    SHADER_BUILDING_MIX,
    SHADER_TERRAIN,
    SHADER_LIQUID,
    SHADER_COUNT
} render_shader;

typedef uint32_t shader_set;
#define SHADER_BIT(shader) ((shader_set)1 << (shader))

/* On any thread. It compiles them too if the renderer has a device, which lets any thread do that. */
void shaders_stage(shader_set wanted, bool has_device);
bool shaders_are_compiled(shader_set wanted);
/* Compiles the first that is not yet. */
void shaders_compile_one(shader_set wanted);

/* Makes it on the spot if no mesh has brought it. */
gd_rid shader_rid(render_shader shader);

/* Before anything is drawn. */
void shaders_prepare_for_quit(void);

#endif
