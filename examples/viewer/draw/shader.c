#include "shader.h"

#include <stdio.h>

static const char prelude[] =
    "#version 330 core\n"
    "#define AT_POSITION layout(location = 0)\n" /* as upload.h numbers them */
    "#define AT_NORMAL layout(location = 1)\n"
    "#define AT_UV0 layout(location = 2)\n"
    "#define AT_UV1 layout(location = 3)\n"
    "#define AT_UV2 layout(location = 4)\n"
    "#define AT_COLOR layout(location = 5)\n"
    "#define AT_WEIGHTS layout(location = 6)\n"
    "#define AT_BONES layout(location = 7)\n"
    "#define AT_CHUNK layout(location = 8)\n"
    "#define AT_DEPTH layout(location = 9)\n"
    "#define AT_BLEND layout(location = 10)\n"
    "#define AT_TRANSFORM layout(location = 11)\n"
    "#define AT_LIGHT layout(location = 14)\n"
    "uniform mat4 to_view, to_clip;\n"
    "uniform vec3 sun, up, sky;\n"
    "uniform float range, horizon, seconds;\n"
    "uniform mat3x4 lights[8];\n" /* each a point_light */
    "uniform int light_count;\n"
    "vec3 unit(vec3 v) { return v / max(length(v), 1e-6); }\n"
    "float sunward(vec3 normal) { return max(dot(unit(normal), sun), 0.0); }\n"
    "vec3 daylight(vec3 normal) {\n"
    "    return vec3(0.56, 0.58, 0.62) + vec3(0.62, 0.58, 0.48) * sunward(normal);\n"
    "}\n"
    "vec3 point_lights(vec3 point, vec3 normal) {\n"
    "    vec3 sum = vec3(0);\n"
    "    for (int i = 0; i < light_count; i++) {\n"
    "        vec3 way = lights[i][0].xyz - point;\n"
    "        float facing = max(dot(unit(normal), unit(way)), 0.0);\n"
    "        float left = 1.0 - smoothstep(lights[i][0].w, lights[i][1].w, length(way));\n"
    "        sum += left * (lights[i][2].rgb + facing * lights[i][1].rgb);\n"
    "    }\n"
    "    return min(sum, 1.0);\n"
    "}\n"
    "float highlight(vec3 point, vec3 normal, float sharpness) {\n"
    "    return pow(max(dot(unit(normal), unit(sun - unit(point))), 0.0), sharpness);\n"
    "}\n"
    "vec2 sphere_map(vec3 point, vec3 normal) {\n"
    "    return 0.5 + 0.5 * unit(reflect(unit(point), unit(normal)) + vec3(0, 0, 1)).xy;\n"
    "}\n"
    /* Thick where the loaded tiles end, but thin enough beyond them to leave the horizon's outline. */
    "float fog(vec3 point) {\n"
    "    float yards = length(point), start = 0.25 * range, end = min(1.25 * range, horizon);\n"
    "    return 0.65 * smoothstep(start, end, yards) + 0.35 * smoothstep(start, horizon, yards);\n"
    "}\n";

static void attach(GLuint program, GLenum stage, const char *source)
{
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, (const char *[]){prelude, source}, NULL);
    glCompileShader(shader);
    GLint compiled;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[2048];
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        fprintf(stderr, "roost-view: a shader did not compile: %s\n", log);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint shader_build(const char *vertex_source, const char *fragment_source)
{
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, vertex_source);
    attach(program, GL_FRAGMENT_SHADER, fragment_source);
    glLinkProgram(program);
    GLint linked;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked)
        return program;
    char log[2048];
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    fprintf(stderr, "roost-view: a shader did not link: %s\n", log);
    return 0;
}

static void set_direction(GLuint program, const char *name, view *from, vec3 in_game)
{
    vec3 in_view;
    glm_mat4_mulv3(from->game_to_view, in_game, 0, in_view);
    glUniform3fv(glGetUniformLocation(program, name), 1, in_view);
}

void shader_use(GLuint program, view *from)
{
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "to_view"), 1, GL_FALSE, from->world_to_view[0]);
    glUniformMatrix4fv(glGetUniformLocation(program, "to_clip"), 1, GL_FALSE, from->view_to_clip[0]);
    set_direction(program, "sun", from, (vec3){0.30F, 0.52F, 0.80F});
    set_direction(program, "up", from, GLM_ZUP);
    glUniform3f(glGetUniformLocation(program, "sky"), SKY_COLOR);
    glUniform1f(glGetUniformLocation(program, "range"), from->range);
    glUniform1f(glGetUniformLocation(program, "horizon"), from->horizon);
    glUniform1f(glGetUniformLocation(program, "seconds"), (float)(from->clock_ms / 1000));
    glUniform1i(glGetUniformLocation(program, "light_count"), from->light_count);
    glUniformMatrix3x4fv(glGetUniformLocation(program, "lights"), VIEW_LIGHTS, GL_FALSE,
                         (const GLfloat *)from->lights);
}

void shader_place(GLuint program, view *from, const roost_transform *placement)
{
    mat4 to_view;
    placement_to_view(from, placement, to_view);
    glUniformMatrix4fv(glGetUniformLocation(program, "to_view"), 1, GL_FALSE, to_view[0]);
}
