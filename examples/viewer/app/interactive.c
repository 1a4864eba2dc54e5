/* The window's loop, with keyboard and mouse. */
#include "viewer.h"

#include "draw/pick.h"

#define FLY_SPEED 60.0F       /* yards a second */
#define HURRY 8.0F            /* times as fast */
#define TURN_RATE 0.2F        /* degrees a pixel */
#define LONGEST_STEP_MS 250.0 /* so that a stall does not fling the camera */

typedef struct controls {
    bool wants_quit, hides_overlay;
} controls;

static void press(viewer *app, controls *state, SDL_Keycode key)
{
    switch (key) {
    case SDLK_ESCAPE:
        state->wants_quit = true;
        break;
    case SDLK_t:
        travel_teleport(app);
        break;
    case SDLK_m:
        app->has_failed |= !stream_open(app, app->mode == MODE_SYNC ? MODE_ROOST : MODE_SYNC);
        break;
    case SDLK_o:
        state->hides_overlay = !state->hides_overlay;
        break;
    case SDLK_p:
        app->wishes.no_portals = !app->wishes.no_portals;
        break;
    case SDLK_LEFT:
    case SDLK_RIGHT:
        actor_step(app->show.node, key == SDLK_RIGHT);
        break;
    case SDLK_f:
        actor_attack(app->show.node);
        break;
    case SDLK_h:
        actor_change_hair(app->show.node);
        break;
    default:
        break;
    }
}

static void handle_events(viewer *app, controls *state)
{
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
        if (event.type == SDL_QUIT)
            state->wants_quit = true;
        else if (event.type == SDL_KEYDOWN && !event.key.repeat)
            press(app, state, event.key.keysym.sym);
        else if (event.type == SDL_MOUSEMOTION && event.motion.state)
            camera_turn(&app->eye, -TURN_RATE * (float)event.motion.xrel,
                        -TURN_RATE * (float)event.motion.yrel);
        else if (event.type == SDL_MOUSEWHEEL)
            app->show.zoom = glm_clamp(app->show.zoom * powf(0.9F, (float)event.wheel.y), 0.1F, 20);
    }
}

static void fly(viewer *app, double elapsed_ms)
{
    const Uint8 *held = SDL_GetKeyboardState(NULL);
    float speed = FLY_SPEED * (SDL_GetModState() & KMOD_SHIFT ? HURRY : 1);
    vec3 wish = {speed * (float)(held[SDL_SCANCODE_W] - held[SDL_SCANCODE_S]),
                 speed * (float)(held[SDL_SCANCODE_A] - held[SDL_SCANCODE_D]),
                 speed * (float)(held[SDL_SCANCODE_SPACE] - held[SDL_SCANCODE_C])};
    camera_fly(&app->eye, wish, (float)elapsed_ms / 1000);
}

static void draw(viewer *app, const controls *state)
{
    int width, height, x, y;
    SDL_GL_GetDrawableSize(app->screen.handle, &width, &height);
    frame_draw(app, width, height);
    if (!state->hides_overlay) {
        char remark[ROOST_MAX_PATH + 128] =
            "Left and Right change the sequence, dragging turns, the wheel zooms";
        SDL_GetMouseState(&x, &y);
        if (!app->files.model || app->wishes.is_building)
            pick_describe(&app->visible, app->world, &app->from, x, y, remark, sizeof remark);
        frame_draw_overlay(app, remark);
    }
    SDL_GL_SwapWindow(app->screen.handle);
}

int run_interactive(viewer *app)
{
    controls state = {0};
    if (app->wishes.time_ms > 0) {
        stream_finish(app);
        frame_advance(app, app->wishes.time_ms);
    }
    double last_ms = frame_clock_ms(CLOCK_MONOTONIC);
    while (!state.wants_quit && !app->has_failed) {
        double start_ms = frame_clock_ms(CLOCK_MONOTONIC);
        stream_frame(app);
        overlay_record(&app->panel, frame_clock_ms(CLOCK_MONOTONIC) - start_ms);
        double elapsed_ms = fmin(start_ms - last_ms, LONGEST_STEP_MS);
        last_ms = start_ms;
        fly(app, elapsed_ms);
        frame_advance(app, elapsed_ms);
        draw(app, &state);
        handle_events(app, &state);
    }
    return app->has_failed ? EXIT_BAD_DATA : EXIT_DONE;
}
