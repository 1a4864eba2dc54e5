#include "terrain.h"

#include "draw/shader.h"

#define BLEND_UNIT ROOST_TERRAIN_DRAW_TEXTURES

static const char vertex_source[] =
    "AT_POSITION in vec3 position;\n"
    "AT_NORMAL in vec3 normal;\n"
    "AT_CHUNK in float chunk;\n"
    "AT_COLOR in vec4 color;\n"
    "layout(std140) uniform tile { mat4 chunk_layers[256]; };\n" /* a column is a gpu_layer */
    "uniform vec3 corner, west;\n"
    "flat out mat4 layers;\n"
    "flat out vec2 square;\n" /* the chunk's column and row */
    "out vec2 cells;\n"       /* east and south of the chunk's corner, from 0 to 8 */
    "out vec3 tint, light, point, facing;\n"
    "void main() {\n"
    "    int number = int(chunk);\n"
    "    layers = chunk_layers[number];\n"
    "    square = vec2(number % 16, number / 16);\n"
    "    vec3 yards = corner - position;\n"
    "    cells = vec2(dot(yards, west), yards.x) * 0.24 - 8.0 * square;\n"
    "    tint = color.rgb * (255.0 / 127.0);\n"
    "    facing = mat3(to_view) * normal;\n"
    "    light = daylight(facing);\n"
    "    point = (to_view * vec4(position, 1)).xyz;\n"
    "    gl_Position = to_clip * vec4(point, 1);\n"
    "}\n";

static const char fragment_source[] =
    "uniform sampler2D ground[8], blend;\n"
    "flat in mat4 layers;\n"
    "flat in vec2 square;\n"
    "in vec2 cells;\n"
    "in vec3 tint, light, point, facing;\n"
    "out vec4 result;\n"
    /* GLSL 3.30 indexes samplers by constants only, and has no derivatives inside a branch. */
    "#define SLOT(n) if (slot == n) return textureGrad(ground[n], uv, dx, dy).rgb;\n"
    "vec3 sample_slot(int slot, vec2 uv, vec2 dx, vec2 dy) {\n"
    "    SLOT(0) SLOT(1) SLOT(2) SLOT(3) SLOT(4) SLOT(5) SLOT(6) SLOT(7)\n"
    "    return vec3(0.5);\n"
    "}\n"
    "void main() {\n"
    /* Never past the centres of the square's outer texels, or the next chunk's weights would bleed in. */
    "    vec2 texel = 0.5 + 63.0 * clamp(cells / 8.0, 0.0, 1.0);\n"
    "    vec4 stored = texture(blend, (vec2(64.0 * square.x, 0) + texel) / vec2(1024, 64));\n"
    "    vec4 weights = vec4(1.0 - stored.r - stored.g - stored.b, stored.rgb);\n"
    "    vec3 lit = light * (1.0 - 0.3 * stored.a) + point_lights(point, facing), sum = vec3(0);\n"
    "    vec2 dx = dFdx(cells), dy = dFdy(cells);\n"
    "    int count = weights.w > 0.0 ? 4 : weights.z > 0.0 ? 3 : weights.y > 0.0 ? 2 : 1;\n"
    "    for (int i = 0; i < count; i++) {\n"
    "        vec4 layer = layers[i];\n"
    "        float scale = abs(layer.y);\n"
    "        vec2 uv = cells * scale + seconds * layer.zw;\n"
    "        vec3 color = sample_slot(int(layer.x), uv, dx * scale, dy * scale);\n"
    "        sum += weights[i] * color * (layer.y < 0.0 ? vec3(1.5) : lit);\n"
    "    }\n"
    "    result = vec4(mix(sum * tint, sky, fog(point)), 1);\n"
    "}\n";

bool terrain_init(terrain_painter *painter, const sampler_set *samplers)
{
    GLuint program = shader_build(vertex_source, fragment_source);
    if (!program)
        return false;
    *painter = (terrain_painter){program, samplers};
    glUseProgram(program);
    glUniform1iv(glGetUniformLocation(program, "ground"), ROOST_TERRAIN_DRAW_TEXTURES,
                 (GLint[]){0, 1, 2, 3, 4, 5, 6, 7});
    glUniform1i(glGetUniformLocation(program, "blend"), BLEND_UNIT);
    glUniformBlockBinding(program, glGetUniformBlockIndex(program, "tile"), BLOCK_LAYERS);
    return true;
}

/* One call for all of a draw's chunks that are in sight and in this row. Returns how many they are. */
static uint32_t draw_chunks(const roost_terrain_info *info, const roost_terrain_draw *draw, uint32_t row,
                            const gpu_mesh *mesh, view *from)
{
    const roost_terrain *terrain = info->terrain;
    const void *starts[ROOST_TILE_CHUNKS];
    GLsizei lengths[ROOST_TILE_CHUNKS], ranges = 0;
    uint32_t seen = 0, end = ROOST_NONE;
    for (uint32_t i = 0; i < draw->chunk_count; i++) {
        uint32_t index = terrain->chunk_order[draw->first_chunk + i];
        const roost_terrain_chunk *chunk = &terrain->chunks[index];
        if (index / CHUNKS_IN_A_ROW != row || !chunk->index_count || !view_has_box(from, &chunk->bounds))
            continue;
        if (!ranges || chunk->first_index != end) {
            starts[ranges] = mesh_offset(mesh, chunk->first_index);
            lengths[ranges++] = 0;
        }
        lengths[ranges - 1] += (GLsizei)chunk->index_count;
        end = chunk->first_index + chunk->index_count;
        seen++;
    }
    if (!ranges)
        return 0;
    if (info->blend) {
        glActiveTexture(GL_TEXTURE0 + BLEND_UNIT);
        glBindTexture(GL_TEXTURE_2D, texture_strip_name(info->blend, row));
    }
    glMultiDrawElements(GL_TRIANGLES, lengths, mesh->index_type, starts, ranges);
    return seen;
}

static uint32_t draw_tile(const terrain_painter *painter, const terrain_node *node, view *from)
{
    const roost_terrain *terrain = node->info.terrain;
    const gpu_mesh *mesh = mesh_bind(node->info.mesh);
    glUniform3fv(glGetUniformLocation(painter->program, "corner"), 1, terrain->corner);
    glBindBufferBase(GL_UNIFORM_BUFFER, BLOCK_LAYERS, node->layers);
    samplers_bind(painter->samplers, BLEND_UNIT, 0, false, false); /* each row binds its strip */
    uint32_t seen = 0;
    for (uint32_t i = 0; i < terrain->draw_count; i++) {
        const roost_terrain_draw *draw = &terrain->draws[i];
        for (uint32_t slot = 0; slot < draw->texture_count; slot++)
            samplers_bind(painter->samplers, slot, node->info.textures[draw->textures[slot]], true, true);
        for (uint32_t row = 0; row < CHUNKS_IN_A_ROW; row++)
            seen += draw_chunks(&node->info, draw, row, mesh, from);
    }
    return seen;
}

uint32_t terrain_draw(const terrain_painter *painter, const scene *nodes, view *from)
{
    vec3 west;
    game_to_world(from->up_axis, GLM_YUP, west);
    shader_use(painter->program, from);
    glUniform3fv(glGetUniformLocation(painter->program, "west"), 1, west);
    glEnable(GL_CULL_FACE);
    uint32_t seen = 0;
    for (const terrain_node *node = nodes->terrains.first; node; node = node->link.next)
        if (node->info.terrain->triangle_count && view_has_box(from, &node->info.terrain->bounds))
            seen += draw_tile(painter, node, from);
    state_reset();
    return seen;
}
