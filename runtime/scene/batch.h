/* Placements of one build job that the renderer is given together. The record stays when the renderer
 * fails, so that its objects still count once and can be handed over. */
#ifndef RST_BATCH_H
#define RST_BATCH_H

#include "scene/tile.h"

#define RST_NAME_BYTES (ROOST_MAX_PATH + 12) /* a path, a sign and a number */

/* Set in the serials and indices of an overlay, so that its names differ from those of its tile. */
#define RST_OVERLAY_NUMBER 0x80000000U

typedef struct rst_batch rst_batch;
typedef roost_code (*rst_update_callback)(void *user, roost_object batch, const roost_update_info *update);

/* All that differs between batches. Sharing, handover and unloading work on any kind. */
typedef struct rst_batch_kind {
    const char *name; /* in messages */
    const rst_cost_kind *create_cost, *destroy_cost;
    bool has_instances; /* each member is an object of its own, so a slice can shrink to fit the frame */
    /* Gives the renderer's answer. Sets `object`, `is_created` and `failed_count`, and may lower `count`. */
    roost_code (*create)(rst_batch *batch, roost_batch_info *info);
    void (*destroy)(const roost_renderer *renderer, rst_batch *batch);
    rst_update_callback (*updater)(
        const roost_renderer *renderer); /* for a kind with placements; may give NULL */
} rst_batch_kind;

/* What a build step decided to make of its slice. */
typedef struct rst_batch_plan {
    const rst_batch_kind *kind;
    const roost_asset *asset; /* NULL where roost_batch_info has none */
    roost_object imported;    /* the prototype, when that is not the asset */
    roost_code cause;
    rst_outcome outcome; /* of the members that do not fail */
    bool increments_serial;
} rst_batch_plan;

typedef struct rst_instance {
    roost_object object;
    bool is_made;
} rst_instance;

struct rst_batch {
    rst_batch *next;
    rst_batch **link; /* what points to it, once it is committed */
    rst_build_job *job;
    rst_batch_plan plan;
    roost_object object;
    roost_box bounds;        /* once created */
    rst_instance *instances; /* one for each member, in a kind that has them; otherwise NULL */
    uint32_t count;
    uint32_t hidden_count; /* its last members, which edits keep from the renderer */
    uint32_t failed_count;
    uint32_t stamp;      /* that of its tile's refresh, when it was committed */
    bool is_created;     /* the renderer has it */
    bool is_handed_over; /* its objects were another batch's, so it is made whole or not at all */
    bool is_counted;     /* the scene has it */
    bool is_outdated;    /* the renderer has missed an edit, so the next one must replace it */
    uint32_t touch;      /* see edit/changes.h */
    uint32_t members[];  /* indices within the job, in the order of its transforms */
};

/* An empty batch, with all the memory that creating it takes; NULL when that is refused. */
rst_batch *rst_batch_alloc(rst_build_job *job, const rst_batch_plan *plan, uint32_t capacity);

/* False when edits have hidden every member, so that it is created without the renderer. */
bool rst_batch_shows_any(const rst_batch *batch);
/* Has the renderer create it. With ROOST_NOT_NOW nothing is made, unless the batch is the tile's own and its
 * `count` has shrunk to the instances that were. Failures are logged, and give ROOST_OK. */
roost_code rst_batch_create(rst_batch *batch);
/* Enters a created batch in the scene's totals and its job's list. */
void rst_batch_commit(rst_batch *batch);
/* Takes a committed batch out of that list. */
void rst_batch_unlink(rst_batch *batch);
/* Undoes creating and committing, apart from the job's list, and keeps the record. */
void rst_batch_destroy(rst_batch *batch);

/* Whether members can go while the rest of the batch stays. */
bool rst_batch_can_shrink(const rst_batch *batch);
/* Destroys the members from `count` on, which is at least 1. */
void rst_batch_shrink(rst_batch *batch, uint32_t count);

static inline uint32_t rst_batch_shown_count(const rst_batch *batch)
{
    return batch->count - batch->hidden_count;
}

/* Destroys one instance of a group in which none has failed, and which shows another. */
void rst_batch_hide_instance(rst_batch *batch, uint32_t position);

/* The box round placements of the batch's model or building. */
roost_box rst_batch_bounds(const rst_batch *batch, const roost_transform *transforms, uint32_t count);
/* The same for all the members that it shows. */
roost_box rst_batch_measure(const rst_batch *batch);
/* What `visibility_scale` multiplies, in yards, or 0 if it is unknown. */
double rst_batch_largest_size(const rst_batch *batch, const roost_transform *transforms, uint32_t count);

/* For a kind that is one call: records how that ended, and returns what `create` does. */
roost_code rst_batch_take_answer(rst_batch *batch, roost_code answer);
/* The `create` of a kind that is one callback, which may be NULL. */
roost_code rst_batch_create_with(rst_batch *batch, const roost_batch_info *info,
                                 roost_code (*callback)(void *, const roost_batch_info *, roost_object *));

static inline int32_t rst_batch_limit(const roost_settings *settings, bool has_instances)
{
    return has_instances ? settings->animated_batch_limit : settings->static_batch_limit;
}

/* Writes PATH, the sign and the number. */
void rst_write_name(char name[RST_NAME_BYTES], const char *path, char sign, uint32_t number);

#endif
