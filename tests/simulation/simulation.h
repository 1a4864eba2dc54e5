/* A host in which a seed chooses everything, and which checks Roost against a simple model of what should be.
 * With no workers it replays exactly: main-thread work is interleaved from inside the jobs' reads. */
#ifndef SIM_SIMULATION_H
#define SIM_SIMULATION_H

#include "base/table.h"
#include "seeds.h"

#include <stdatomic.h>

#define CHECK(sim, condition) ((condition) ? (void)0 : simulation_fail(sim, __FILE__, __LINE__, #condition))

#define MOST_WISHES 24

typedef enum object_kind {
    MESH,
    TEXTURE,
    BATCH,
    GROUP,
    INSTANCE,
    PLACEHOLDERS,
    BUILDINGS_BATCH,
    PROTOTYPE,
    TERRAIN,
    WATER,
    HORIZON
} object_kind;

/* Something that the renderer or the provider made. It is kept after its destruction, to catch later uses. */
typedef struct object {
    struct object *older;
    object_kind kind;
    bool is_live, is_complete;
    uint32_t users;
    uint32_t made_in_frame;
    uint32_t size, filled; /* bytes */
    uint32_t base_level, finest_filled;
    struct object *used[16];
    uint32_t used_count;
    uint32_t *counter; /* among the simulation's `ground`, or NULL */
    verdict shown_as;
    uint64_t content;            /* a hash of what a mesh or texture holds, or of how a model is shown */
    bool is_provided;            /* its model is one that the provider is asked for */
    roost_transform *transforms; /* of its members */
    roost_tile tile;
    roost_box box;  /* of its model */
    uint32_t model; /* as in edited_path */
    uint32_t member_count;
    uint16_t members[];
} object;

typedef enum wish_kind {
    WISH_NONE,
    WISH_TILE,
    WISH_LAYOUT,
    WISH_MODEL,
    WISH_TEXTURE,
    WISH_PIXELS,
    WISH_JOB,
    WISH_KINDS
} wish_kind;

typedef struct simulation simulation;

typedef enum edit_state {
    AS_LISTED,
    PLACED,
    REMOVED
} edit_state;

/* What the host has done to one object. */
typedef struct edited {
    roost_transform transform;
    roost_identity identity;
    int32_t col, row; /* where it stands */
    uint8_t state;
    uint8_t model;     /* as in edited_path */
    bool is_unsettled; /* no frame has settled since */
} edited;

/* A request. Its slot is free again once it is both answered and released. */
typedef struct wish {
    simulation *sim;
    wish_kind kind;
    uint32_t subject;
    roost_request handle;
    bool is_answered, is_released, is_complete, is_outdated;
    bool is_running; /* written by its job; not atomic, so that TSan checks the order too */
    bool wants_all_sequences;
    void *lent; /* freed at its event, so that a sanitizer sees any later use */
    uint32_t finish_steps, next_finish_frame;
    object *held;
    const roost_model *model;
    const roost_tile_report *report;
    uint64_t tile_id;
    edited tags[WORLD_TAGS]; /* of a layout */
} wish;

/* What a file of the world holds now. */
typedef enum edition {
    ORIGINAL,
    REVISED,
    HALF_WRITTEN
} edition;

/* Chances in 1000. Workers read them. */
typedef struct faults {
    atomic_uint read_error, no_memory, renderer_failure, not_now;
    atomic_int read_errors_left; /* with few enough, retries hide them all */
} faults;

struct simulation {
    const world *world;
    uint64_t seed;
    int32_t workers;
    uint32_t content;
    bool keeps_queries, has_base_levels;
    atomic_uint_fast64_t draws;
    uint64_t digest; /* of all that the main thread saw */
    roost_streamer *streamer;
    roost_settings settings;
    faults faults;
    uint64_t now_ns;
    uint32_t clock_reads;
    uint32_t frame;
    uint32_t depth; /* of jobs that are interrupted by other work */
    bool is_in_roost, is_calm, is_destroying;
    bool has_few_faults; /* no more than one job's retries outlast */
    bool is_stingy;      /* the renderer takes one create a frame */
    bool calls_back;     /* callbacks make and release requests */
    bool is_spoiled;     /* a passing failure has left its mark on the scene */
    bool is_fresh;       /* nothing held now has met a fault */
    bool is_notifying, is_sliced, has_acted, had_ready_work;
    uint32_t creates_in_frame, undone_creates;

    atomic_size_t allocated, allowed; /* bytes */
    atomic_int staged, open_files;
    atomic_bool was_refused;

    bool reloads;        /* files are saved, and reloaded */
    bool has_saved;      /* so a verdict may be that of either edition */
    bool has_cut_inn;    /* so a tile may lack its doodads */
    bool has_lost_batch; /* the renderer has failed to create one, which no reload makes good */
    bool can_swap;       /* the renderer has `swap_textures` */
    bool is_comparison;  /* this is the new streamer that another's world is compared with */
    _Atomic(edition) editions[WORLD_FILES]; /* these three in the order of the revision's files */
    bool is_touched[WORLD_FILES], is_unreloaded[WORLD_FILES];

