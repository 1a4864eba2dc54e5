#include "fixture.h"

#include "support/corpus.h"
#include "support/require.h"

#include <stdio.h>

land_fixture land;

float land_hills(const void *user, double x, double y)
{
    (void)user;
    return (float)(40 * sin(x / 61) + 25 * cos(y / 37) + 3 * sin(x / 3 + y / 5));
}

void land_set_up(void)
{
    static char names[24][16];
    static const char *textures[24];
    for (uint32_t i = 0; i < GEN_COUNT(textures); i++) {
        (void)snprintf(names[i], sizeof names[i], "Tileset\\%u.BLP", i);
        textures[i] = names[i];
    }
    land = (land_fixture){
        .tile = {.col = 40, .row = 29, .ground = land_hills, .textures = GEN_ARRAY(textures)},
        .files = {.path = "a.adt", .tex_path = "a_tex0.adt"},
        .options = {.keep_queries = true, .keep_mesh = true, .keep_blend = true},
    };
    test_context_init(&land.test);
}

static void use(gen_bytes root, gen_bytes tex)
{
    gen_bytes_free(&land.root);
    gen_bytes_free(&land.tex);
    land.root = root;
    land.tex = tex;
}

void land_tear_down(void)
{
    use((gen_bytes){0}, (gen_bytes){0});
    roost_terrain_release(land.terrain);
    roost_liquid_release(land.liquid);
    REQUIRE(land.test.live_blocks == 0);
}

void land_write(void (*paint)(const void *user, gen_chunk *chunk))
{
    land.tile.paint = paint;
    use(gen_adt(&land.tile), (gen_bytes){0});
}

void land_write_split(void (*paint)(const void *user, gen_chunk *chunk))
{
    land.tile.paint = paint;
    use(gen_adt_root(&land.tile), gen_adt_tex0(&land.tile));
}

void land_load(const char *corpus_path)
{
    char full[1024];
    (void)snprintf(full, sizeof full, "%s/%s", corpus_or_skip(), corpus_path);
    FILE *stream = fopen(full, "rb");
    cr_assert_not_null(stream, "%s", full);
    use((gen_bytes){0}, (gen_bytes){0});
    char piece[65536];
    for (size_t size; (size = fread(piece, 1, sizeof piece, stream));)
        gen_append(&land.root, piece, size);
    (void)fclose(stream);
}

static void prepare(void)
{
    land.files.root = (rst_bytes){land.root.data, land.root.size};
    land.files.tex = (rst_bytes){land.tex.data, land.tex.size};
    land.test.warning_count = 0;
}

roost_code land_build(void)
{
    roost_mesh *mesh;
    roost_texture *blend;
    prepare();
    roost_terrain_release(land.terrain);
    roost_code code =
        rst_terrain_build(&land.test.context, &land.files, &land.options, &land.terrain, &mesh, &blend);
    if (land.terrain)
        terrain_check(land.terrain, mesh, blend);
    return code;
}

roost_code land_build_water(void)
{
    rst_liquid_options options = {land.options.up_axis, land.options.winding, land.options.keep_queries,
                                  true};
    roost_mesh *mesh;
    prepare();
    roost_liquid_release(land.liquid);
    roost_code code = rst_water_build(&land.test.context, &land.files, &options, &land.liquid, &mesh);
    if (land.liquid)
        liquid_check(land.liquid, mesh);
    return code;
}

size_t land_payload(const char *tag, uint32_t nth)
{
    const uint8_t *at = land.root.data;
    for (uint32_t i = 0; i <= nth; i++, at += 8) {
        at = memmem(at, land.root.size - (size_t)(at - land.root.data),
                    (char[]){tag[3], tag[2], tag[1], tag[0]}, 4);
        REQUIRE(at);
    }
    return (size_t)(at - land.root.data);
}

const roost_terrain_vertex *land_vertex(uint32_t chunk, uint32_t point)
{
    return (const roost_terrain_vertex *)land.terrain->mesh->vertex_data +
           (size_t)chunk * ROOST_CHUNK_VERTICES + point;
}

const uint8_t *land_texel(uint32_t chunk, uint32_t row, uint32_t column)
{
    const roost_texture *blend = land.terrain->blend;
    size_t texel = (chunk / 16 * 64 + row) * 1024 + chunk % 16 * 64 + column;
    return blend->bytes + (blend->width > 1 ? 4 * texel : 0);
}

void land_point(float point[3], double south, double east, float height)
{
    point[0] = (float)((32 - (land.tile.row + south / 128)) * GEN_TILE_YARDS);
    point[1] = (float)((32 - (land.tile.col + east / 128)) * GEN_TILE_YARDS);
    point[2] = height;
}

void triangle_normal(const roost_mesh *mesh, size_t at, double normal[3])
{
    const float *a = mesh_corner(mesh, at);
    const float *b = mesh_corner(mesh, at + 1);
    const float *c = mesh_corner(mesh, at + 2);
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3;
        int k = (i + 2) % 3;
        normal[i] =
            ((double)b[j] - a[j]) * ((double)c[k] - a[k]) - ((double)b[k] - a[k]) * ((double)c[j] - a[j]);
    }
}
