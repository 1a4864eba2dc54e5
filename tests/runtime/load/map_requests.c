/* roost_request_map and roost_request_map_list */
#include "runtime/host/host.h"

#include <generate/building.h>

#include <math.h>
#include <stdio.h>

HOST_SUITE(map_requests);

static roost_request ask_map(const char *name)
{
    roost_request request;
    const roost_map_desc desc = {.size = sizeof desc, .map = name};
    cr_assert_eq(roost_request_map(streamer(), &desc, &request, NULL), ROOST_OK);
    host.unanswered++;
    return request;
}

static roost_request ask_map_list(void)
{
    roost_request request;
    const roost_map_list_desc desc = {.size = sizeof desc};
    cr_assert_eq(roost_request_map_list(streamer(), &desc, &request, NULL), ROOST_OK);
    host.unanswered++;
    return request;
}

static float slope(const void *user, double x, double y)
{
    (void)user;
    return (float)(50 + x / 10 + y / 20);
}

/* The north half is holes and the rest is flooded, but for the chunk that `user` names. */
static void paint_lake(const void *user, gen_chunk *chunk)
{
    if (chunk->index == *(const uint32_t *)user)
        return;
    chunk->holes = chunk->index < 128 ? 0xFFFF : 0;
    chunk->liquid_count = 1;
    chunk->liquids[0] = (gen_liquid){.id = 1, .level = 900, .is_flat = true};
}

static void put_lake(uint32_t col, uint32_t dry_chunk)
{
    put_tile((gen_tile){col, 32, .ground = slope, .paint = paint_lake, .paint_user = &dry_chunk});
}

static void expect_start_in(const roost_map *map, uint32_t col, uint32_t chunk_col, uint32_t chunk_row)
{
    cr_expect_eq(floorf((32 - map->start[1] / ROOST_TILE_YARDS) * 16), (float)(col * 16 + chunk_col));
    cr_expect_eq(floorf((32 - map->start[0] / ROOST_TILE_YARDS) * 16), (float)(32 * 16 + chunk_row));
    cr_expect_float_eq(map->start[2], slope(NULL, map->start[0], map->start[1]), 0.01);
}

Test(map_requests, a_map_tells_listed_tiles_from_those_that_are_there)
{
    put_file(MAP_FILE, gen_wdt(&(gen_map){.tiles = {[0] = 0xFF, [32] = (uint64_t)7 << 31}}));
    for (uint32_t col = 31; col <= 34; col++)
        put_tile((gen_tile){col, 32, .ground = slope});
    const roost_map *map = completed(ask_map("VALE"))->map;
    cr_expect_str_eq(map->name, MAP);
    cr_expect(map->tile_count == 3 && map->tiles[0] == 0 && map->tiles[32] == (uint64_t)7 << 31);
    cr_expect(map->listed_tile_count == 11 && map->listed_tiles[0] == 0xFF);
    cr_expect(!map->is_building && !*map->building_path);
    expect_start_in(map, 32, 7, 7);
}

Test(map_requests, the_start_avoids_holes_water_and_damaged_tiles)
{
    put_file(MAP_FILE, gen_wdt(&(gen_map){.tiles = {[32] = (uint64_t)7 << 31}}));
    put_lake(31, ROOST_NONE);
    put_lake(32, ROOST_NONE);
    put_lake(33, 0x25);
    roost_request request = ask_map(MAP);
    expect_start_in(completed(request)->map, 33, 5, 2);
    release(request);
    settle();
    put_file("world/maps/vale/vale_33_32.adt", gen_wdt(&(gen_map){0}));
    file_at("world/maps/vale/vale_33_32.adt")->bytes.size = 5;
    expect_start_in(completed(ask_map(MAP))->map, 32, 7, 8);
    cr_expect_eq(host.message_count, 0);
}

Test(map_requests, a_map_of_one_building_starts_on_the_floor_of_a_room)
{
    gen_rooms rooms;
    gen_rooms_init(&rooms, 1);
    const gen_placement inn = {"Inn.wmo", .position = {100, 200, 30}, .heading = 90, .reach = {20, 20, 20}};
    put_file(MAP_FILE, gen_wdt(&(gen_map){.building = &inn}));
    set("up_axis", "y");
    roost_request request = ask_map(MAP);
    const roost_map *map = completed(request)->map;
    cr_expect(map->is_building && map->tile_count == 0);
    cr_expect_str_eq(map->building_path, "inn.wmo");
    cr_expect(map->start[0] == 100 && map->start[1] == 30 && map->start[2] == -200, "the middle of its box");
    release(request);
    settle();

    put_file("inn.wmo", gen_wmo_root(&rooms.building));
    put_file("inn_000.wmo", gen_wmo_group(&rooms.building, 0));
    put_file("inn_001.wmo", gen_wmo_group(&rooms.building, 1));
    map = completed(ask_map(MAP))->map;
    cr_expect(fabsf(map->start[0] - 100) < 4 && -map->start[2] > 201 && -map->start[2] < 209);
    cr_expect_float_eq(map->start[1], 30, 0.001);
}

Test(map_requests, the_list_has_the_folders_with_a_wdt_or_a_tile)
{
    const char *const paths[] = {"world/maps/vale/vale_1_2.adt", "world/maps/vale/vale_2_2.adt",
                                 "world/maps/cave/cave.wdt",     "world/maps/bare/bare.txt",
                                 "world/maps/odd/other.wdt",     "world/maps/loose.wdt"};
    for (size_t i = 0; i < GEN_COUNT(paths); i++)
        put_file(paths[i], gen_wdt(&(gen_map){0}));
    const roost_map_list *list = completed(ask_map_list())->map_list;
    cr_assert(list->count == 2 && list->is_complete);
    cr_expect_str_eq(list->names[0], "cave");
    cr_expect_str_eq(list->names[1], "vale");
    expect_failed(ask_map("vail"), ROOST_NOT_FOUND, "the maps are: cave vale");
}

Test(map_requests, a_source_that_cannot_list_still_shows_its_tiles)
{
    host.source.list = NULL;
    put_tile((gen_tile){.col = 3, .row = 4});
    const roost_map_list *list = completed(ask_map_list())->map_list;
    cr_expect(list->count == 0 && !list->is_complete);
    const roost_map *map = completed(ask_map(MAP))->map;
    cr_expect(map->tile_count == 1 && map->listed_tile_count == 1 && map->tiles[4] == 8);
    cr_expect_float_eq(map->start[0], 27.5 * ROOST_TILE_YARDS, 0.01, "without ground, the tile's middle");
    expect_failed(ask_map("vail"), ROOST_NOT_FOUND, "no tiles beside it");
}

static void list_many(void *user, const char *folder, roost_path_visitor visit, void *visitor_user)
{
    (void)user, (void)folder;
    for (unsigned i = 0; i <= ROOST_MAX_MAPS; i++) {
        char path[64];
        (void)snprintf(path, sizeof path, "world/maps/m%u/m%u.wdt", i, i);
        visit(visitor_user, path);
    }
}

Test(map_requests, wrong_wishes_are_refused)
{
    host.source.list = list_many;
    expect_failed(ask_map_list(), ROOST_OVER_LIMIT, "over the limit of 4096");
    roost_error error;
    roost_request request = {1};
    const roost_map_desc desc = {.size = sizeof desc, .map = "a/b"};
    expect_failure(roost_request_map(streamer(), &desc, &request, &error), ROOST_INVALID, error,
                   "only the name");
    cr_expect_eq(request.id, 0);
    expect_failure(roost_request_map_list(streamer(), NULL, NULL, &error), ROOST_INVALID, error, "NULL");
}