    bool is_editable;
    bool has_short_edits;   /* so some may be waiting for memory, with their objects as they were */
    uint32_t updated_kinds; /* a bit for each of the renderer's update callbacks */
    edited edits[WORLD_FIRST_TAG];
    roost_identity identities[WORLD_OBJECTS]; /* as they were first shown */
    const object *last_holders[WORLD_OBJECTS];
    bool is_steady[WORLD_OBJECTS]; /* it is on show, and nothing has happened that may leave a gap */
    uint32_t complete_tiles;       /* bits, as last seen */
    uint64_t tile_ids[WORLD_TILES];

    object *newest;
    uint32_t shown[WORLD_OBJECTS];
    uint32_t ground[3][WORLD_TILES]; /* terrain, water and horizon that are shown */
    uint64_t counts[VERDICTS];
    uint64_t uploaded_in_frame;
    uint32_t uploads_in_frame;
    bool is_asked[WORLD_MODELS];

    wish wishes[MOST_WISHES];
    roost_request stale;
    const roost_model *retained;
    const roost_world *snapshot;
    bool has_focus;
    float focus[2];                   /* column and row */
    uint8_t focus_state[WORLD_TILES]; /* the last event's type, or 0 */
};

_Noreturn void simulation_fail(const simulation *sim, const char *file, int line, const char *condition);

/* Any thread. */
uint32_t roll(simulation *sim, uint32_t sides);
bool happens(simulation *sim, uint32_t chance_in_1000);

/* Main thread. */
void note(simulation *sim, uint64_t value);
bool start_streamer(simulation *sim);
void end_streamer(simulation *sim);
void take_turn(simulation *sim);
void settle(simulation *sim);
void act(simulation *sim);
void maybe_call_back(simulation *sim);
void make_wish(simulation *sim);
void repeat_wish(simulation *sim, wish *w, const wish *like);
void release_wish(simulation *sim, wish *w);
void move_focus(simulation *sim);
void end_focus(simulation *sim);
void shuffle_settings(simulation *sim);
void apply_settings(simulation *sim);
void on_event(void *user, const roost_event *event);

roost_renderer simulated_renderer(simulation *sim);
roost_animation_provider simulated_provider(simulation *sim);
roost_source simulated_source(simulation *sim);
roost_allocator simulated_allocator(simulation *sim);

object *object_make(simulation *sim, object_kind kind, uint32_t member_count);
object *object_of(simulation *sim, roost_object handle, object_kind kind);
void object_destroy(simulation *sim, roost_object handle, object_kind kind);
void object_use(simulation *sim, object *user, roost_object handle, object_kind kind);
roost_code renderer_answer(simulation *sim, bool counts_as_create);

#define DESTROYER(name, kind)                                                                                \
    static void name(void *user, roost_object handle)                                                        \
    {                                                                                                        \
        object_destroy(user, handle, kind);                                                                  \
    }

void add_ground_callbacks(roost_renderer *renderer);
void ask_world(simulation *sim);

/* The first on any thread. */
const gen_bytes *find_saved(simulation *sim, const char *path, uint64_t *size);
void save_something(simulation *sim);
void take_reload_event(simulation *sim, const roost_event *event);
void check_against_fresh_streamer(simulation *sim);

void edit_something(simulation *sim);
void add_update_callbacks(const simulation *sim, roost_renderer *renderer);
/* Models are followed by the inn, and then by the building that is absent. */
const char *edited_path(uint32_t model);
uint32_t model_at_path(const char *path);
bool is_listed_by_held_tile(const simulation *sim, uint32_t number, bool only_complete);
/* After an edit or a release. */
void review_steady_objects(simulation *sim);
/* Turns the counts of edited objects into how often they must be shown: at least, or once settled exactly. */
void apply_edits_to_listers(simulation *sim, bool is_settled, uint32_t listers[WORLD_OBJECTS]);
void settle_edits(simulation *sim);
/* A new streamer without edits is given each placed object as a tile of its own, in place of the listed one.
 */
void request_final_placements(simulation *fresh, const simulation *sim);
bool is_replaced_by_final_placement(const simulation *fresh, const simulation *sim, const object *holder,
                                    uint32_t number);

/* Takes layouts too. `only_complete` leaves out a tile that is still loading. */
bool is_held(const simulation *sim, uint32_t tile, bool only_complete);
/* In whichever edition of its file is on show. */
uint32_t times_listed(const simulation *sim, uint32_t tile, uint32_t number);
void check_ground(simulation *sim, bool is_settled);
void check_frame(simulation *sim, const roost_frame_report *report, const roost_settings *settings);
void check_scene(simulation *sim);
void check_focus_is_whole(simulation *sim);
void check_settled_scene(simulation *sim);
void check_nothing_is_left(simulation *sim);

#endif
