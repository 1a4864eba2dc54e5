#include "scene/detail.h"

#include "scene/build_queue.h"

#include <math.h>
#include <string.h>

#define FULL_DETAIL (-1.0F)        /* as a distance */
#define MOVES_IN_DETAIL_YARDS 8.0F /* a smaller move starts no pass */
#define FRAMES_BETWEEN_PASSES_WHILE_LOADING 30U
#define ITEMS_A_STEP 256U
#define NEAREST_DOUBLINGS 8

typedef enum phase {
    IDLE,
    MEASURING_PINS,
    MEASURING_TILES,
    TOTALLING,
    APPLYING
} phase;

/* Each phase turns its list round: it takes the first entry and puts it last, so lists may change meanwhile.
 */
typedef struct rst_detail_pass {
    rst_task task;
    rst_scene *scene;
    rst_link pins;
    uint32_t pin_count;
    float position[3];
    uint32_t idle_frames;
    phase phase;
    uint32_t left; /* entries of the phase's list */
    uint64_t totals[RST_DETAIL_BIASES];
    unsigned bias;
    uint32_t walk;                /* counts phases */
    bool must_retry, is_retrying; /* levels that failed, in the next pass and in this one */
} rst_detail_pass;

/* Returns the resources that it visited. */
static uint32_t measure(const rst_resource *resource, float distance)
{
    if (!resource || resource->state != RST_SETTLED)
        return 1;
    if (resource->kind == &rst_texture_kind) {
        rst_texture_stream *stream = ((const rst_texture_resource *)resource)->stream;
        if (stream && distance < stream->distance)
            stream->distance = distance;
    }
    uint32_t count = 1;
    /* What is about to take its place must not lose detail meanwhile. */
    if (resource->is_replaced && resource->reload)
        count += measure(resource->reload->awaited.resource, distance);
    for (uint32_t i = 0; i < resource->dependency_count; i++)
        count += measure(resource->dependencies[i].resource, distance);
    return count;
}

static float distance_squared(const roost_box *box, const float point[3])
{
    float sum = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        float outside = point[axis] < box->min[axis]   ? box->min[axis] - point[axis]
                        : point[axis] > box->max[axis] ? point[axis] - box->max[axis]
                                                       : 0;
        sum += outside * outside;
    }
    return sum;
}

static bool is_named(const rst_scene *scene, const rst_tile *tile)
{
    const rst_tile *shown_as = tile->overlay ? scene->edit_hooks->parent_of(tile) : tile;
    return shown_as && shown_as->resource.named_requests;
}

static uint32_t measure_job(const rst_detail_pass *self, const rst_build_job *job)
{
    float nearest = INFINITY;
    uint32_t count = 0;
    for (const rst_batch *batch = job->batches; batch; batch = batch->next, count++) {
        float squared = distance_squared(&batch->bounds, self->position);
        nearest = squared < nearest && rst_batch_shown_count(batch) ? squared : nearest;
    }
    return count +
           measure(job->asset.resource, is_named(self->scene, job->tile) ? FULL_DETAIL : sqrtf(nearest));
}

static void turn(rst_detail_pass *self, rst_link *list)
{
    rst_link *first = list->next;
    rst_link_remove(first);
    rst_list_append(list, first);
    self->left--;
}

static uint32_t measure_tile(rst_detail_pass *self, rst_link *tiles)
{
    rst_tile *tile = RST_OWNER(tiles->next, rst_tile, in_scene);
    bool is_live = !rst_resource_is_dying(&tile->resource);
    if (is_live && tile->detail_cursor < tile->job_count)
        return measure_job(self, &tile->jobs[tile->detail_cursor++]);
    uint32_t count = 1;
    for (unsigned i = 0; is_live && tile->whole_jobs && i < RST_CONTENTS; i++)
        count += tile->whole_jobs[i].kind ? measure_job(self, &tile->whole_jobs[i]) : 0;
    tile->detail_cursor = 0;
    turn(self, tiles);
    return count;
}

static uint32_t plan_texture(rst_detail_pass *self, rst_link *streams)
{
    rst_texture_stream *stream = RST_OWNER(streams->next, rst_texture_stream, link);
    /* Some were destroyed meanwhile, so the list has come round early. */
    if (stream->visit == self->walk) {
        self->left = 0;
        return 1;
    }
    stream->visit = self->walk;
    rst_nearness nearness =
        rst_nearness_of(stream->distance, (float)self->scene->base->settings.detail_yards);
    turn(self, streams);
    if (self->phase == TOTALLING) {
        rst_detail_add_bytes(self->totals, &stream->detail, nearness);
        return 4;
    }
    if (self->is_retrying)
        stream->failed = RST_NO_LEVEL;
    int urgency = nearness.refine + NEAREST_DOUBLINGS;
    rst_texture_stream_want(stream, rst_plan_detail(&stream->detail, nearness, self->bias),
                            urgency > 0 ? (unsigned)urgency : 0);
    stream->distance = INFINITY;
    return 1;
}

