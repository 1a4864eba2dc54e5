/* What animated instances are made from: a model of Roost's own, or one that the engine has imported. */
#ifndef RST_PROTOTYPE_H
#define RST_PROTOTYPE_H

#include <roost/renderer.h>

typedef struct rst_prototype {
    const roost_asset *asset; /* NULL for an imported one */
    roost_object imported;
} rst_prototype;

#endif
