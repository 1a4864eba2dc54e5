/* The animated instance materializer. It keeps no state, and does not plan, load, spend permits or log. */
#ifndef RST_ANIMATED_INSTANCE_MATERIALIZER_H
#define RST_ANIMATED_INSTANCE_MATERIALIZER_H

#include "scene/batch.h"

typedef struct rst_animated_slice {
    const roost_batch_info *info;   /* its tile is the parent; its asset is Roost's own prototype */
    const roost_object *imported;   /* the provider's prototype, or NULL */
    const uint32_t *indices;        /* each entry's place in the tile's list for this model */
    const uint32_t *listed_indices; /* where that list was reordered, what each of `indices` stands for */
    bool is_of_overlay;             /* the entries are in no list of the tile, so their ids stand in */
    bool is_divisible;              /* after ROOST_NOT_NOW, the instances made until then may stay */
    /* Optional: receives each native instance's playback. */
    void (*on_playback)(void *user, uint32_t index, const roost_playback *playback);
    void *user;
} rst_animated_slice;

typedef struct rst_animated_result {
    roost_code code; /* the renderer's last answer that was not ROOST_OK, or ROOST_OK */
    roost_object group;
    uint32_t handled; /* entries made or skipped; the rest must wait for a later frame */
    uint32_t made;    /* with 0, there is no group */
} rst_animated_result;

/* Fills one of `instances` for each entry handled. */
rst_animated_result rst_materialize_animated(const roost_renderer *renderer, const rst_animated_slice *slice,
                                             rst_instance *instances);
void rst_destroy_animated(const roost_renderer *renderer, roost_object group, const rst_instance *instances,
                          uint32_t count);

#endif
