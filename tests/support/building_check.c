#include "building_check.h"

#include "require.h"

#include <generate/building.h>

#include <math.h>
#include <string.h>

#define OPTIONS_AT (20 + 0x3E) /* MOHD's number of detail levels, which Roost ignores */

roost_code test_build_building(test_context *test, const char *path, rst_bytes root_file,
                               test_group_source *source, void *user, rst_building_options options,
                               const roost_building **building)
{
    const roost_building_group *groups[ROOST_MAX_BUILDING_GROUPS];
    const rst_building_root *root;
    *building = NULL;
    roost_code code = rst_building_root_build(&test->context, path, root_file, &options, &root);
    uint32_t count = 0;
    for (; !code && count < rst_building_root_outline(root)->group_count; count++) {
        const char *group_path = rst_building_group_path(root, count);
        rst_bytes file = source(user, count, group_path);
        groups[count] = NULL;
        if (!file.data)
            continue;
        rst_group_meshes meshes;
        code = rst_building_group_build(&test->context, root, count, file, &groups[count], &meshes);
        REQUIRE(code ? !groups[count] && !meshes.walls && !meshes.liquid : groups[count] != NULL);
        if (!options.keep_meshes) {
            test->context.release(meshes.walls);
            test->context.release(meshes.liquid);
        }
        REQUIRE(!code || (test->error.code == code && strstr(test->error.message, ": ")));
        code = code == ROOST_NO_MEMORY || code == ROOST_CANCELLED ? code : ROOST_OK;
    }
    if (!code)
        code = rst_building_assemble(&test->context, root, groups, building);
    rst_building_root_release(root);
    for (uint32_t i = 0; i < count; i++)
        rst_building_group_release(groups[i]);
    return code;
}

static void check_floats(const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        REQUIRE(isfinite(values[i]));
}

static void check_within(const roost_box *box, const float point[3])
{
    for (int i = 0; i < 3; i++)
        REQUIRE(isfinite(box->min[i]) && isfinite(box->max[i]) && box->min[i] <= point[i] &&
                point[i] <= box->max[i]);
}

static void check_nested(const roost_box *outer, const roost_box *inner)
{
    check_within(inner, inner->min);
    check_within(outer, inner->min);
    check_within(outer, inner->max);
}

static const float *vertex_of(const roost_mesh *mesh, size_t at)
{
    REQUIRE(at < mesh->index_count);
    size_t index = mesh->index_size == 2 ? mesh->indices[at] : ((const uint32_t *)mesh->index_data)[at];
    REQUIRE(index < mesh->vertex_count);
    return (const float *)((const char *)mesh->vertex_data + index * mesh->layout.stride);
}

static void check_mesh(const roost_mesh *mesh)
{
    for (size_t i = 0; mesh && i < mesh->index_count; i++)
        vertex_of(mesh, i);
    for (size_t i = 0; mesh && i < (size_t)mesh->attribute_count * mesh->vertex_count; i++) {
        const roost_attribute *attribute = &mesh->attributes[i % mesh->attribute_count];
        const char *vertex =
            (const char *)mesh->vertex_data + i / mesh->attribute_count * mesh->layout.stride;
        if (attribute->type == ROOST_COMPONENT_FLOAT) {
            REQUIRE(attribute->offset + 4 * attribute->component_count <= mesh->layout.stride);
            check_floats((const float *)(vertex + attribute->offset), attribute->component_count);
        }
    }
}

static void check_geometry(const roost_building *building, const roost_building_group *group)
{
    uint32_t triangles = 0;
    for (const roost_building_draw *draw = group->draws; draw && draw < group->draws + group->draw_count;
         draw++) {
        REQUIRE(draw->material < building->material_count && draw->index_count && draw->index_count % 3 == 0);
        check_nested(&group->bounds, &draw->bounds);
        for (size_t i = 0; group->mesh && i < draw->index_count; i++)
            check_within(&draw->bounds, vertex_of(group->mesh, draw->first_index + i));
        triangles += draw->index_count / 3;
    }
    REQUIRE(triangles == group->triangle_count);
    check_mesh(group->mesh);
    if (group->liquid) {
        check_nested(&group->bounds, &group->liquid->bounds);
        check_mesh(group->liquid->mesh);
    }
    const roost_collision *collision = &group->collision;
    for (size_t i = 0; i < (size_t)3 * collision->triangle_count; i++) {
        REQUIRE(collision->indices[i] < collision->vertex_count);
        check_within(&collision->bounds, collision->positions + (size_t)3 * collision->indices[i]);
    }
}

