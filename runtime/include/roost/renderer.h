/* The callbacks through which Roost hands a renderer its meshes, textures and instances. */
#ifndef ROOST_RENDERER_H
#define ROOST_RENDERER_H

#include <roost/building.h>
#include <roost/mesh.h>
#include <roost/model.h>
#include <roost/placement.h>
#include <roost/pose.h>
#include <roost/terrain.h>
#include <roost/texture.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The host's own name for something it created: a pointer, an index, a GL name. Roost only hands it back.
 * Roost passes 0 for "none", so give real objects other values. */
typedef uint64_t roost_object;

/* Roost fills the structs below; later releases may add fields at their ends. A struct and what it points
 * to are valid for the call only, except where a field says otherwise. Paths are lower-case with forward
 * slashes, and come from files: pass them through roost_printable before showing them. */

/* What a tile holds. A host asks for some of these in roost_desc. Later releases may add bits. */
typedef enum roost_content {
    ROOST_CONTENT_MODELS = 0x1,
    ROOST_CONTENT_TERRAIN = 0x2,
    ROOST_CONTENT_WATER = 0x4,     /* all liquids; with ROOST_CONTENT_BUILDINGS, those in buildings too */
    ROOST_CONTENT_BUILDINGS = 0x8, /* their geometry; models alone bring their placements and doodads */
    ROOST_CONTENT_HORIZON = 0x10,  /* low meshes round the focus, where no tile's terrain is shown */
    /* Emitters are parts of models, so this brings ROOST_CONTENT_MODELS too. Every placed model that has any
     * arrives as animated instances, whatever `animate` says; without triangles, its `mesh` is 0. And where
     * `animate` allows a model, a billboard counts as motion. */
    ROOST_CONTENT_EFFECTS = 0x20
} roost_content;

/* A mesh to create. `mesh->kind` says what it is for. */
typedef struct roost_mesh_info {
    const char *path;         /* valid until the mesh is destroyed */
    const roost_model *model; /* likewise; NULL unless the mesh is a model's */
    const roost_mesh *mesh;
    roost_object staged; /* what `stage` returned, or 0 */
    /* Like `model`, for the other kinds that have draws. */
    const roost_terrain *terrain;
    const roost_liquid *liquid;
    const roost_building_group *group;
} roost_mesh_info;

/* A texture to create. */
typedef struct roost_texture_info {
    const char *path; /* valid until the texture is destroyed */
    const roost_texture *texture;
    roost_object staged; /* what `stage` returned, or 0 */
    bool is_blend;       /* a terrain's blend image, named after its tile: one level, and not a colour */
} roost_texture_info;

#define ROOST_MAX_SLICE_BYTES 262144U /* no slice is larger, so a staging ring of this size always serves */

/* The two buffers of a mesh, in the order in which they are filled. */
typedef enum roost_buffer {
    ROOST_BUFFER_VERTICES = 0,
    ROOST_BUFFER_INDICES = 1
} roost_buffer;

/* The next bytes of a mesh. Offset and size are multiples of 4, apart from the size of the last slice. */
typedef struct roost_mesh_slice {
    roost_buffer buffer;
    uint32_t offset; /* bytes from the start of that buffer */
    uint32_t size;
    const void *bytes;
    roost_object staged;
    bool is_last; /* the mesh is complete after this one */
} roost_mesh_slice;

/* The next whole rows of one mip level; for DXT, whole rows of blocks. */
typedef struct roost_texture_slice {
    roost_pixel_format format;
    uint32_t level;
    uint32_t y;             /* first pixel row */
    uint32_t width, height; /* pixels */
    uint32_t offset;        /* bytes from the start of the whole texture */
    uint32_t size;
    const void *bytes;
    roost_object staged;
    bool is_last;         /* the texture is complete after this one */
    uint32_t first_level; /* as in roost_texture: add it to `level` for the place in the whole chain */
} roost_texture_slice;

/* A model as the renderer holds it. Valid, with what it points to, as long as the batch, instance or
 * request that it came with. */
