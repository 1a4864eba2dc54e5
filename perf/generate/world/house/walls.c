#include "walls.h"

#define PATCH_YARDS 1.25F
#define DETAIL_YARDS 1.6F   /* which gives a house as many vertices as a real one has */
#define UNEVEN_YARDS 0.015F /* either way: less than any two faces lie apart */
#define DAYLIGHT_YARDS 9.0F /* in from a door */

static void add_quad(walls *group, surface material, gen_quad quad)
{
    quad.material = (uint16_t)material;
    gen_append(&group->quads[material], &quad, sizeof quad);
}

/* Smooth, and decided by the place alone, so that panels stay joined. */
static vec3s unevenness(uint32_t seed, vec3s at)
{
    float phase = (float)(seed % 1024);
    return glms_vec3_scale(XYZ(sinf(phase + 1.3F * at.y + 0.9F * at.z),
                               sinf(phase + 1.1F * at.z + 0.7F * at.x),
                               sinf(phase + 0.8F * at.x + 1.2F * at.y)),
                           UNEVEN_YARDS);
}

static int patches_along(const walls *group, vec3s edge)
{
    if (!group->detail && !group->is_indoors)
        return 1;
    return (int)ceilf(glms_vec3_norm(edge) / (group->detail ? DETAIL_YARDS : PATCH_YARDS));
}

void walls_panel(walls *group, surface material, vec3s origin, vec3s across, vec3s up)
{
    int cols = patches_along(group, across);
    int rows = patches_along(group, up);
    for (int i = 0; i < cols * rows; i++) {
        gen_quad quad = {0};
        for (int corner = 0; corner < 4; corner++) {
            int col = i % cols + (corner == 1 || corner == 2);
            int row = i / cols + (corner >= 2);
            vec3s at = moved(moved(origin, across, (float)col / (float)cols), up, (float)row / (float)rows);
            if (group->detail)
                at = glms_vec3_add(at, unevenness(group->detail, at));
            glm_vec3_copy(at.raw, quad.corners[corner]);
        }
        add_quad(group, material, quad);
    }
}

void walls_gable(walls *group, surface material, vec3s origin, vec3s across, float height)
{
    vec3s to_top = moved(XYZ(0, 0, height), across, 0.5F);
    gen_quad quad = gen_quad_at(origin.raw, across.raw, to_top.raw);
    glm_vec3_copy(quad.corners[3], quad.corners[2]);
    add_quad(group, material, quad);
}

void walls_prism(walls *group, surface material, vec3s origin, vec3s x, vec3s y, vec3s z)
{
    const vec3s far = glms_vec3_add(origin, glms_vec3_add(x, y));
    walls_panel(group, material, origin, x, z);
    walls_panel(group, material, glms_vec3_add(origin, x), y, z);
    walls_panel(group, material, far, glms_vec3_negate(x), z);
    walls_panel(group, material, glms_vec3_add(origin, y), glms_vec3_negate(y), z);
    walls_panel(group, material, glms_vec3_add(origin, z), x, y);
    walls_panel(group, material, origin, y, x);
}

void walls_block(walls *group, surface material, vec3s from, vec3s to)
{
    vec3s size = glms_vec3_abs(glms_vec3_sub(to, from));
    walls_prism(group, material, glms_vec3_minv(from, to), XYZ(size.x, 0, 0), XYZ(0, size.y, 0),
                XYZ(0, 0, size.z));
}

void walls_light(const lighting *light, vec3s at, vec3s normal, uint8_t color[4])
{
    const gen_lamp *lamp = light->lamp;
    vec3s to_lamp = glms_vec3_sub(XYZ(lamp->position[0], lamp->position[1], lamp->position[2]), at);
    float facing = 0.65F + 0.35F * glms_vec3_dot(normal, glms_vec3_normalize(to_lamp));
    float strength = 0.42F * facing * (1 - ramp(glms_vec3_norm(to_lamp), 0, lamp->reach));
    for (int i = 0; i < 3; i++)
        color[i] = (uint8_t)(strength * (float)lamp->color[i]);
    color[3] = light->door
                   ? (uint8_t)(200 * (1 - ramp(glms_vec3_distance(at, *light->door), 0, DAYLIGHT_YARDS)))
                   : 0;
}

static void light_quad(gen_quad *quad, const lighting *light)
{
    vec3s corners[4];
    for (int i = 0; i < 4; i++)
        glm_vec3_copy(quad->corners[i], corners[i].raw);
    vec3s normal =
        glms_vec3_crossn(glms_vec3_sub(corners[1], corners[0]), glms_vec3_sub(corners[3], corners[0]));
    for (int i = 0; i < 4; i++)
        walls_light(light, corners[i], normal, quad->light[i]);
    quad->is_transition = light->door != NULL;
}

gen_bytes walls_finish(walls *group, const lighting *light)
{
    gen_bytes all = {0};
    for (int material = 0; material < SURFACE_COUNT; material++) {
        if (group->quads[material].size)
            gen_append(&all, group->quads[material].data, group->quads[material].size);
        gen_bytes_free(&group->quads[material]);
    }
    for (size_t at = 0; light && at < all.size; at += sizeof(gen_quad))
        light_quad((gen_quad *)(all.data + at), light);
    return all;
}