static void check_group(const roost_building *building, uint32_t index)
{
    const roost_building_group *group = building->groups[index];
    REQUIRE(group->index == index && strlen(group->path) < ROOST_MAX_PATH && strlen(group->name) < SIZE_MAX);
    check_nested(&building->bounds, &group->bounds);
    for (int i = 0; i < 4; i++)
        REQUIRE(group->fogs[i] == ROOST_NONE || group->fogs[i] < building->fog_count);
    for (uint32_t i = 0; i < group->link_count; i++) {
        roost_portal_link link = group->links[i];
        REQUIRE(link.portal < building->portal_count && link.group < building->group_count &&
                abs(link.side) == 1);
    }
    for (uint32_t i = 0; i < group->light_count; i++)
        REQUIRE(group->lights[i] < building->light_count);
    for (uint32_t i = 0; i < group->doodad_count; i++) {
        REQUIRE(group->doodads[i] < building->doodad_count);
        const roost_building_doodad *doodad = &building->doodads[group->doodads[i]];
        uint32_t mentions = 0;
        for (uint32_t j = 0; j < doodad->group_count; j++)
            mentions += doodad->groups[j] == index;
        REQUIRE(mentions == 1);
    }
    check_geometry(building, group);
}

void test_check_building(const roost_building *building)
{
    for (uint32_t i = 0; i < building->group_count; i++)
        check_group(building, i);
    for (uint32_t i = 0; i < ROOST_BUILDING_LAYERS * building->material_count; i++) {
        uint32_t texture = building->materials[i / ROOST_BUILDING_LAYERS].textures[i % ROOST_BUILDING_LAYERS];
        REQUIRE(texture == ROOST_NONE || texture < building->texture_count);
    }
    for (uint32_t i = 0; i < building->texture_count + building->unused_texture_count; i++)
        REQUIRE(strlen(building->texture_paths[i]) <= ROOST_MAX_PATH);
    for (const roost_portal *portal = building->portals; portal < building->portals + building->portal_count;
         portal++) {
        check_floats(portal->plane, 4);
        for (size_t i = 0; i < portal->corner_count; i++)
            check_within(&portal->bounds, portal->corners + 3 * i);
    }
    for (uint32_t i = 0; i < building->doodad_count; i++)
        for (uint32_t j = 0; j < building->doodads[i].group_count; j++)
            REQUIRE(building->doodads[i].groups[j] < building->group_count);
    for (uint32_t i = 0; i < building->light_count; i++)
        check_floats(building->lights[i].position, 3);
    for (uint32_t i = 0; i < building->fog_count; i++)
        check_floats(building->fogs[i].start, 2);
}

void test_view_projection(const float eye[3], float heading, float matrix[16])
{
    const float rows[4][3] = {
        {sinf(heading), -cosf(heading), 0}, {0, 0, 1}, {0}, {cosf(heading), sinf(heading), 0}};
    for (int row = 0; row < 4; row++) {
        matrix[12 + row] = 0;
        for (int col = 0; col < 3; col++) {
            matrix[4 * col + row] = rows[row][col];
            matrix[12 + row] -= rows[row][col] * eye[col];
        }
    }
}

