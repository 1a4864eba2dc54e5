#include "viewer.h"

#define LANDING_HEIGHT 170.0F /* yards above the ground: over the tallest trees */
#define EYE_HEIGHT 2.0F

/* Over the south of the tile, looking north across it. */
static void go_to_tile(viewer *app, tile_coord tile)
{
    app->eye.position[0] = tiles_to_yards((float)tile.row + 0.95F);
    app->eye.position[1] = tiles_to_yards((float)tile.col + 0.5F);
    app->eye.heading = 0;
    app->eye.pitch = -30;
    app->is_landing = true;
}

static void go_to_roost(viewer *app)
{
    world_roost_position(&app->files.generated, app->eye.position);
    glm_vec3_add(app->eye.position, (vec3){17, 9, 8}, app->eye.position);
    app->eye.heading = 200;
    app->eye.pitch = -9;
}

/* The map's start is on the ground. */
static void go_to_start(viewer *app)
{
    world_to_game(app->wishes.shared.settings.up_axis, app->map.start, app->eye.position);
    if (app->map.is_building) {
        app->eye.position[2] += EYE_HEIGHT;
        return;
    }
    glm_vec3_add(app->eye.position, (vec3){-1.5F * LANDING_HEIGHT, 0, LANDING_HEIGHT}, app->eye.position);
    app->eye.pitch = -30;
}

static bool refuse_tile(const viewer *app, tile_coord tile)
{
    vec3 start;
    world_to_game(app->wishes.shared.settings.up_axis, app->map.start, start);
    return complain(false, "--tile: %s has no tile %d,%d; try %d,%d", app->files.map, tile.col, tile.row,
                    (int)yards_to_tiles(start[1]), (int)yards_to_tiles(start[0]));
}

static bool is_orbiting(const viewer *app)
{
    return app->files.model && !app->wishes.has_camera;
}

bool travel_start(viewer *app)
{
    const options *wishes = &app->wishes;
    const roost_settings *settings = &wishes->shared.settings;
    if (is_orbiting(app)) {
        app->eye = (camera){.heading = 215, .pitch = -15};
        return true;
    }
    app->eye.range = ROOST_TILE_YARDS * (float)fmax(settings->load_radius, 1);
    app->eye.horizon = fmaxf(app->eye.range, ROOST_TILE_YARDS * (float)settings->horizon_radius);
    if (!app->files.model && !stream_read_map(app))
        return false;
    if (wishes->has_camera) {
        for (size_t i = 0; i < 3; i++)
            app->eye.position[i] = (float)wishes->camera[i];
        camera_turn(&app->eye, (float)wishes->camera[3], (float)wishes->camera[4]);
    } else if (wishes->shared.tile_count && !app->map.is_building) {
        tile_coord tile = wishes->shared.tiles[0];
        if (!atlas_has_tile(&app->map, tile.col, tile.row))
            return refuse_tile(app, tile);
        go_to_tile(app, tile);
    } else if (app->files.is_generated && !app->map.is_building) {
        go_to_roost(app);
    } else {
        go_to_start(app);
    }
    return true;
}

void travel_teleport(viewer *app)
{
    if (app->map.tile_count)
        go_to_tile(app, atlas_jump(&app->map, ++app->jumps));
}

void travel_settle(viewer *app)
{
    if (is_orbiting(app)) {
        showcase_aim(&app->show, &app->eye);
        return;
    }
    vec3 point;
    roost_ground ground;
    float *z = &app->eye.position[2];
    game_to_world(app->wishes.shared.settings.up_axis, app->eye.position, point);
    if (!roost_world_ground_at(app->world, point, &ground))
        return;
    if (app->is_landing)
        *z = ground.height + LANDING_HEIGHT;
    else if (roost_world_group_at(app->world, point, NULL) == ROOST_NONE) /* a cave lies under the ground */
        *z = fmaxf(*z, ground.height + EYE_HEIGHT);
    app->is_landing = false;
}
