/* The animation provider's prototypes, as resources. One that settles with ROOST_OK has a prototype. */
#ifndef RST_IMPORT_H
#define RST_IMPORT_H

#include "core/resource.h"

extern const rst_kind rst_import_kind;

typedef struct rst_import {
    rst_resource resource;
    rst_use self;     /* until the provider answers, so that a late prototype is given back */
    rst_link pending; /* among the imports, from when the provider was asked until it answers */
    roost_object prototype;
    bool has_prototype;
} rst_import;

typedef struct rst_imports {
    roost_animation_provider provider;
    char *text; /* holds the provider's lists */
    rst_link pending;
    uint32_t polled_count; /* of those pending, unless the provider notifies */
    uint32_t unpolled;     /* at the front of the list: not yet polled in this frame */
    rst_task polling;
} rst_imports;

roost_code rst_imports_init(roost_streamer *s, const roost_animation_provider *provider, roost_error *error);
bool rst_imports_cover(const rst_imports *imports, const char *path);
/* Once a frame. */
void rst_imports_review(roost_streamer *s);
/* Queues the last poll of each. */
void rst_imports_close(roost_streamer *s);

#endif
