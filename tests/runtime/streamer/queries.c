/* Worlds, as a host gets them from a streamer. */
#include "runtime/host/host.h"

#include "support/corpus.h"
#include "support/triangle_soup.h"

#include <generate/building.h>

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#define ROCK "rock.m2"
#define INN "inn.wmo"
#define GROUND 7
#define READERS 2

static float level_ground(const void *user, double x, double y)
{
    (void)user, (void)x, (void)y;
    return GROUND;
}

static void paint_marsh(const void *user, gen_chunk *chunk)
{
    (void)user;
    chunk->area_id = 12;
    chunk->liquid_count = 1;
    chunk->liquids[0] = (gen_liquid){.id = 1, .level = GROUND + 1, .is_flat = true};
}

/* A square, 2 yards a side. */
static void put_rock(const char *path)
{
    gen_model model = gen_static_model(264, BARK, 2);
    model.collision_positions.items = (const float[]){-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
    model.collision_positions.count = 12;
    model.collision_indices.items = (const uint16_t[]){0, 1, 2, 0, 2, 3};
    model.collision_indices.count = 6;
    put_model(path, model);
}

static void put_inn(void)
{
    gen_rooms rooms;
    gen_rooms_init(&rooms, 1);
    put_file(INN, gen_wmo_root(&rooms.building));
    put_file("inn_000.wmo", gen_wmo_group(&rooms.building, 0));
    put_file("inn_001.wmo", gen_wmo_group(&rooms.building, 1));
    put_rock("chair.m2");
}

/* Tiles 31,32 and 32,32 meet at y = 0. Both list a rock and an inn that stand on that line. */
static void set_up(void)
{
    host_set_up();
    put_rock(ROCK);
    put_inn();
    put_file(MAP_FILE, gen_wdt(&(gen_map){.tiles[32] = 3ULL << 31}));
    for (uint32_t col = 31; col <= 32; col++)
        put_tile((gen_tile){col, 32,
                            .doodads = GEN_ITEMS(gen_placement, {ROCK, .id = 1, .position = {-50, 0, 20}}),
                            .buildings = GEN_ITEMS(gen_placement, {INN, .id = 2, .position = {-100, 0, 30}}),
                            .ground = level_ground, .paint = paint_marsh});
    host.renderer = (roost_renderer){.size = sizeof host.renderer};
    host.desc.content =
        ROOST_CONTENT_MODELS | ROOST_CONTENT_TERRAIN | ROOST_CONTENT_WATER | ROOST_CONTENT_BUILDINGS;
    host.desc.keep_queries = true;
}

TestSuite(queries, .init = set_up, .fini = host_tear_down, .timeout = 240);

static const roost_world *world_of(const char *map)
{
    const roost_world *world;
    roost_error error;
    if (roost_get_world(streamer(), map, &world, &error))
        cr_assert_fail("%s", error.message);
    return world;
}

/* The roost_content bits that a world shows on tile 32,32. What it shows must be right. Any thread. */
static uint32_t content_of(const roost_world *world)
{
    const roost_ray down = {{-50, -0.5F, 100}, {0, 0, -1}, INFINITY};
    roost_ground ground = {.height = GROUND, .area_id = 12};
    roost_liquid_level level = {.height = GROUND + 1};
    roost_hit hit = {.distance = 80};
    roost_collider rock = {.identity.id = 1};
    roost_collider inn = {.identity.id = 2};
    uint32_t content = 0;
    if (roost_world_ground_at(world, down.origin, &ground))
        content |= ROOST_CONTENT_TERRAIN;
    if (roost_world_liquid_at(world, down.origin, &level))
        content |= ROOST_CONTENT_WATER;
    if (roost_world_raycast(world, &down, ROOST_COLLIDER_MODEL, &hit, &rock))
        content |= ROOST_CONTENT_MODELS;
    if (roost_world_group_at(world, (const float[]){-95, -1, 31}, &inn) != ROOST_NONE)
        content |= ROOST_CONTENT_BUILDINGS;
    REQUIRE(ground.height == GROUND && ground.area_id == 12 && level.height == GROUND + 1);
    REQUIRE(fabsf(hit.distance - 80) < 0.01F && rock.identity.id == 1 && inn.identity.id == 2);
    return content;
}

static uint32_t content_now(const char *map)
{
    const roost_world *world = world_of(map);
    uint32_t content = content_of(world);
    roost_world_release(world);
    return content;
}

static uint32_t announced;

static void expect_announced_content(const roost_event *event)
{
    if (event->type != ROOST_EVENT_CONTENT_COMPLETE)
        return;
    announced |= event->content;
    cr_assert_eq(content_now(MAP) & announced, announced);
}

Test(queries, each_content_is_there_by_its_event)
{
    host.on_event = expect_announced_content;
    const roost_world *earlier = world_of(MAP);
    completed(ask_tile(32, 32));
    cr_assert_eq(announced, host.desc.content);
    cr_assert_eq(content_of(earlier), 0);
    roost_world_release(earlier);
}

Test(queries, a_world_has_only_its_map_and_needs_the_kept_data)
{
    completed(ask_tile(32, 32));
    cr_assert(content_now("VALE") == host.desc.content && content_now(NULL) == host.desc.content);
    cr_assert_eq(content_now("dale"), 0);
    host_stop();
    host.desc.keep_queries = false;
    const roost_world *world;
    roost_error error;
    expect_failure(roost_get_world(streamer(), MAP, &world, &error), ROOST_INVALID, error, "keep_queries");
}

static size_t placed_triangles_now(void)
{
    const roost_world *world = world_of(MAP);
    size_t count = roost_world_triangles(world, &(roost_box){{-200, -200, 0}, {200, 200, 99}},
                                         ROOST_COLLIDER_BUILDING | ROOST_COLLIDER_MODEL, NULL, 0);
    roost_world_release(world);
    return count;
}

Test(queries, what_two_tiles_list_counts_once_and_stays_with_either)
{
    roost_request first = ask_tile(31, 32);
    completed(first);
    size_t count = placed_triangles_now();
    cr_assert_eq(content_now(MAP), ROOST_CONTENT_MODELS | ROOST_CONTENT_BUILDINGS); /* they overhang */
    completed(ask_tile(32, 32));
    cr_assert_eq(placed_triangles_now(), count);
    release(first);
    settle();
    cr_assert_eq(placed_triangles_now(), count);
}

Test(queries, a_world_outlives_its_tiles_and_its_streamer)
{
    roost_request tile = ask_tile(32, 32);
    completed(tile);
    const roost_world *world = world_of(MAP);
    release(tile);
    roost_trim(streamer());
    settle();
    cr_assert(content_now(MAP) == 0 && content_of(world) == host.desc.content);
    cr_assert_gt(host_stop(), 0);
    cr_assert_eq(content_of(world), host.desc.content);
    roost_world_release(world);
}

static struct {
    pthread_mutex_t lock;
    const roost_world *latest;
    atomic_bool is_over;
    atomic_uint last_content[READERS];
} board = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void post(const roost_world *world)
{
    pthread_mutex_lock(&board.lock);
    const roost_world *earlier = board.latest;
    board.latest = world;
    pthread_mutex_unlock(&board.lock);
    roost_world_release(earlier);
}

static void *keep_asking(void *last_content)
{
    while (!board.is_over) {
        pthread_mutex_lock(&board.lock);
        const roost_world *world = roost_world_retain(board.latest);
        pthread_mutex_unlock(&board.lock);
        *(atomic_uint *)last_content = content_of(world);
        sched_yield(); /* so that this thread often has the last reference */
        roost_world_release(world);
    }
    return NULL;
}

static void stream_until_all_see(uint32_t content)
{
    do {
        frame();
        post(world_of(MAP));
        sched_yield();
    } while (board.last_content[0] != content || board.last_content[1] != content);
}

Test(queries, threads_ask_while_tiles_come_and_go)
{
    set("workers", "2");
    pthread_t readers[READERS];
    for (size_t i = 0; i < READERS; i++)
        cr_assert_eq(pthread_create(&readers[i], NULL, keep_asking, &board.last_content[i]), 0);
    for (int round = 0; round < 6; round++) {
        const roost_request tiles[] = {ask_tile(31, 32), ask_tile(32, 32)};
        stream_until_all_see(host.desc.content);
        release(tiles[0]);
        release(tiles[1]);
        roost_trim(streamer());
        stream_until_all_see(0);
    }
    board.is_over = true;
    for (size_t i = 0; i < READERS; i++)
        pthread_join(readers[i], NULL);
    post(NULL);
}

/* A renderer that only notes triangles: the terrain's as they are drawn, and the others' for collision. */
static triangle_soup given;
static roost_box region;

static roost_code note_mesh(void *user, const roost_mesh_info *info, roost_object *mesh)
{
    (void)user;
    if (info->mesh->kind == ROOST_MESH_TERRAIN)
        soup_add_mesh(&given, ROOST_COLLIDER_TERRAIN, info->mesh);
    *mesh = 1;
    return ROOST_OK;
}

static roost_code note_terrain(void *user, const roost_terrain_info *info, roost_object *terrain)
{
    (void)user;
    for (size_t i = 0; i < 3; i++) {
        region.min[i] = fminf(region.min[i], info->terrain->bounds.min[i]);
        region.max[i] = fmaxf(region.max[i], info->terrain->bounds.max[i]);
    }
    *terrain = 1;
    return ROOST_OK;
}

static roost_code note_models(void *user, const roost_batch_info *info, roost_object *batch)
{
    (void)user;
    for (uint32_t i = 0; info->asset && i < info->count; i++)
        soup_add_model(&given, info->asset->model, &info->transforms[i]);
    *batch = 1;
    return ROOST_OK;
}

static roost_code note_buildings(void *user, const roost_batch_info *info, roost_object *batch)
{
    (void)user;
    for (uint32_t i = 0; i < info->count; i++)
        soup_add_building(&given, info->building->building, &info->transforms[i]);
    *batch = 1;
    return ROOST_OK;
}

static void note_triangles(void)
{
    host.renderer.create_mesh = note_mesh;
    host.renderer.create_terrain = note_terrain;
    host.renderer.create_batch = host.renderer.create_placeholders = note_models;
    host.renderer.create_buildings = note_buildings;
    given.up = host.settings.up_axis == ROOST_UP_Y ? 1 : 2;
    region = (roost_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static void expect_what_was_given(uint32_t point_count)
{
    settle();
    const roost_world *world = world_of(NULL);
    soup_expect_world(&given, world, &region, point_count);
    soup_expect_box(&given, world, &region, ROOST_COLLIDER_BUILDING | ROOST_COLLIDER_MODEL);
    roost_world_release(world);
    soup_free(&given);
}

Test(queries, a_world_has_the_axes_and_the_winding_of_the_settings)
{
    host.settings.up_axis = ROOST_UP_Y;
    host.settings.winding = ROOST_WINDING_CW;
    note_triangles();
    ask_tile(31, 32);
    ask_tile(32, 32);
    expect_what_was_given(2000);
}

Test(queries, a_real_map_agrees_with_what_the_renderer_was_given)
{
    char folder[1024];
    (void)snprintf(folder, sizeof folder, "%s/shadowmoon", corpus_or_skip());
    host.desc.data_paths = (const char *const[]){folder};
    host.desc.data_path_count = 1;
    host.desc.source = NULL;
    note_triangles();
    for (int32_t i = 0; i < 4; i++) {
        roost_tile_desc tile = {sizeof tile, "shadowmoonvalley2", .col = 31 + i % 2, .row = 28 + i / 2};
        cr_assert_eq(roost_request_tile(streamer(), &tile, NULL, NULL), ROOST_OK);
        host.unanswered++;
    }
    expect_what_was_given(10000);
}
