/* The prototypes of the host's animation provider, as resources. */
#ifndef RST_IMPORTED_PROTOTYPE_H
#define RST_IMPORTED_PROTOTYPE_H

#include "assets/model.h"

struct rst_assets;

extern const rst_resource_kind rst_imported_prototype_kind;

typedef struct rst_imported_prototype {
    rst_resource resource;
    rst_use self;     /* until the provider answers, so that a late prototype is given back */
    rst_link pending; /* from when the provider was asked until it answers */
    rst_prototype prototype;
    bool is_ready;
} rst_imported_prototype;

typedef struct rst_provider {
    roost_animation_provider callbacks;
    char *text; /* holds its lists */
    rst_link pending;
    uint32_t polled_count; /* of those pending, unless the provider notifies */
    uint32_t unpolled;     /* at the front of the list: not yet polled in this frame */
    rst_task polling;
} rst_provider;

roost_code rst_provider_init(struct rst_assets *assets, const roost_animation_provider *given,
                             roost_error *error);
bool rst_provider_covers(const rst_provider *provider, const char *path);
void rst_provider_notify(struct rst_assets *assets, const char *path);
/* Once a frame; and as the streamer closes, for the last poll of each. */
void rst_provider_review(struct rst_assets *assets);

#endif
