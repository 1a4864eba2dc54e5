/* The few shaders that draw everything. Compiling one can take longer than many frames and cannot be divided,
 * so all are made before the first load, and every scene shares them. */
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

/* Does nothing if they exist. */
void shaders_make(void);
gd_rid shader_rid(render_shader shader);

#endif
