/* The point lights of models, such as torches and camp fires. */
#ifndef VIEWER_LIGHTS_H
#define VIEWER_LIGHTS_H

#include "camera.h"
#include "scene.h"

/* Gives the view the nearest that shine into it, even those of models that are out of sight. */
void lights_gather(view *from, const scene *nodes);

#endif