static void ask_everything(const roost_building *building)
{
    static const float points[][3] = {{-5, -3, 2}, {2, -3, 0.5F}, {2, 0.5F, 3}};
    for (size_t i = 0; i < GEN_COUNT(points); i++) {
        const float *at = points[i];
        uint32_t group = roost_building_group_at(building, NULL, at);
        REQUIRE(group == ROOST_NONE || group < building->group_count);
        roost_hit hit;
        if (roost_building_raycast(building, NULL,
                                   &(roost_ray){{at[0], at[1], at[2]}, {1, 0.1F, 0}, INFINITY}, &hit))
            REQUIRE(hit.part < building->group_count && hit.distance >= 0 && isfinite(hit.normal[0]));
        roost_liquid_level level;
        REQUIRE(!roost_building_liquid_at(building, NULL, at, &level) || isfinite(level.height));
        float matrix[16];
        bool visible[ROOST_MAX_BUILDING_GROUPS];
        test_view_projection(at, (float)i, matrix);
        roost_building_visible_groups(building, NULL, at, matrix, visible);
    }
}

typedef struct splitter {
    const uint8_t *next, *end;
    uint8_t *copy; /* of exactly its size, so that a sanitizer sees a read past its end */
} splitter;

static rst_bytes next_file(void *user, uint32_t index, const char *path)
{
    (void)index;
    (void)path;
    splitter *input = user;
    size_t size = (size_t)(input->end - input->next);
    const uint8_t *following = size ? memmem(input->next + 1, size - 1, "REVM", 4) : NULL;
    size = following ? (size_t)(following - input->next) : size;
    free(input->copy);
    input->copy = size ? malloc(size) : NULL;
    if (input->copy)
        memcpy(input->copy, input->next, size);
    input->next += size;
    return (rst_bytes){input->copy, size};
}

static roost_code check_building(test_context *test, const uint8_t *data, size_t size)
{
    unsigned bits = size > OPTIONS_AT ? data[OPTIONS_AT] : 0;
    rst_building_options options = {bits & 1 ? ROOST_UP_Y : ROOST_UP_Z,
                                    bits & 2 ? ROOST_WINDING_CW : ROOST_WINDING_CCW, !(bits & 4),
                                    !(bits & 8)};
    splitter input = {data, data + size, NULL};
    const roost_building *building;
    roost_code code = test_build_building(test, "sample.wmo", next_file(&input, 0, NULL), next_file, &input,
                                          options, &building);
    free(input.copy);
    if (!code) {
        test_check_building(building);
        ask_everything(building);
        REQUIRE(rst_building_size(building) == test->live_bytes);
    }
    roost_building_release(building);
    REQUIRE(test->live_blocks == 0);
    REQUIRE(!code || test->error.code == code);
    return code;
}

static gen_bytes sample_building(uint32_t number)
{
    gen_bytes all = {0};
    if (number > 1)
        return all;
    gen_rooms rooms;
    gen_rooms_init(&rooms, 1 + number);
    const gen_lamp lamp = {.reach = 5};
    rooms.building.lamps.items = &lamp;
    rooms.building.lamps.count = 1;
    rooms.building.flags = number ? 0xF : 0;
    rooms.building.is_late = number == 1;
    rooms.materials[0] = (gen_wall_material){{"a.blp", "b.blp", "c.blp"}, {1, 3, 5}, .shader = 7};
    rooms.quads[1][0].is_transition = rooms.quads[1][2].is_hidden = true;
    rooms.groups[0].quads.count = 1;
    rooms.groups[0].file_id = 9;
    rooms.groups[1].quads.count = 3;
    rooms.groups[1].lights.items = rooms.numbers;
    rooms.groups[1].lights.count = 1;
    rooms.groups[1].extra_uv_sets = 2 * number;
    rooms.groups[1].has_blend = number == 1;
    for (uint32_t i = 0; i < 3; i++) { /* the second sample lacks its last group */
        gen_bytes file = i ? gen_wmo_group(&rooms.building, i - 1) : gen_wmo_root(&rooms.building);
        gen_append(&all, file.data, file.size);
        gen_bytes_free(&file);
    }
    all.data[OPTIONS_AT] = number ? 3 : 0;
    return all;
}

const test_parser building_parser = {"building", check_building, sample_building};
