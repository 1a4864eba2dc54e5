/* The test host's renderer. It keeps a record of every object, and aborts the test when one is destroyed
 * twice, used after that, shown before it is complete, or filled out of order. */
#ifndef TEST_HOST_RENDERER_H
#define TEST_HOST_RENDERER_H

#include <roost/renderer.h>

/* What a create callback makes, and the two fills. */
typedef enum call_kind {
    MESH,
    TEXTURE,
    BATCH,
    GROUP,
    INSTANCE,
    PLACEHOLDERS,
    BUILDINGS,
    MESH_SLICE,
    TEXTURE_SLICE,
    MODEL_CALL_KINDS,
    TERRAIN = MODEL_CALL_KINDS,
    WATER,
    HORIZON,
    CALL_KINDS
} call_kind;

typedef struct made {
    call_kind kind;
    bool is_live;
    bool is_complete; /* filled, or attached */
    unsigned users;
    struct made *uses[5]; /* a mesh, textures and a group */
    unsigned frame;
    char path[64], name[80];
    roost_tile tile;

    /* Meshes and textures. */
    uint32_t size, filled;
    uint64_t hash; /* of the bytes that it was sent */
    roost_texture texture;
    bool is_blend;
    uint32_t base_level;    /* of the whole chain */
    uint32_t filled_levels; /* bits, likewise */

    /* Batches of every kind, and instances. Pointers in these are no longer valid, bar the two arrays. */
    roost_batch_info batch;
    roost_instance_info instance;
    roost_playback playback;
    roost_terrain_info terrain;
    roost_water_info water;
} made;

typedef struct test_renderer {
    /* A call that succeeds moves the clock. Its units are bytes or placements. */
    uint64_t fixed_ns[CALL_KINDS];
    double unit_ns[CALL_KINDS];
    uint64_t destroy_ns;

    roost_code answers[CALL_KINDS];
    /* Optional: runs in every create and fill, and answers in place of `answers`. */
    roost_code (*on_call)(call_kind kind);
    unsigned calls[CALL_KINDS]; /* refused ones too */
    uint32_t most_units[CALL_KINDS];
    unsigned live[CALL_KINDS];
} test_renderer;

extern test_renderer gpu;

roost_renderer renderer_callbacks(void);
/* The two ways of streaming textures. */
void swap_textures(void *user, roost_object texture, roost_object replacement);
void set_base_level(void *user, roost_object texture, uint32_t level);
void renderer_tear_down(void);

made *made_of(roost_object object);
/* The live object of that kind that has `skip` older ones. */
const made *live_one(call_kind kind, unsigned skip);
/* Placements in the live objects of that kind; with a path, of that model only. */
unsigned placed(call_kind kind, const char *path);
/* How many live static batches and instances show this placement. */
unsigned times_shown(uint64_t id);

#endif