typedef struct roost_asset {
    const char *path;
    const roost_model *model;
    roost_object mesh; /* 0 for a model without triangles */
    /* One for each of the model's texture slots: 0 where the slot is replaceable or its file failed. */
    const roost_object *textures;
} roost_asset;

/* A liquid as the renderer holds it. This and the next are valid as roost_asset is. */
typedef struct roost_liquid_asset {
    const roost_liquid *liquid;
    roost_object mesh;
    const roost_object *textures; /* one for each of its `texture_paths`: 0 where the data lacks that frame */
} roost_liquid_asset;

/* A building as the renderer holds it. */
typedef struct roost_building_asset {
    const char *path;
    const roost_building *building;
    const roost_object *meshes;               /* one for each group: 0 if it is missing or has no draws */
    const roost_liquid_asset *const *liquids; /* one for each group: NULL if it is dry, or without water */
    const roost_object *textures;             /* one for each of its `texture_paths`: 0 where that failed */
} roost_building_asset;

/* A tile. Valid as long as the batch or request that it came with. */
typedef struct roost_tile {
    uint64_t id;      /* never repeats within a streamer */
    const char *map;  /* lower-case; "" when the host's own placements name none */
    int32_t col, row; /* ROOST_NO_TILE for the host's own placements, and for a map without terrain */
    void *user;       /* of the request that first asked for it; NULL from the focus */
} roost_tile;

#define ROOST_NO_TILE (-1) /* see roost_tile */

/* The settings that every batch and instance is given. */
typedef struct roost_appearance {
    float visibility_end;    /* yards; 0 is no limit */
    float visibility_margin; /* yards */
    bool cast_shadows;
} roost_appearance;

/* Placements of one model under one tile: a static batch, an animated group, placeholders or buildings. */
typedef struct roost_batch_info {
    const roost_tile *tile;
    const char *path;         /* valid until the batch is destroyed */
    const char *name;         /* "PATH#SERIAL" */
    const roost_asset *asset; /* NULL for buildings, imported prototypes and models that did not load */
    const roost_transform *transforms; /* `count` of them, back to back */
    const roost_identity *identities;  /* `count` of them */
    uint32_t count;                    /* at least 1 */
    uint32_t serial;                   /* counts this model's batches in this tile, from 0 */
    roost_box bounds;                  /* world space; round the origins alone when the size is unknown */
    roost_appearance appearance;
    /* For placeholders: ROOST_NOT_FOUND, ROOST_OK for a model without triangles, or another failure. */
    roost_code cause;
    /* Only for a host that asks for buildings, and valid until the batch is destroyed. For buildings: what
     * to draw, or NULL with a `cause`. For models: NULL, or the building that they are all doodads of, whose
     * `building->doodads[identity.doodad_index]` says which groups hold each, and whether it is indoors. */
    const roost_building_asset *building;
} roost_batch_info;

/* Members of a batch that edits have moved. The rest stay as they are, and so does the batch's size. */
typedef struct roost_update_info {
    const roost_tile *tile;
    const uint32_t *indices;           /* into the arrays that the batch was created with; NULL for a group */
    const roost_object *instances;     /* for a group, in place of `indices`; otherwise NULL */
    const roost_transform *transforms; /* the new one of each */
    uint32_t count;                    /* 0 when only the bounds change, after a group has lost an instance */
    roost_box bounds;                  /* of the whole batch, as in roost_batch_info */
} roost_update_info;

/* One animated instance. */
typedef struct roost_instance_info {
    const roost_tile *tile;
    const char *path; /* valid until the instance is destroyed */
    const char *name; /* "PATH@INDEX" */
    /* NULL for an imported prototype, unless you ask for effects and the model has emitters: then draw the
     * prototype, and take only the emitters from here. */
    const roost_asset *asset;
    roost_object prototype; /* the animation provider's, or 0 */
    const roost_transform *transform;
    const roost_identity *identity;
    uint32_t index; /* its place in the tile's list for this model */
    float phase;    /* where in its animation it starts, from 0 up to 1 */
    /* With an asset: its default sequence at that phase. Copy it, and advance the copy. */
    const roost_playback *playback;
    roost_appearance appearance;
    const roost_building_asset *building; /* as for a batch of models */
} roost_instance_info;