static void begin_next_phase(rst_detail_pass *self)
{
    const rst_scene *scene = self->scene;
    int32_t texture_mb = scene->base->settings.texture_mb;
    self->phase = self->phase == APPLYING ? IDLE : self->phase + 1;
    self->walk++;
    self->left = self->phase == MEASURING_PINS    ? self->pin_count
                 : self->phase == MEASURING_TILES ? scene->resources->counts[RST_COUNT_TILES]
                                                  : scene->assets->streams.count;
    if (self->phase == TOTALLING)
        memset(self->totals, 0, sizeof self->totals);
    if (self->phase == APPLYING)
        self->bias = rst_plan_bias(self->totals, texture_mb < 0 ? UINT64_MAX : (uint64_t)texture_mb << 20);
}

/* Returns how much work it did. */
static uint32_t advance(rst_detail_pass *self)
{
    rst_scene *scene = self->scene;
    rst_link *list = self->phase == MEASURING_PINS    ? &self->pins
                     : self->phase == MEASURING_TILES ? &scene->tiles
                                                      : &scene->assets->streams.all;
    if (!self->left || rst_list_is_empty(list)) {
        begin_next_phase(self);
        return 1;
    }
    if (self->phase != MEASURING_PINS)
        return self->phase == MEASURING_TILES ? measure_tile(self, list) : plan_texture(self, list);
    const rst_resource *pinned = RST_OWNER(list->next, rst_detail_pin, link)->resource;
    turn(self, list);
    return pinned->kind->counter == RST_COUNT_TILES ? 1 : measure(pinned, FULL_DETAIL);
}

static void step(rst_task *task)
{
    rst_detail_pass *self = RST_OWNER(task, rst_detail_pass, task);
    for (uint32_t done = 0; self->phase != IDLE && done < ITEMS_A_STEP;)
        done += advance(self);
    if (self->phase == IDLE)
        rst_park(task);
    else
        rst_schedule(self->scene->tasks, task, task->step);
}

bool rst_detail_init(rst_scene *scene)
{
    if (!rst_streams_textures(scene->base))
        return true;
    if (!(scene->detail = rst_main_alloc_zeroed(scene->base, sizeof *scene->detail)))
        return false;
    scene->detail->scene = scene;
    scene->detail->task.entry.level = RST_LEVEL_BACKGROUND;
    rst_list_init(&scene->detail->pins);
    return true;
}

void rst_detail_add_pin(rst_scene *scene, rst_detail_pin *pin, rst_resource *resource)
{
    if (!scene->detail)
        return;
    pin->resource = resource;
    resource->named_requests++;
    rst_list_append(&scene->detail->pins, &pin->link);
    scene->detail->pin_count++;
}

void rst_detail_remove_pin(rst_scene *scene, rst_detail_pin *pin)
{
    if (!pin->resource)
        return;
    pin->resource->named_requests--;
    rst_link_remove(&pin->link);
    scene->detail->pin_count--;
    rst_scene_outdate_detail(scene);
}

void rst_detail_follow(rst_scene *scene, const float position[3])
{
    rst_detail_pass *self = scene->detail;
    float least = (float)scene->base->settings.detail_yards / MOVES_IN_DETAIL_YARDS;
    if (!self)
        return;
    roost_box last;
    memcpy(last.min, self->position, sizeof last.min);
    memcpy(last.max, self->position, sizeof last.max);
    if (distance_squared(&last, position) < least * least)
        return;
    memcpy(self->position, position, sizeof self->position);
    rst_scene_outdate_detail(scene);
}

void rst_detail_retry(rst_scene *scene)
{
    if (scene->detail)
        scene->detail->must_retry = true;
    rst_scene_outdate_detail(scene);
}

void rst_detail_review(rst_scene *scene, bool is_loading)
{
    static const rst_cost_kind cost = {"plan detail"};
    static const rst_step pass_step = {step, ROOST_LANE_MAILBOX, &cost};
    rst_detail_pass *self = scene->detail;
    if (!scene->is_detail_outdated || self->phase != IDLE ||
        (is_loading && ++self->idle_frames < FRAMES_BETWEEN_PASSES_WHILE_LOADING))
        return;
    scene->is_detail_outdated = false;
    self->idle_frames = 0;
    self->is_retrying = self->must_retry;
    self->must_retry = false;
    begin_next_phase(self);
    rst_schedule(scene->tasks, &self->task, &pass_step);
}
