/* A scripted trip that times each frame's calls into Roost, with their OpenGL uploads. */
#include "viewer.h"

#include <stb_ds.h>
#include <stdio.h>
#include <stdlib.h>

#define TELEPORT_FRAMES 120      /* between jumps */
#define FLIGHT_YARDS 8.0F        /* a frame */
#define FLIGHT_TURN_DEGREES 0.4F /* a frame: a circle about four tiles across */

/* Within a map that is loaded whole, a jump would stream next to nothing, so it leaves the map instead. */
static void jump(viewer *app)
{
    if (app->map.tile_count && roost_get_stats(app->streamer)->tiles >= app->map.tile_count)
        app->eye.position[0] -= copysignf(ROOST_MAP_SIDE / 2.0F * ROOST_TILE_YARDS, app->eye.position[0]);
    else
        travel_teleport(app);
}

static void follow_script(viewer *app, uint32_t frame)
{
    float hz = (float)app->wishes.hz;
    if (app->wishes.measure == MEASURE_FLIGHT) {
        app->eye.pitch = 0;
        camera_turn(&app->eye, FLIGHT_TURN_DEGREES, 0);
        camera_fly(&app->eye, (vec3){FLIGHT_YARDS * hz, 0, 0}, 1 / hz);
    } else if (frame && frame % TELEPORT_FRAMES == 0) {
        jump(app);
    }
    frame_advance(app, 1000 / hz);
}

static void draw_and_wait(viewer *app, double start_ms)
{
    int width, height;
    SDL_GL_GetDrawableSize(app->screen.handle, &width, &height);
    frame_draw(app, width, height);
    frame_draw_overlay(app, "measuring");
    SDL_GL_SwapWindow(app->screen.handle);
    glFinish(); /* or the next frame's uploads would be charged for this one's drawing */
    double left_ms = start_ms + 1000.0 / app->wishes.hz - frame_wall_ms();
    if (left_ms > 0)
        SDL_Delay((Uint32)lround(left_ms));
}

static int by_value(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void print_row(const char *name, double *samples)
{
    size_t count = arrlenu(samples);
    if (!count)
        return;
    qsort(samples, count, sizeof *samples, by_value);
    printf("%-8s %8.2f %8.2f %8.2f\n", name, samples[(count - 1) / 2], samples[(count * 99 + 99) / 100 - 1],
           samples[count - 1]);
}

int run_measurement(viewer *app)
{
    double *wall_ms = NULL, *cpu_ms = NULL;
    uint32_t frame = 0;
    for (; frame < app->wishes.frames && !app->has_failed && !SDL_QuitRequested(); frame++) {
        follow_script(app, frame);
        double cpu_start_ms = frame_cpu_ms();
        double start_ms = frame_wall_ms();
        bool had_work = stream_frame(app);
        double wall = frame_wall_ms() - start_ms;
        double cpu = frame_cpu_ms() - cpu_start_ms;
        if (had_work) {
            arrput(wall_ms, wall);
            arrput(cpu_ms, cpu);
        }
        overlay_record(&app->panel, wall);
        draw_and_wait(app, start_ms);
    }
    if (!app->has_failed) {
        printf("driver: %s, OpenGL %s\n", glGetString(GL_RENDERER), glGetString(GL_VERSION));
        printf("%s in %s mode: %zu of %u frames streamed, %.1f MB uploaded, %llu KB of textures held\n",
               measure_names[app->wishes.measure], mode_names[app->mode], arrlenu(wall_ms), frame,
               (double)roost_get_stats(app->streamer)->uploaded_bytes / 1048576,
               (unsigned long long)textures_held_bytes() / 1024);
        printf("%-8s %8s %8s %8s\n", "ms", "p50", "p99", "max");
        print_row("wall", wall_ms);
        print_row("cpu", cpu_ms);
    }
    arrfree(wall_ms);
    arrfree(cpu_ms);
    return app->has_failed ? EXIT_BAD_DATA : EXIT_DONE;
}
