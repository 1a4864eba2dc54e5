/* A ready-made player model of boxes, with key bones, geosets, replaceable textures, attachments and events.
 */
#ifndef GENERATE_CHARACTER_H
#define GENERATE_CHARACTER_H

#include <generate/m2.h>

/* Its sequences and its bones, by index. */
enum {
    STAND,
    WALK,
    RUN,
    ATTACK,
    OTHER_ATTACK,
    DEATH
};
enum {
    ROOT,
    WAIST,
    SPINE,
    HEAD,
    LEFT_ARM,
    RIGHT_ARM,
    LEFT_LEG,
    RIGHT_LEG,
    FIGURE_BONES
};

gen_model gen_character_model(uint32_t version);

#endif
