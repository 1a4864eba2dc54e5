/* Surveying a map and listing the maps, when memory is refused or the job is cancelled. */
#include "files/map_survey.h"
#include "files/map_files.h"
#include "runtime/files/fixture.h"

#include <generate/building.h>

TestSuite(map_survey, .init = stack_set_up, .fini = stack_tear_down, .timeout = 120);

static roost_code survey(const char *path)
{
    const rst_context *context = &stack.test.context;
    rst_map *wdt;
    roost_map *map = NULL;
    roost_code code = rst_map_load(stack.files, context, path, &wdt);
    if (!code)
        code = rst_map_survey(stack.files, context, path, wdt, ROOST_UP_Z, &map);
    cr_assert(code ? !map : map->start[2] == 5, "a refusal must not pass for a map without ground");
    context->release(wdt);
    context->release(map);
    return code;
}

static roost_code survey_all(void)
{
    roost_map_list *list;
    roost_code code = rst_map_list_load(stack.files, &stack.test.context, &list);
    stack.test.context.release(list);
    if (!code)
        code = survey("world/maps/vale/vale.wdt");
    return code ? code : survey("world/maps/inn/inn.wdt");
}

static float plateau(const void *user, double x, double y)
{
    (void)user, (void)x, (void)y;
    return 5;
}

Test(map_survey, survives_every_refusal)
{
    gen_rooms rooms;
    gen_rooms_init(&rooms, 1);
    const gen_map inn = {.building = &(gen_placement){"inn.wmo", .position = {0, 0, 5}}};
    const gen_tile tile = {1, 2, .ground = plateau, .chunk_count = 1};
    cr_assert(gen_save_building(stack.dir.path, "d/inn.wmo", &rooms.building));
    cr_assert(gen_save_and_free(stack.dir.path, "d/world/maps/inn/inn.wdt", gen_wdt(&inn)));
    cr_assert(gen_save_and_free(stack.dir.path, "d/world/maps/vale/vale_1_2.adt", gen_adt(&tile)));
    stack_open("d");
    cr_assert_eq(survey_all(), ROOST_OK, "%s", stack.test.error.message);
    stack_sweep("d", survey_all);
}
