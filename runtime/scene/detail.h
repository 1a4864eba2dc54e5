/* Detail by distance. Whenever the focus or the scene has changed, a pass in small steps measures how near
 * each streamed texture is used, and then tells each which level to have, within `texture_mb`. */
#ifndef RST_DETAIL_H
#define RST_DETAIL_H

#include "scene/scene.h"

/* Something that the host asked for by name, which therefore has full detail. Zeroed, it is nothing. */
typedef struct rst_detail_pin {
    rst_link link;
    rst_resource *resource;
} rst_detail_pin;

/* All of these do nothing unless textures are streamed. False when memory is refused. */
bool rst_detail_init(rst_scene *scene);
void rst_detail_add_pin(rst_scene *scene, rst_detail_pin *pin, rst_resource *resource);
void rst_detail_remove_pin(rst_scene *scene, rst_detail_pin *pin);
/* In yards, in the axes of `up_axis`. */
void rst_detail_follow(rst_scene *scene, const float position[3]);
/* After files were forgotten, or with more room: levels that failed are tried again. */
void rst_detail_retry(rst_scene *scene);
/* Once a frame: starts a pass if one is due. While requests are pending, they are rare. */
void rst_detail_review(rst_scene *scene, bool is_loading);

#endif
