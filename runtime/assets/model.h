#ifndef RST_MODEL_H
#define RST_MODEL_H

#include "assets/drawable.h"

/* What animated instances are made from: a model of Roost's own, or one that the engine has imported. */
typedef struct rst_prototype {
    const roost_asset *asset; /* NULL for an imported one */
    roost_object imported;
} rst_prototype;

/* Settles when its mesh is uploaded and its textures have settled. */
extern const rst_resource_kind rst_model_kind;

typedef struct rst_model_resource {
    rst_drawable drawable;
    roost_asset asset;
    rst_prototype prototype;
    rst_motion motion;
    bool has_billboards, has_emitters; /* false unless the host asks for effects */
    bool has_logged_prototype;
    rst_link watched;       /* among the models with .anim files */
    rst_resource *anim_job; /* that is loading some of them, or NULL */
} rst_model_resource;

#endif
