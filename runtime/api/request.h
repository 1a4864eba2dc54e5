/* A request is a handle, a use of one resource, and the one event that ends it. */
#ifndef RST_REQUEST_H
#define RST_REQUEST_H

#include "scene/detail.h"

typedef struct rst_requests {
    rst_resources *resources;
    rst_scene *scene;
    rst_table by_id; /* those not released; an id is never used twice */
    rst_link all;
    uint64_t last_id;
    uint32_t pending;
    uint64_t made; /* since none was pending */
} rst_requests;

typedef struct rst_request {
    rst_task task; /* sends the event; its level is the request's priority */
    rst_link link;
    rst_requests *requests;
    rst_use use, anim_files;
    rst_detail_pin detail;
    rst_resource *subject;       /* pinned, so that a cancelled request can still name it */
    rst_resource *first_subject; /* pinned likewise, once a reload has changed the subject; or NULL */
    uint64_t id;
    void *user;
    uint64_t asked_ns, answered_ns;
    roost_code code; /* once answered */
    bool wants_all_sequences;
    bool is_of_focus;
    bool is_answered;
    bool is_outdated; /* and the host has been told */
} rst_request;

uint8_t rst_level_of_priority(int32_t priority);

/* A request is created, its `use` is begun with its task as the waiter, and then it is either launched or
 * abandoned. `path` is for the error. */
roost_code rst_request_create(rst_requests *requests, const char *path, int32_t priority, void *user,
                              rst_request **request, roost_error *error);
void rst_request_launch(rst_request *request, roost_request *handle);
/* For want of memory. Returns ROOST_NO_MEMORY. */
roost_code rst_request_abandon(rst_request *request, const char *path, roost_error *error);

/* NULL for a stale handle. */
rst_request *rst_request_find(const rst_requests *requests, roost_request handle);
void rst_request_set_priority(rst_request *request, int32_t priority);
/* Has it hold the tile that has replaced its own. */
void rst_request_move(rst_request *request, rst_resource *tile);
void rst_request_release(rst_request *request);

/* Sends an event of this type about the request, without any result. */
void rst_request_announce(const rst_request *request, roost_event_type type);
/* For the focus: ends a request at once, with ROOST_EVENT_TILE_RELEASED as its last event. */
void rst_request_dismiss(rst_request *request);

/* Releases every request. */
void rst_requests_close(rst_requests *requests);

#endif
