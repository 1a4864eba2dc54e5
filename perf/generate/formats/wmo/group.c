/* WMO groups. They have no BSP tree. */
#include "wmo.h"

#include <string.h>

#define HEADER_AT 20 /* MOGP's payload */
#define YARDS_A_REPEAT 4
#define MOST_BATCH_QUADS (UINT16_MAX / 6)

typedef struct group_arrays {
    gen_bytes faces, indices, positions, normals, uvs[3], light, blend;
} group_arrays;

void wmo_normal(const float corners[4][3], vec3 normal)
{
    vec3 diagonals[2];
    for (int i = 0; i < 2; i++)
        glm_vec3_sub((float *)corners[i + 2], (float *)corners[i], diagonals[i]);
    glm_vec3_crossn(diagonals[0], diagonals[1], normal);
}

void wmo_group_box(const gen_group *group, vec3 box[2])
{
    glm_vec3_fill(box[0], group->quads.count ? INFINITY : 0);
    glm_vec3_fill(box[1], group->quads.count ? -INFINITY : 0);
    for (uint32_t i = 0; i < 4 * group->quads.count; i++) {
        float *corner = (float *)group->quads.items[i / 4].corners[i % 4];
        glm_vec3_minv(box[0], corner, box[0]);
        glm_vec3_maxv(box[1], corner, box[1]);
    }
}

gen_quad gen_quad_at(const float origin[3], const float across[3], const float up[3])
{
    gen_quad quad = {0};
    for (int i = 0; i < 3; i++) {
        quad.corners[0][i] = origin[i];
        quad.corners[1][i] = origin[i] + across[i];
        quad.corners[2][i] = origin[i] + across[i] + up[i];
        quad.corners[3][i] = origin[i] + up[i];
    }
    return quad;
}

static void append_vertices(group_arrays *out, const gen_quad *quad)
{
    vec3 normal;
    vec3 right;
    vec3 down;
    wmo_normal(quad->corners, normal);
    glm_vec3_sub((float *)quad->corners[1], (float *)quad->corners[0], right);
    glm_vec3_scale_as(right, 1.0F / YARDS_A_REPEAT, right);
    glm_vec3_cross(right, normal, down);
    for (int i = 0; i < 4; i++) {
        float *corner = (float *)quad->corners[i];
        gen_append(&out->positions, corner, 12);
        gen_append(&out->normals, normal, 12);
        for (int set = 0; set < 3; set++) {
            float scale = (float)(1 << set);
            gen_append(&out->uvs[set],
                       (float[]){scale * glm_vec3_dot(corner, right), scale * glm_vec3_dot(corner, down)}, 8);
        }
        wmo_append_color(&out->light, quad->light[i]);
        gen_append_u32(&out->blend, (uint32_t)quad->blend << 24);
    }
}

static void append_faces(group_arrays *out, const gen_quad *quad, uint32_t first_vertex, bool is_late)
{
    static const uint32_t corners[] = {0, 1, 2, 0, 2, 3};
    size_t size = is_late ? 2 : 1;
    uint16_t flags = quad->flags ? quad->flags : quad->is_hidden ? 0x8 : 0x20;
    uint16_t material = quad->is_hidden ? UINT16_MAX : quad->material;
    for (int i = 0; i < 6; i++)
        gen_append(&out->indices, &(uint32_t){first_vertex + corners[i]}, 2 * size);
    for (int i = 0; i < 4; i++)
        gen_append(&out->faces, i % 2 ? &material : &flags, size);
}

static bool shares_batch(const gen_quad *quad, const gen_quad *other)
{
    return !other->is_hidden && other->material == quad->material &&
           other->is_transition == quad->is_transition;
}

static void append_batches(gen_bytes *out, const gen_group *group, bool is_late)
{
    const gen_quad *quads = group->quads.items;
    gen_bytes batches = {0};
    uint16_t counts[3] = {0};
    for (uint32_t first = 0, end = 0; first < group->quads.count && !quads[first].is_hidden; first = end) {
        while (end < group->quads.count && end - first < MOST_BATCH_QUADS &&
               shares_batch(&quads[first], &quads[end]))
            end++;
        size_t at = gen_append(&batches, NULL, 24);
        gen_set_u16(&batches, at + 0x0A, is_late ? quads[first].material : 0);
        gen_set_u32(&batches, at + 0x0C, 6 * first);
        gen_set_u16(&batches, at + 0x10, 6 * (end - first));
        gen_set_u16(&batches, at + 0x12, 4 * first);
        gen_set_u16(&batches, at + 0x14, 4 * end - 1);
        gen_set_u16(&batches, at + 0x16, is_late ? 0x2 : (uint32_t)quads[first].material << 8);
        vec3 box[2];
        wmo_group_box(&(gen_group){.quads = {quads + first, end - first}}, box);
        for (size_t i = 0; !is_late && i < 6; i++)
            gen_set_u16(&batches, at + 2 * i,
                        (uint32_t)(int)(i < 3 ? floorf(box[0][i]) : ceilf(box[1][i - 3])));
        counts[quads[first].is_transition ? 0 : 1]++; /* as in converted files, none is filed as exterior */
    }
    memcpy(out->data + HEADER_AT + 0x28, counts, sizeof counts);
    chunk_take(out, "MOBA", &batches);
}

