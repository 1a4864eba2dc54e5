/* Real buildings against the answers of a separate reader. */
#include "fixture.h"

#include "support/corpus.h"

#include <cjson/cJSON.h>
#include <stdio.h>

TestSuite(building_corpus, .init = site_set_up, .fini = site_tear_down);

/* Twice the area of each, and how much of that faces as its first corner's normal does. */
static void add_triangles(const roost_mesh *mesh, const roost_building_draw *draw, double *area,
                          double *agreeing)
{
    for (size_t at = draw->first_index; at < draw->first_index + draw->index_count; at += 3) {
        const roost_building_vertex *a = vertex_at(mesh, mesh->indices[at]);
        const float *b = vertex_at(mesh, mesh->indices[at + 1])->position;
        const float *c = vertex_at(mesh, mesh->indices[at + 2])->position;
        double squared = 0;
        double facing = 0;
        for (int i = 0; i < 3; i++) {
            int j = (i + 1) % 3;
            int k = (i + 2) % 3;
            double cross = (double)(b[j] - a->position[j]) * (c[k] - a->position[k]) -
                           (double)(b[k] - a->position[k]) * (c[j] - a->position[j]);
            squared += cross * cross;
            facing += cross * a->normal[i];
        }
        *area += sqrt(squared);
        *agreeing += (facing > 0) == (site.options.winding == ROOST_WINDING_CCW) ? sqrt(squared) : 0;
    }
}

static void expect_answers(const cJSON *expected)
{
    const char *file = cJSON_GetStringValue(cJSON_GetObjectItem(expected, "file"));
    const roost_building *building = site_load(file);
    double interiors = 0;
    double area = 0;
    double agreeing = 0;
    double colliding = 0;
    double cells = 0;
    for (uint32_t i = 0; i < building->group_count; i++) {
        const roost_building_group *group = building->groups[i];
        interiors += (group->flags & ROOST_GROUP_INTERIOR) != 0;
        colliding += group->collision.triangle_count;
        cells += group->liquid ? group->liquid->cell_count : 0;
        for (uint32_t j = 0; j < group->draw_count; j++)
            add_triangles(group->mesh, &group->draws[j], &area, &agreeing);
    }
    const struct {
        const char *key;
        double value, tolerance;
    } answers[] = {{"groups", building->group_count, 0},
                   {"interior_groups", interiors, 0},
                   {"materials", building->material_count, 0},
                   {"portals", building->portal_count, 0},
                   {"doodads", building->doodad_count, 0},
                   {"triangles", building->triangle_count, 0},
                   {"surface_area", area / 2, area * 1e-5},
                   {"collision_triangles", colliding, 0},
                   {"liquid_cells", cells, 0}};
    for (size_t i = 0; i < GEN_COUNT(answers); i++) {
        double wanted = cJSON_GetNumberValue(cJSON_GetObjectItem(expected, answers[i].key));
        cr_expect(fabs(answers[i].value - wanted) <= answers[i].tolerance, "%s: %s is %g, not %g", file,
                  answers[i].key, answers[i].value, wanted);
    }
    cr_expect_gt(agreeing, 0.9 * area, "%s", file);
    for (uint32_t i = 0; i < building->doodad_count; i++)
        cr_assert_gt(building->doodads[i].group_count, 0, "%s: doodad %u", file, i);
}

Test(building_corpus, every_building_matches_with_either_axis_and_winding)
{
    char line[8192];
    (void)snprintf(line, sizeof line, "%s/expected_world.jsonl", corpus_or_skip());
    FILE *answers = fopen(line, "r");
    cr_assert_not_null(answers);
    size_t buildings = 0;
    while (fgets(line, sizeof line, answers)) {
        cJSON *expected = cJSON_Parse(line);
        const char *kind = cJSON_GetStringValue(cJSON_GetObjectItem(expected, "kind"));
        for (int is_turned = 0; kind && strcmp(kind, "building") == 0 && is_turned < 2;
             is_turned++, buildings++) {
            site.options.up_axis = is_turned ? ROOST_UP_Y : ROOST_UP_Z;
            site.options.winding = is_turned ? ROOST_WINDING_CW : ROOST_WINDING_CCW;
            expect_answers(expected);
        }
        cJSON_Delete(expected);
    }
    (void)fclose(answers);
    cr_assert_geq(buildings, 2 * 15);
}
