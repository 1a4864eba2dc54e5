#include "shader.h"

#include <stdio.h>

static const char prelude[] =
    "#version 330 core\n"
    "uniform mat4 to_view, to_clip;\n"
    "uniform vec3 sun, sky;\n"
    "uniform float range;\n"
    "vec3 sunlight(vec3 normal) {\n"
    "    float facing = dot(normal, sun) / max(length(normal), 1e-6);\n"
    "    return vec3(0.56, 0.58, 0.62) + vec3(0.62, 0.58, 0.48) * max(facing, 0.0);\n"
    "}\n"
    "float fog(vec3 point) { return smoothstep(0.25, 1.0, length(point) / range); }\n";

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

void shader_use(GLuint program, view *from, mat4 to_view)
{
    vec3 sun;
    glm_mat4_mulv3(from->game_to_view, (vec3){0.30F, 0.52F, 0.80F}, 0, sun);
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "to_view"), 1, GL_FALSE, to_view[0]);
    glUniformMatrix4fv(glGetUniformLocation(program, "to_clip"), 1, GL_FALSE, from->view_to_clip[0]);
    glUniform3fv(glGetUniformLocation(program, "sun"), 1, sun);
    glUniform3f(glGetUniformLocation(program, "sky"), SKY_COLOR);
    glUniform1f(glGetUniformLocation(program, "range"), from->range);
}
