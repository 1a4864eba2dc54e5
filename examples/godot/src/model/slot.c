#include "model/slot.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void on_event(world_listener *listener, const roost_event *event)
{
    slot_load *load = (slot_load *)listener;
    if (load->is_abandoned) {
        free(load);
    } else if (event->type == ROOST_EVENT_OUTDATED) {
        load->is_outdated = true;
    } else {
        load->has_ended = true;
        load->asset = event->asset;
        load->texture = event->texture;
        load->error.code = event->code;
        snprintf(load->error.message, sizeof load->error.message, "%s", event->message);
    }
}

/* One that has not ended is freed by its event. */
static void drop(slot_load **place, roost_streamer *streamer)
{
    slot_load *load = *place;
    *place = NULL;
    if (!load)
        return;
    roost_request request = load->request;
    if (load->has_ended)
        free(load);
    else
        load->is_abandoned = true;
    roost_release(streamer, request);
}

static slot_load *start(roost_streamer *streamer, slot_kind kind, const char *path)
{
    size_t size = strlen(path) + 1;
    slot_load *load = calloc(1, sizeof *load + size);
    if (!load)
        return NULL;
    load->listener.on_event = on_event;
    memcpy(load->path, path, size);
    const roost_model_desc model = {.size = sizeof model, .path = path, .user = load};
    const roost_texture_desc texture = {.size = sizeof texture, .path = path, .user = load};
    roost_code code = kind == SLOT_MODEL
                          ? roost_request_model(streamer, &model, &load->request, &load->error)
                          : roost_request_texture(streamer, &texture, &load->request, &load->error);
    load->has_ended = code != ROOST_OK;
    if (load->has_ended)
        gd_warning(load->error.message); /* the world logs those that fail later */
    return load;
}

static bool is_of(const slot_load *load, const char *path)
{
    return load && !load->is_outdated && strcmp(load->path, path) == 0;
}

void slot_want(asset_slot *slot, roost_streamer *streamer, slot_kind kind, const char *path)
{
    if (is_of(slot->next, path))
        return;
    drop(&slot->next, streamer);
    if (*path && !is_of(slot->current, path))
        slot->next = start(streamer, kind, path);
}

bool slot_is_outdated(const asset_slot *slot)
{
    const slot_load *newest = slot->next ? slot->next : slot->current;
    return newest && newest->is_outdated;
}

bool slot_is_waiting(const asset_slot *slot)
{
    return slot->next && !slot->next->has_ended;
}

void slot_adopt(asset_slot *slot, roost_streamer *streamer)
{
    drop(&slot->current, streamer);
    *slot = (asset_slot){.current = slot->next};
}

void slot_clear(asset_slot *slot, roost_streamer *streamer)
{
    drop(&slot->next, streamer);
    drop(&slot->current, streamer);
}
