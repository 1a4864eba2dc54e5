/* What the renderer would draw now. */
#ifndef AUDIT_SCENE_H
#define AUDIT_SCENE_H

#include "audit.h"

#include <roost/request.h>

typedef struct scene {
    roost_placement_counts placements;
    uint64_t animated; /* among the materialized */
    /* A sum over instances, each hashed with its mesh and texture bytes: order, batching and animation do
     * not change it, and a duplicate does. */
    uint64_t hash;
} scene;

/* Reads every byte that is in use, so keep it out of timed frames. */
scene audit_scene(audit *a);

uint64_t placements_total(const roost_placement_counts *counts);

#endif
