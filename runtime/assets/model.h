#ifndef RST_MODEL_H
#define RST_MODEL_H

#include "assets/prototype.h"
#include "assets/upload/upload.h"

/* Settles when its mesh is uploaded and its textures have settled. They are its dependencies, by slot. */
extern const rst_resource_kind rst_model_kind;

typedef struct rst_model_resource {
    rst_resource resource;
    rst_upload upload;
    roost_asset asset;
    rst_prototype prototype;
    rst_motion motion;
    bool keeps_mesh;
    bool has_logged_prototype;
    rst_link watched;       /* among the models with .anim files */
    rst_resource *anim_job; /* that is loading some of them, or NULL */
} rst_model_resource;

#endif
