/* What the keys and the mouse do. */
#include "viewer.h"

#include <stdlib.h>

#define TURN_RATE 0.2F   /* degrees a pixel */
#define CLICK_PIXELS 4   /* a button that moves farther is a drag */
#define TURN_STEP 15.0F  /* degrees */
#define HEIGHT_STEP 1.0F /* yards */
#define FINE_STEP 0.1F   /* as a share of those, with Shift */

pick_result controls_pick(viewer *app)
{
    return pick_at(&app->visible, app->world, &app->from, app->input.x, app->input.y);
}

static void press_with_control(viewer *app, SDL_Keysym key)
{
    if (key.sym == SDLK_d)
        editor_duplicate(&app->edit, app->world, &app->from);
    else if (key.sym == SDLK_y || (key.sym == SDLK_z && key.mod & KMOD_SHIFT))
        editor_redo(&app->edit);
    else if (key.sym == SDLK_z)
        editor_undo(&app->edit);
}

static void press(viewer *app, SDL_Keysym key)
{
    float step = key.mod & KMOD_SHIFT ? FINE_STEP : 1;
    switch (key.sym) {
    case SDLK_ESCAPE:
        app->input.wants_quit = !app->edit.selected.exists;
        editor_select(&app->edit, &(pick_result){0});
        break;
    case SDLK_t:
        travel_teleport(app);
        break;
    case SDLK_m:
        app->has_failed |= !stream_open(app, app->mode == MODE_SYNC ? MODE_ROOST : MODE_SYNC);
        break;
    case SDLK_o:
        app->input.hides_overlay = !app->input.hides_overlay;
        break;
    case SDLK_p:
        app->wishes.no_portals = !app->wishes.no_portals;
        break;
    case SDLK_LEFT:
    case SDLK_RIGHT:
        actor_step(app->show.node, key.sym == SDLK_RIGHT);
        break;
    case SDLK_f:
        actor_attack(app->show.node);
        break;
    case SDLK_h:
        actor_change_hair(app->show.node);
        break;
    case SDLK_q:
    case SDLK_e:
        editor_turn(&app->edit, step * (key.sym == SDLK_q ? TURN_STEP : -TURN_STEP));
        break;
    case SDLK_PAGEUP:
    case SDLK_PAGEDOWN:
        editor_raise(&app->edit, step * (key.sym == SDLK_PAGEUP ? HEIGHT_STEP : -HEIGHT_STEP));
        break;
    case SDLK_DELETE:
        editor_delete(&app->edit);
        break;
    default:
        break;
    }
}

static void move_pointer(viewer *app, const SDL_MouseMotionEvent *motion)
{
    app->input.x = motion->x;
    app->input.y = motion->y;
    app->input.travel += motion->state ? abs(motion->xrel) + abs(motion->yrel) : 0;
    pick_ray pointer = pick_pixel_ray(&app->from, motion->x, motion->y);
    if (app->edit.is_dragging && app->input.travel > CLICK_PIXELS)
        editor_drag(&app->edit, app->world, &pointer);
    else if (motion->state && !app->edit.is_dragging)
        camera_turn(&app->eye, -TURN_RATE * (float)motion->xrel, -TURN_RATE * (float)motion->yrel);
}

/* A drag that starts on the selected object moves it, any other looks round, and a click selects. */
static void use_left_button(viewer *app, bool is_down)
{
    pick_result picked = controls_pick(app);
    if (is_down) {
        app->input.travel = 0;
        editor_grab(&app->edit, &picked);
    } else if (app->input.travel <= CLICK_PIXELS) {
        editor_select(&app->edit, &picked);
    } else {
        editor_drop(&app->edit);
    }
}

void controls_handle(viewer *app, const SDL_Event *event)
{
    bool is_button = event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP;
    bool is_key = event->type == SDL_KEYDOWN && !event->key.repeat;
    if (event->type == SDL_QUIT)
        app->input.wants_quit = true;
    else if (is_key && event->key.keysym.mod & KMOD_CTRL)
        press_with_control(app, event->key.keysym);
    else if (is_key)
        press(app, event->key.keysym);
    else if (event->type == SDL_MOUSEMOTION)
        move_pointer(app, &event->motion);
    else if (is_button && event->button.button == SDL_BUTTON_LEFT)
        use_left_button(app, event->type == SDL_MOUSEBUTTONDOWN);
    else if (event->type == SDL_MOUSEWHEEL)
        app->show.zoom = glm_clamp(app->show.zoom * powf(0.9F, (float)event->wheel.y), 0.1F, 20);
}
