#include "state.h"

#include "shader.h"
#include "textures.h"

/* By roost_blend. Fog fades a draw to the colour that leaves the picture unchanged. The first two blend
 * only while they fade out. */
static const struct blend_rule {
    GLenum source, destination;
    float fog[3];
} blend_rules[] = {
    [ROOST_BLEND_OPAQUE] = {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, {SKY_COLOR}},
    [ROOST_BLEND_ALPHA_KEY] = {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, {SKY_COLOR}},
    [ROOST_BLEND_ALPHA] = {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, {SKY_COLOR}},
    [ROOST_BLEND_ADD] = {GL_ONE, GL_ONE, {0, 0, 0}},
    [ROOST_BLEND_ADD_ALPHA] = {GL_SRC_ALPHA, GL_ONE, {0, 0, 0}},
    [ROOST_BLEND_MODULATE] = {GL_DST_COLOR, GL_ZERO, {1, 1, 1}},
    [ROOST_BLEND_MODULATE_2X] = {GL_DST_COLOR, GL_SRC_COLOR, {0.5F, 0.5F, 0.5F}},
    [ROOST_BLEND_PREMULTIPLIED] = {GL_ONE, GL_ONE_MINUS_SRC_ALPHA, {0, 0, 0}},
    [ROOST_BLEND_MODULATE_ADD] = {GL_DST_COLOR, GL_ONE, {0, 0, 0}},
};

static GLuint make_sampler(bool repeat_u, bool repeat_v)
{
    GLuint sampler;
    glGenSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, repeat_u ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, repeat_v ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    return sampler;
}

void samplers_init(sampler_set *samplers)
{
    for (int u = 0; u < 2; u++)
        for (int v = 0; v < 2; v++)
            samplers->by_repeat[u][v] = make_sampler(u, v);
    glGenTextures(1, &samplers->white);
    glBindTexture(GL_TEXTURE_2D, samplers->white);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &(uint32_t){UINT32_MAX});
}

void samplers_bind(const sampler_set *samplers, GLuint unit, roost_object texture, bool repeat_u,
                   bool repeat_v)
{
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture ? texture_name(texture) : samplers->white);
    glBindSampler(unit, samplers->by_repeat[repeat_u][repeat_v]);
}

static void set_capability(GLenum capability, bool is_on)
{
    if (is_on)
        glEnable(capability);
    else
        glDisable(capability);
}

void state_apply(uint32_t blend, bool blends, uint32_t flags, GLint fog_color)
{
    const struct blend_rule *rule = &blend_rules[blend];
    glUniform4f(fog_color, rule->fog[0], rule->fog[1], rule->fog[2], flags & ROOST_DRAW_NO_FOG ? 0.0F : 1.0F);
    glBlendFunc(rule->source, rule->destination);
    set_capability(GL_BLEND, blends);
    set_capability(GL_CULL_FACE, !(flags & ROOST_DRAW_TWO_SIDED));
    set_capability(GL_DEPTH_TEST, !(flags & ROOST_DRAW_NO_DEPTH_TEST));
    glDepthMask(!(flags & ROOST_DRAW_NO_DEPTH_WRITE));
}

void state_reset(void)
{
    glDisable(GL_BLEND);
    glDisable(GL_CULL_FACE);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL); /* a model's layers lie exactly on each other */
    glDepthMask(GL_TRUE);
}
