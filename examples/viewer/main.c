/* roost-view: an SDL2 and OpenGL 3.3 renderer on Roost's public API. Start reading at renderer.c. */
#include "app/viewer.h"

#include <roost/jobs/program.h>
#include <stdio.h>
#include <stdlib.h>

#define MODEL_ZOOM 2.2F    /* the camera's distance, in radii */
#define BUILDING_ZOOM 1.5F /* less, since a building leaves the corners of its box empty */

static int run_screenshot(viewer *app)
{
    const options *wishes = &app->wishes;
    pick_result picked = {0};
    stream_settle(app);
    if (app->has_failed)
        return EXIT_BAD_DATA;
    frame_advance(app, wishes->time_ms);
    frame_draw(app, wishes->width, wishes->height);
    if (!roost_frame(app->streamer)->is_settled) { /* posing asked for an .anim file */
        stream_finish(app);
        frame_draw(app, wishes->width, wishes->height);
    }
    if (wishes->counts) {
        char counts[192];
        frame_describe_counts(app, counts, sizeof counts);
        puts(counts);
    }
    if (wishes->has_pick) {
        picked = pick_at(&app->visible, app->world, &app->from, (int)wishes->pick[0], (int)wishes->pick[1]);
        puts(*picked.text ? picked.text : "nothing");
    }
    if (wishes->overlay)
        frame_draw_overlay(app, picked.text);
    return window_save_png(wishes->screenshot, wishes->width, wishes->height) ? EXIT_DONE : EXIT_BAD_DATA;
}

static int run(viewer *app)
{
    app->show = (showcase){.wishes = &app->wishes,
                           .nodes = &app->nodes,
                           .zoom = app->wishes.is_building ? BUILDING_ZOOM : MODEL_ZOOM};
    if (!window_open(&app->screen, &app->wishes) || !data_open(&app->files, &app->wishes) ||
        !painter_init(&app->painter, !app->files.model) || !overlay_init(&app->panel) ||
        !stream_open(app, app->wishes.mode) || !travel_start(app))
        return EXIT_BAD_DATA;
    if (app->wishes.script)
        return run_script(app);
    if (app->wishes.screenshot)
        return run_screenshot(app);
    return app->wishes.measure == MEASURE_NOTHING ? run_interactive(app) : run_measurement(app);
}

int main(int argc, char **argv)
{
    static viewer app;
    rst_os_start_program();
    int status = options_parse(&app.wishes, argc, (const char **)argv);
    if (status != FLAGS_GO_ON)
        return status;
    status = run(&app);
    stream_close(&app);
    poses_free(&app.poses);
    editor_free(&app.edit);
    data_close(&app.files);
    window_close(&app.screen);
    flags_free(&app.wishes.shared);
    return status;
}
