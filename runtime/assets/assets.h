/* The resources that are files. */
#ifndef RST_ASSETS_H
#define RST_ASSETS_H

#include "assets/upload.h"

#include <roost/m2/model_build.h>

/* These settle when read, with their result as the payload. */
extern const rst_kind rst_pixels_kind;   /* a roost_texture in RGBA */
extern const rst_kind rst_listing_kind;  /* a roost_listing */
extern const rst_kind rst_map_kind;      /* an rst_map, which starts with a roost_listing */
extern const rst_kind rst_building_kind; /* an rst_building */

/* Settles when uploaded. Its payload is the roost_texture until then. */
extern const rst_kind rst_texture_kind;

typedef struct rst_texture_asset {
    rst_resource resource;
    rst_upload upload;
} rst_texture_asset;

/* Settles when its mesh is uploaded and its textures have settled. They are its dependencies, by slot. */
extern const rst_kind rst_model_kind;

typedef struct rst_model_asset {
    rst_resource resource;
    rst_upload upload;
    roost_asset shown;
    rst_motion motion;
    bool keeps_mesh;
    bool has_logged_prototype;
    rst_link watched;   /* among the models with .anim files */
    rst_resource *keys; /* the job that is loading some, or NULL */
} rst_model_asset;

#endif
