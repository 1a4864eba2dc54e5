#include "overlay.h"

#include "shader.h"

#include <stb_ds.h>
#include <stb_easy_font.h>
#include <stdio.h>

/* Lengths are in the font's units, from the top left. */
#define MARGIN 6.0F
#define GRAPH_HEIGHT 60.0F
#define BUDGETS_SHOWN 4.0F /* the graph's height */

typedef struct rgba {
    uint8_t channels[4];
} rgba;

/* As stb_easy_font writes it. */
typedef struct corner {
    float x, y, z;
    rgba color;
} corner;

static const rgba white = {{255, 255, 255, 255}}, shade = {{0, 0, 0, 150}};
static const rgba in_budget = {{90, 220, 110, 255}}, over_budget = {{255, 80, 60, 255}};

static const char vertex_source[] = "layout(location = 0) in vec2 position;\n"
                                    "layout(location = 1) in vec4 color;\n"
                                    "uniform vec2 scale;\n"
                                    "out vec4 tint;\n"
                                    "void main() {\n"
                                    "    tint = color;\n"
                                    "    gl_Position = vec4(position * scale + vec2(-1, 1), 0, 1);\n"
                                    "}\n";

static const char fragment_source[] = "in vec4 tint;\n"
                                      "out vec4 result;\n"
                                      "void main() { result = tint; }\n";

bool overlay_init(overlay *panel)
{
    panel->program = shader_build(vertex_source, fragment_source);
    glGenVertexArrays(1, &panel->vertex_array);
    glBindVertexArray(panel->vertex_array);
    glGenBuffers(1, &panel->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, panel->buffer);
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, sizeof(corner), NULL);
    glEnableVertexAttribArray(1);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(corner), (void *)offsetof(corner, color));
    return panel->program != 0;
}

void overlay_record(overlay *panel, double streaming_ms)
{
    panel->frame_ms[panel->frames++ % OVERLAY_FRAMES] = (float)streaming_ms;
}

static void add_rectangle(corner **triangles, float x, float y, float width, float height, rgba color)
{
    static const float across[] = {0, 1, 1, 0, 1, 0}, down[] = {0, 0, 1, 0, 1, 1};
    for (size_t i = 0; i < 6; i++)
        arrput(*triangles, ((corner){x + across[i] * width, y + down[i] * height, 0, color}));
}

static void add_text(corner **triangles, float x, float y, const char *text)
{
    corner quads[4096][4];
    char ascii[1024];
    snprintf(ascii, sizeof ascii, "%s", text);
    for (char *c = ascii; *c; c++)
        if (*c != '\n' && (*c < ' ' || *c > '~')) /* the font reads past its table for anything else */
            *c = '?';
    add_rectangle(triangles, x - 3, y - 3, (float)stb_easy_font_width(ascii) + 6,
                  (float)stb_easy_font_height(ascii) + 2, shade);
    int count = stb_easy_font_print(x, y, ascii, NULL, quads, sizeof quads);
    for (int i = 0; i < count; i++) {
        const corner *from = &quads[i][0], *to = &quads[i][2];
        add_rectangle(triangles, from->x, from->y, to->x - from->x, to->y - from->y, white);
    }
}

static void add_graph(corner **triangles, const overlay *panel, float bottom, float budget_ms)
{
    float top_ms = BUDGETS_SHOWN * (budget_ms > 0 ? budget_ms : 4), worst_ms = 0;
    add_rectangle(triangles, MARGIN - 3, bottom - GRAPH_HEIGHT, OVERLAY_FRAMES + 6, GRAPH_HEIGHT, shade);
    for (uint32_t i = 0; i < OVERLAY_FRAMES; i++) {
        float ms = panel->frame_ms[(panel->frames + i) % OVERLAY_FRAMES];
        float height = fminf(ms / top_ms, 1) * GRAPH_HEIGHT;
        add_rectangle(triangles, MARGIN + (float)i, bottom - height, 1, height,
                      budget_ms > 0 && ms > budget_ms ? over_budget : in_budget);
        worst_ms = fmaxf(worst_ms, ms);
    }
    char label[96];
    int length = snprintf(label, sizeof label, "streaming a frame: worst %.2f ms", worst_ms);
    if (budget_ms > 0) {
        snprintf(label + length, sizeof label - (size_t)length, ", budget %g ms", budget_ms);
        add_rectangle(triangles, MARGIN, bottom - GRAPH_HEIGHT / BUDGETS_SHOWN, OVERLAY_FRAMES, 0.5F, white);
    }
    add_text(triangles, MARGIN, bottom - GRAPH_HEIGHT - 11, label);
}

void overlay_draw(const overlay *panel, const view *from, const char *text, double budget_ms)
{
    float zoom = fmaxf(1, floorf((float)from->height / 360)); /* pixels to a unit */
    float width = (float)from->width / zoom, height = (float)from->height / zoom;
    corner *triangles = NULL;
    add_text(&triangles, MARGIN, MARGIN, text);
    if (panel->frames)
        add_graph(&triangles, panel, height - MARGIN, (float)budget_ms);

    glUseProgram(panel->program);
    glUniform2f(glGetUniformLocation(panel->program, "scale"), 2 / width, -2 / height);
    glBindVertexArray(panel->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, panel->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(arrlenu(triangles) * sizeof(corner)), triangles,
                 GL_STREAM_DRAW);
    glDisable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)arrlen(triangles));
    arrfree(triangles);
}
