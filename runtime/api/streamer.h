/* The streamer only puts the layers together. Each is handed those below it, and never this. */
#ifndef RST_STREAMER_H
#define RST_STREAMER_H

#include "api/reload.h"

struct roost_streamer {
    rst_base base;
    rst_tasks tasks;
    rst_resources resources;
    rst_assets assets;
    rst_scene scene;
    rst_requests requests;
    rst_focus focus;
    rst_reload_calls reloads;
    roost_status status;
    roost_stats stats;
};

void rst_start_waking_host(roost_streamer *streamer);
/* For roost_destroy: takes every step that is ready, without a budget. */
void rst_drain(roost_streamer *streamer);

#endif
