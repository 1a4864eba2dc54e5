/* Asking which maps there are, and what one of them has. These are requests like those of roost/request.h. */
#ifndef ROOST_MAP_REQUEST_H
#define ROOST_MAP_REQUEST_H

#include <roost/request.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A map's tiles and a point to start at, as the event's `map`. Nothing goes to the renderer. */
typedef struct roost_map_desc {
    size_t size;
    const char *map; /* the name of its folder in World/Maps */
    int32_t priority;
    void *user;
} roost_map_desc;

/* The names of all maps, as the event's `map_list`. Data without maps gives an empty list. */
typedef struct roost_map_list_desc {
    size_t size;
    int32_t priority;
    void *user;
} roost_map_list_desc;

/* Requests share an answer while one of them is held, and it is not cached after the last release. */
ROOST_API roost_code roost_request_map(roost_streamer *streamer, const roost_map_desc *desc,
                                       roost_request *request, roost_error *error);
ROOST_API roost_code roost_request_map_list(roost_streamer *streamer, const roost_map_list_desc *desc,
                                            roost_request *request, roost_error *error);

#ifdef __cplusplus
}
#endif

#endif
