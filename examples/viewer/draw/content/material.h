/* The program that draws models, and the OpenGL state that each of a model's draws asks for. */
#ifndef VIEWER_MATERIAL_H
#define VIEWER_MATERIAL_H

#include "draw/state.h"

#define PALETTE_BONES 256U /* all that a vertex's 8-bit index can reach */

typedef struct material_program {
    GLuint program;
    GLuint palette; /* a uniform buffer of bones */
    const sampler_set *samplers;
    GLint skinned, color, cutoff, keyed, lit, fog_color, layer_count, layers, uv_transforms;
} material_program;

bool material_init(material_program *program, const sampler_set *samplers);

/* Sets the bones for the draws that follow; with none, they are not skinned. */
void material_set_bones(const material_program *program, const roost_transform *bones, uint32_t count);

/* Whether the draw needs what is behind it, and so belongs after the solid ones. */
bool material_blends(const roost_draw *draw, const roost_draw_pose *pose);

void material_apply(const material_program *program, const roost_asset *asset, const roost_draw *draw,
                    const roost_draw_pose *pose);

#endif