/* The ground of a tile, in world space. All that it points to is valid until it is destroyed. */
typedef struct roost_terrain_info {
    const roost_tile *tile;
    const char *path; /* of the tile's file */
    const roost_terrain *terrain;
    roost_object mesh;
    roost_object blend;           /* a texture: see roost_terrain */
    const roost_object *textures; /* one for each of its `texture_paths`: 0 where that is unused or failed */
    roost_appearance appearance;
} roost_terrain_info;

/* The liquids of a tile, in world space. All that it points to is valid until it is destroyed. */
typedef struct roost_water_info {
    const roost_tile *tile;
    const char *path; /* of the tile's file */
    const roost_liquid_asset *asset;
    roost_appearance appearance;
} roost_water_info;

/* A low mesh of roost_terrain_vertex, in world space, that stands in for one tile's terrain. */
typedef struct roost_horizon_info {
    const char *map;
    int32_t col, row;
    roost_object mesh;
    uint32_t index_count;
    roost_box bounds;
} roost_horizon_info;

/* Every callback is optional. All but the stages run on the main thread, inside roost_frame, roost_finish or
 * roost_destroy, and their time counts against the budget. From them the host may make, release and
 * reorder requests, move the focus, change settings and ask for status; roost_frame, roost_finish and
 * roost_destroy do nothing there.
 *
 * A create or fill answers ROOST_OK; or ROOST_NOT_NOW or ROOST_NEXT_FRAME, to be asked again in a later
 * frame; or any other code to fail. What was created is destroyed exactly once, and users before what they
 * use. */
