#include "ground.h"

#include "draw/shader.h"

#include <stdio.h>

#define SIDE (TILE_CELLS + 1)
#define INDEX_COUNT (6 * TILE_CELLS * TILE_CELLS)

/* One grid of indices serves every tile; positions come from the vertex's number and the height texture. */
static const char vertex_source[] =
    "uniform sampler2D heights;\n"
    "uniform vec2 north_west;\n"
    "out vec4 color_and_fog;\n"
    "const float cell = 1600.0 / 3.0 / 128.0;\n"
    "float height(ivec2 at) { return texelFetch(heights, clamp(at, 0, 128), 0).r; }\n"
    "void main() {\n"
    "    ivec2 at = ivec2(gl_VertexID % 129, gl_VertexID / 129), east = ivec2(1, 0), south = ivec2(0, 1);\n"
    "    vec2 span = cell * vec2(min(at + 1, 128) - max(at - 1, 0));\n"
    "    vec3 normal = normalize(vec3((height(at + south) - height(at - south)) / span.y,\n"
    "                                 (height(at + east) - height(at - east)) / span.x, 1));\n"
    "    vec2 place = north_west - cell * vec2(at.yx);\n"
    "    float mottle = fract(sin(dot(vec2(at & 127), vec2(12.9898, 78.233))) * 437.585);\n"
    "    vec3 grass = mix(vec3(0.27, 0.40, 0.17), vec3(0.32, 0.44, 0.18), mottle);\n"
    "    vec3 color = mix(vec3(0.42, 0.38, 0.32), grass, smoothstep(0.6, 0.85, normal.z));\n"
    "    vec4 p = to_view * vec4(place, height(at), 1);\n"
    "    color_and_fog = vec4(color * sunlight(mat3(to_view) * normal), fog(p.xyz));\n"
    "    gl_Position = to_clip * p;\n"
    "}\n";

static const char fragment_source[] =
    "in vec4 color_and_fog;\n"
    "out vec4 result;\n"
    "void main() { result = vec4(mix(color_and_fog.rgb, sky, color_and_fog.a), 1); }\n";

float yards_to_tiles(float yards)
{
    return ROOST_MAP_SIDE / 2.0F - yards / ROOST_TILE_YARDS;
}

float tiles_to_yards(float tiles)
{
    return (ROOST_MAP_SIDE / 2.0F - tiles) * ROOST_TILE_YARDS;
}

/* On a worker. */
static roost_code read_tile(void *user, roost_job *job, roost_error *error)
{
    const ground_tile *tile = user;
    char path[ROOST_MAX_PATH], shown[ROOST_MAX_PATH];
    snprintf(path, sizeof path, "world/maps/%s/%s_%d_%d.adt", tile->map, tile->map, tile->col, tile->row);
    void *bytes;
    size_t size;
    roost_code code = roost_job_read(job, path, &bytes, &size, error);
    if (code != ROOST_OK)
        return code == ROOST_NOT_FOUND ? ROOST_OK : code; /* the focus reports a missing tile */
    heights *result = roost_job_alloc(job, sizeof *result);
    if (!result)
        return ROOST_NO_MEMORY;
    const char *fault = heights_read(result, bytes, size);
    roost_job_free(job, bytes);
    if (fault) {
        snprintf(error->message, sizeof error->message, "%s: %s", roost_printable(shown, sizeof shown, path),
                 fault);
        return ROOST_CORRUPT;
    }
    roost_job_set_result(job, result);
    return ROOST_OK;
}

/* On the main thread, within the budget. */
static roost_code upload_tile(void *user, void *result)
{
    ground_tile *tile = user;
    tile->heights = result;
    if (!result)
        return ROOST_OK;
    glGenTextures(1, &tile->texture);
    glBindTexture(GL_TEXTURE_2D, tile->texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, SIDE, SIDE, 0, GL_RED, GL_FLOAT, result);
    return ROOST_OK;
}

static void drop_tile(ground_tile *tile, roost_streamer *streamer)
{
    if (!tile->request.id)
        return;
    roost_release(streamer, tile->request);
    glDeleteTextures(1, &tile->texture);
    tile->request = (roost_request){0};
    tile->heights = NULL;
    tile->texture = 0;
}

void ground_on_event(ground *land, roost_streamer *streamer, const roost_event *event)
{
    if (!event->tile || event->tile->col == ROOST_NO_TILE)
        return;
    ground_tile *tile = &land->tiles[event->tile->row][event->tile->col];
    if (event->type == ROOST_EVENT_TILE_RELEASED)
        drop_tile(tile, streamer);
    if (event->type != ROOST_EVENT_TILE_WANTED)
        return;
    roost_job_desc job = {
        .size = sizeof job, .name = "ground", .run = read_tile, .finish = upload_tile, .user = tile};
    roost_error error;
    if (roost_request_job(streamer, &job, &tile->request, &error) != ROOST_OK)
        fprintf(stderr, "roost-view: %s\n", error.message);
}

void ground_clear(ground *land, roost_streamer *streamer)
{
    for (int row = 0; row < ROOST_MAP_SIDE; row++)
        for (int col = 0; col < ROOST_MAP_SIDE; col++)
            drop_tile(&land->tiles[row][col], streamer);
}

float ground_height(const ground *land, const vec3 position)
{
    float south = yards_to_tiles(position[0]), east = yards_to_tiles(position[1]);
    if (!(south >= 0 && south < ROOST_MAP_SIDE && east >= 0 && east < ROOST_MAP_SIDE))
        return NAN;
    const heights *tile = land->tiles[(int)south][(int)east].heights;
    if (!tile)
        return NAN;
    return tile->at[lroundf(fmodf(south, 1) * TILE_CELLS)][lroundf(fmodf(east, 1) * TILE_CELLS)];
}

bool ground_init(ground *land, const char *map)
{
    for (int row = 0; row < ROOST_MAP_SIDE; row++)
        for (int col = 0; col < ROOST_MAP_SIDE; col++)
            land->tiles[row][col] = (ground_tile){.map = map, .col = col, .row = row};

    static const int corners[] = {0, SIDE, 1, 1, SIDE, SIDE + 1};
    uint16_t indices[INDEX_COUNT];
    for (int i = 0; i < INDEX_COUNT; i++)
        indices[i] = (uint16_t)(i / 6 / TILE_CELLS * SIDE + i / 6 % TILE_CELLS + corners[i % 6]);
    GLuint buffer;
    glGenVertexArrays(1, &land->vertex_array);
    glBindVertexArray(land->vertex_array);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);
    land->program = shader_build(vertex_source, fragment_source);
    return land->program != 0;
}

void ground_draw(const ground *land, view *from)
{
    shader_use(land->program, from, from->game_to_view);
    glBindVertexArray(land->vertex_array);
    GLint north_west = glGetUniformLocation(land->program, "north_west");
    for (int row = 0; row < ROOST_MAP_SIDE; row++) {
        for (int col = 0; col < ROOST_MAP_SIDE; col++) {
            if (!land->tiles[row][col].texture)
                continue;
            glBindTexture(GL_TEXTURE_2D, land->tiles[row][col].texture);
            glUniform2f(north_west, tiles_to_yards((float)row), tiles_to_yards((float)col));
            glDrawElements(GL_TRIANGLES, INDEX_COUNT, GL_UNSIGNED_SHORT, NULL);
        }
    }
}