static void append_pool(gen_bytes *out, const gen_pool *pool)
{
    gen_bytes liquid = {0};
    gen_append(&liquid, (uint32_t[]){pool->cols + 1, pool->rows + 1, pool->cols, pool->rows}, 16);
    gen_append(&liquid, pool->origin, 12);
    gen_append_u16(&liquid, 0);
    for (uint32_t i = 0; i < (pool->cols + 1) * (pool->rows + 1); i++)
        gen_append(&liquid, (float[]){0, pool->origin[2]}, 8);
    gen_append(&liquid, pool->cells, (size_t)pool->cols * pool->rows);
    chunk_take(out, "MLIQ", &liquid);
}

static gen_bytes start_group(const gen_whole_building *building, uint32_t index)
{
    const gen_group *group = &building->groups.items[index];
    uint32_t name_at = 0;
    for (const gen_group *earlier = building->groups.items; earlier < group; earlier++)
        name_at += 1 + (earlier->name ? (uint32_t)strlen(earlier->name) : 0);
    uint32_t first_link = 0;
    uint32_t link_count = 0;
    for (uint32_t i = 0; i < building->portals.count; i++) {
        const gen_portal *portal = &building->portals.items[i];
        first_link += (uint32_t)(portal->front < index) + (portal->back < index);
        link_count += portal->front == index || portal->back == index;
    }
    uint32_t flags = group->flags | (group->has_light ? 0x4U : 0) | (group->lights.count ? 0x200U : 0) |
                     (group->doodads.count ? 0x800U : 0) | (group->pool.cols ? 0x1000U : 0) |
                     (group->has_blend ? 0x1000000U : 0) | (group->extra_uv_sets ? 0x2000000U : 0) |
                     (group->extra_uv_sets > 1 ? 0x40000000U : 0);
    vec3 box[2];
    wmo_group_box(group, box);
    gen_bytes out = {0};
    chunk_append(&out, "MVER", &(uint32_t){17}, 4);
    chunk_append(&out, "MOGP", (uint32_t[17]){name_at, 0, flags}, 68);
    memcpy(out.data + HEADER_AT + 0x0C, box, sizeof box);
    gen_set_u32(&out, HEADER_AT + 0x24, first_link | link_count << 16);
    gen_set_u32(&out, HEADER_AT + 0x34, group->liquid);
    return out;
}

static void take_if(bool is_wanted, gen_bytes *out, const char *tag, gen_bytes *payload)
{
    if (is_wanted)
        chunk_take(out, tag, payload);
    gen_bytes_free(payload);
}

gen_bytes gen_wmo_group(const gen_whole_building *building, uint32_t index)
{
    const gen_group *group = &building->groups.items[index];
    group_arrays arrays = {0};
    for (uint32_t i = 0; i < group->quads.count; i++) {
        append_vertices(&arrays, &group->quads.items[i]);
        append_faces(&arrays, &group->quads.items[i], 4 * i, building->is_late);
    }
    gen_bytes out = start_group(building, index);
    chunk_take(&out, building->is_late ? "MPY2" : "MOPY", &arrays.faces);
    chunk_take(&out, building->is_late ? "MOVX" : "MOVI", &arrays.indices);
    chunk_take(&out, "MOVT", &arrays.positions);
    chunk_take(&out, "MONR", &arrays.normals);
    chunk_take(&out, "MOTV", &arrays.uvs[0]);
    append_batches(&out, group, building->is_late);
    if (group->lights.count)
        chunk_append(&out, "MOLR", group->lights.items, (size_t)2 * group->lights.count);
    if (group->doodads.count)
        chunk_append(&out, "MODR", group->doodads.items, (size_t)2 * group->doodads.count);
    take_if(group->has_light, &out, "MOCV", &arrays.light);
    if (group->pool.cols)
        append_pool(&out, &group->pool);
    take_if(group->extra_uv_sets > 0, &out, "MOTV", &arrays.uvs[1]);
    take_if(group->extra_uv_sets > 1, &out, "MOTV", &arrays.uvs[2]);
    take_if(group->has_blend, &out, "MOCV", &arrays.blend);
    gen_set_u32(&out, HEADER_AT - 4, (uint32_t)out.size - HEADER_AT);
    return out;
}
