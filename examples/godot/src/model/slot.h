/* A model or a texture that a node wants from a world's streamer. The one that it has stays until the next
 * one has come, so neither a change nor a reload leaves a gap. A slot is polled, and calls nobody back. */
#ifndef ROOST_GODOT_SLOT_H
#define ROOST_GODOT_SLOT_H

#include "world/world.h"

typedef enum slot_kind {
    SLOT_MODEL,
    SLOT_TEXTURE
} slot_kind;

typedef struct slot_load {
    world_listener listener;
    roost_request request; /* none if it was refused */
    bool has_ended, is_outdated, is_abandoned;
    const roost_asset *asset;
    roost_object texture;
    roost_error error; /* ROOST_OK unless it failed */
    char path[];
} slot_load;

/* Zeroed, it wants nothing. */
typedef struct asset_slot {
    slot_load *current, *next;
} asset_slot;

/* Asks for a file, unless the slot has or awaits it as it is now. "" drops only what it awaits. */
void slot_want(asset_slot *slot, roost_streamer *streamer, slot_kind kind, const char *path);
bool slot_is_outdated(const asset_slot *slot);
bool slot_is_waiting(const asset_slot *slot);

/* Makes `next` current, even if there is none. Stop using what was current first. */
void slot_adopt(asset_slot *slot, roost_streamer *streamer);
void slot_clear(asset_slot *slot, roost_streamer *streamer);

#endif
