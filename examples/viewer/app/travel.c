#include "viewer.h"

#define LANDING_HEIGHT 170.0F /* yards above the ground: over the tallest trees */
#define LOWEST_HEIGHT 2.0F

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

bool travel_start(viewer *app)
{
    const options *wishes = &app->wishes;
    if (app->files.model) {
        app->eye = (camera){.heading = 215, .pitch = -15};
        return true;
    }
    /* The fog hides the edge of what is loaded. */
    app->eye.range = ROOST_TILE_YARDS * (float)fmax(wishes->shared.settings.load_radius, 1);
    atlas_read(&app->chart, app->streamer, app->files.map);
    if (wishes->has_camera) {
        for (size_t i = 0; i < 3; i++)
            app->eye.position[i] = (float)wishes->camera[i];
        camera_turn(&app->eye, (float)wishes->camera[3], (float)wishes->camera[4]);
    } else if (wishes->shared.tile_count) {
        tile_coord tile = wishes->shared.tiles[0];
        if (app->chart.tile_count && !app->chart.has_tile[tile.row][tile.col]) {
            tile_coord middle = atlas_middle(&app->chart);
            return complain(false, "--tile: %s has no tile %d,%d; try %d,%d", app->files.map, tile.col,
                            tile.row, middle.col, middle.row);
        }
        go_to_tile(app, tile);
    } else if (app->files.is_generated) {
        go_to_roost(app);
    } else {
        go_to_tile(app, atlas_middle(&app->chart));
    }
    return true;
}

void travel_teleport(viewer *app)
{
    if (app->chart.tile_count)
        go_to_tile(app, atlas_jump(&app->chart, ++app->jumps));
}

void travel_settle(viewer *app)
{
    if (app->files.model) {
        showcase_aim(&app->show, &app->eye);
        return;
    }
    float height = ground_height(&app->land, app->eye.position);
    if (isnan(height))
        return;
    float *z = &app->eye.position[2];
    *z = app->is_landing ? height + LANDING_HEIGHT : fmaxf(*z, height + LOWEST_HEIGHT);
    app->is_landing = false;
}