typedef struct roost_renderer {
    size_t size; /* sizeof(roost_renderer) */
    void *user;

    /* With a fill callback, create only makes room and the bytes follow in order, in slices that fit the
     * frame. Without one, create takes all the bytes at once. */
    roost_code (*create_mesh)(void *user, const roost_mesh_info *info, roost_object *mesh);
    roost_code (*fill_mesh)(void *user, roost_object mesh, const roost_mesh_slice *slice);
    void (*destroy_mesh)(void *user, roost_object mesh);
    roost_code (*create_texture)(void *user, const roost_texture_info *info, roost_object *texture);
    roost_code (*fill_texture)(void *user, roost_object texture, const roost_texture_slice *slice);
    void (*destroy_texture)(void *user, roost_object texture);

    /* A static batch: one instanced draw of the asset, whose mesh and textures are complete. */
    roost_code (*create_batch)(void *user, const roost_batch_info *info, roost_object *batch);
    void (*destroy_batch)(void *user, roost_object batch);

    /* Animated instances are created inside a detached group, which is attached in the same step unless
     * it stayed empty. They may be destroyed over several frames, so stop drawing each in its
     * `destroy_instance`. Without `create_instance`, every model arrives in static batches. */
    roost_code (*create_group)(void *user, const roost_batch_info *info, roost_object *group);
    roost_code (*create_instance)(void *user, roost_object group, const roost_instance_info *info,
                                  roost_object *instance);
    void (*attach_group)(void *user, roost_object group);
    void (*destroy_instance)(void *user, roost_object instance);
    void (*destroy_group)(void *user, roost_object group);

    /* Placements of a model that is missing, has failed or has no triangles: see `cause`. For a host that
     * asks for effects, one that has emitters comes as instances instead. */
    roost_code (*create_placeholders)(void *user, const roost_batch_info *info, roost_object *placeholders);
    void (*destroy_placeholders)(void *user, roost_object placeholders);

    /* Placements of one WMO. A host that asks for buildings gets its geometry too, as `building`. */
    roost_code (*create_buildings)(void *user, const roost_batch_info *info, roost_object *buildings);
    void (*destroy_buildings)(void *user, roost_object buildings);

    /* Runs on a worker, several at once, with either a mesh or a texture (the other is NULL), so that the
     * host can fill a staging buffer there. A result other than 0 comes back as `staged`, and then goes to
     * `unstage` exactly once, when the upload has ended or been given up. */
    roost_object (*stage)(void *user, const char *path, const roost_mesh *mesh, const roost_texture *texture);
    void (*unstage)(void *user, roost_object staged);

    /* For hosts that ask for this content. Each comes after its meshes and textures are complete. */
    roost_code (*create_terrain)(void *user, const roost_terrain_info *info, roost_object *terrain);
    void (*destroy_terrain)(void *user, roost_object terrain);
    roost_code (*create_water)(void *user, const roost_water_info *info, roost_object *water);
    void (*destroy_water)(void *user, roost_object water);
    /* Draw every one that exists: it is destroyed in the step that creates its tile's terrain, and created
     * again in the step that destroys that. */
    roost_code (*create_horizon)(void *user, const roost_horizon_info *info, roost_object *horizon);
    void (*destroy_horizon)(void *user, roost_object horizon);

    /* `texture_streaming` needs one of these two, and does nothing without. A texture is then created with
     * only its small levels, and keeps its name while it gains and loses detail.
     *
     * For replacing textures whole: Roost creates and fills `replacement` as any other. Exchange what the two
     * names stand for; Roost then destroys `replacement`, which holds the old levels. A reload calls this
     * too, with or without `texture_streaming`, and its replacement may be any other picture. */
    void (*swap_textures)(void *user, roost_object texture, roost_object replacement);
    /* For a texture with a base level, which starts as the `first_level` that it was created with. Needs
     * `fill_texture`, which is called again with finer levels: make room for each at its first slice, and
     * leave it unsampled. Then this call says to sample from `level` of the whole chain on. Any finer levels
     * may be freed. It is preferred if both are given. */
    void (*set_base_level)(void *user, roost_object texture, uint32_t level);

    /* For edits: these move members of a batch in place. They answer as a create does. Without the callback
     * for its kind, after a failure, and when it gains or loses members, a batch is replaced instead: one
     * step creates the new batch and then destroys the old. */
    roost_code (*update_batch)(void *user, roost_object batch, const roost_update_info *update);
    roost_code (*update_group)(void *user, roost_object group, const roost_update_info *update);
    roost_code (*update_placeholders)(void *user, roost_object placeholders, const roost_update_info *update);
    roost_code (*update_buildings)(void *user, roost_object buildings, const roost_update_info *update);

    /* Each takes the place of `stage` for its kind, and is told all that the create will be. */
    roost_object (*stage_mesh)(void *user, const roost_mesh_info *info);
    roost_object (*stage_texture)(void *user, const roost_texture_info *info);
    /* For an engine that takes no slices, so that the worker has to cut what it stages into parts. Before the
     * create, `upload_part` is called as a step of its own until `next_part_size`, in bytes, is 0. It answers
     * as a fill does. The create is then taken to be cheap. If that never comes, `unstage` must destroy the
     * parts. Give both or neither. */
    uint32_t (*next_part_size)(void *user, roost_object staged);
    roost_code (*upload_part)(void *user, roost_object staged);
} roost_renderer;

/* Models that the engine has imported for itself, such as GLB scenes. Roost prefers its own animation
 * where `animate` allows it, then these, then static batches. Called on the main thread; never block. */
typedef struct roost_animation_provider {
    size_t size; /* sizeof(roost_animation_provider) */
    void *user;
    const char *allow; /* comma-separated parts of paths, or "*": only these models are asked for; copied */
    const char *deny;  /* the exceptions, or NULL; copied */
    /* Asked once for a path. ROOST_OK hands over a prototype, ROOST_NOT_NOW means pending, and any other
     * code means that there is none. */
    roost_code (*request)(void *user, const char *path, roost_object *prototype);
    /* Asked about a pending path, with the same answers, even after its tiles were cancelled, and a last
     * time in roost_destroy. What is still pending then stays the host's. Needed if `request` can pend. */
    roost_code (*poll)(void *user, const char *path, roost_object *prototype);
    /* Gives a prototype back, exactly once, after its instances are destroyed. Optional. */
    void (*release)(void *user, roost_object prototype);
    bool notifies; /* poll only after roost_notify_provider, instead of every frame */
} roost_animation_provider;

#ifdef __cplusplus
}
#endif

#endif
