/* The host's side of reloading: its wishes, those of the watch, and its requests for what has been replaced.
 */
#ifndef RST_API_RELOAD_H
#define RST_API_RELOAD_H

#include "api/focus.h"
#include "files/watch.h"

typedef struct rst_reload_calls {
    rst_requests *requests;
    rst_focus *focus;
    rst_task review; /* goes through the requests */
    size_t requests_left;
    rst_watch *watch;  /* NULL without the setting, or when it could not start */
    int watch_failure; /* libuv's code */
    rst_task listener; /* takes the watch's news, or warns that there is no watch */
} rst_reload_calls;

void rst_reload_calls_init(rst_reload_calls *calls, rst_requests *requests, rst_focus *focus,
                           bool has_data_paths);

static inline bool rst_reload_calls_have_news(const rst_reload_calls *calls)
{
    return calls->watch && rst_watch_has_news(calls->watch);
}

/* In a frame that begins with such news. */
void rst_reload_calls_listen(rst_reload_calls *calls);

#endif
