/* The window's loop, with keyboard and mouse. */
#include "viewer.h"

#define FLY_SPEED 60.0F       /* yards a second */
#define HURRY 8.0F            /* times as fast */
#define LONGEST_STEP_MS 250.0 /* so that a stall does not fling the camera */

static void fly(viewer *app, double elapsed_ms)
{
    const Uint8 *held = SDL_GetKeyboardState(NULL);
    float speed = FLY_SPEED * (SDL_GetModState() & KMOD_SHIFT ? HURRY : 1);
    if (SDL_GetModState() & KMOD_CTRL) /* D is then for duplicating */
        speed = 0;
    vec3 wish = {speed * (float)(held[SDL_SCANCODE_W] - held[SDL_SCANCODE_S]),
                 speed * (float)(held[SDL_SCANCODE_A] - held[SDL_SCANCODE_D]),
                 speed * (float)(held[SDL_SCANCODE_SPACE] - held[SDL_SCANCODE_C])};
    camera_fly(&app->eye, wish, (float)elapsed_ms / 1000);
}

static void draw(viewer *app)
{
    static const char model_help[] =
        "Left and Right change the sequence, F attacks, H changes hair, dragging turns, the wheel zooms";
    int width, height;
    SDL_GL_GetDrawableSize(app->screen.handle, &width, &height);
    frame_draw(app, width, height);
    if (!app->input.hides_overlay) {
        pick_result picked = controls_pick(app);
        frame_draw_overlay(app, app->files.model && !app->wishes.is_building ? model_help : picked.text);
    }
    SDL_GL_SwapWindow(app->screen.handle);
}

int run_interactive(viewer *app)
{
    if (app->wishes.time_ms > 0) {
        stream_finish(app);
        frame_advance(app, app->wishes.time_ms);
    }
    double last_ms = frame_wall_ms();
    while (!app->input.wants_quit && !app->has_failed) {
        double start_ms = frame_wall_ms();
        stream_frame(app);
        overlay_record(&app->panel, frame_wall_ms() - start_ms);
        double elapsed_ms = fmin(start_ms - last_ms, LONGEST_STEP_MS);
        last_ms = start_ms;
        fly(app, elapsed_ms);
        frame_advance(app, elapsed_ms);
        draw(app);
        for (SDL_Event event; !app->has_failed && SDL_PollEvent(&event);)
            controls_handle(app, &event);
    }
    return app->has_failed ? EXIT_BAD_DATA : EXIT_DONE;
}
