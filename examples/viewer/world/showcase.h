/* One model or building on its own, with the camera circling it. */
#ifndef VIEWER_SHOWCASE_H
#define VIEWER_SHOWCASE_H

#include "actor.h"
#include "draw/camera.h"

typedef struct showcase {
    const options *wishes;
    scene *nodes;
    const roost_building_asset *building; /* NULL until a building has arrived */
    scene_node *node;                     /* NULL until the model has arrived */
    character actor;
    roost_asset asset; /* Roost's, but with the textures below */
    roost_object textures[ROOST_MAX_TEXTURE_SLOTS];
    /* What the model and each of its textures that the showcase asked for are held by; zero for none. */
    roost_request model_request, texture_requests[ROOST_MAX_TEXTURE_SLOTS];
    vec3 center;      /* in the game's axes */
    float size, zoom; /* its radius; the camera's distance in radii */
} showcase;

/* Asks for it by its game path. */
roost_code showcase_request(showcase *show, roost_streamer *streamer, const char *path, roost_error *error);

/* Give it every event. Returns false, having said why, once there can be nothing to show. */
bool showcase_on_event(showcase *show, roost_streamer *streamer, const roost_event *event);

/* Takes the model out of the scene, before its streamer goes. */
void showcase_clear(showcase *show);

/* Moves the camera, keeping its direction, so that it looks at what is shown. */
void showcase_aim(const showcase *show, camera *eye);

void showcase_describe(const showcase *show, char *text, size_t capacity);

#endif
