/* The settings of a streamer. docs/settings.md gives each one's default and range. */
#ifndef ROOST_SETTINGS_H
#define ROOST_SETTINGS_H

#include <roost/base.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ROOST_AUTO (-1) /* for `workers`, `spare_workers` and `unload_radius` */
#define ROOST_OFF (-1)  /* for `budget_ms`, `upload_mb`, `texture_mb` and the permits: no limit */

/* How workers compete with the host's threads for a core. */
typedef enum roost_worker_priority {
    ROOST_WORKERS_LOW = 0, /* they give way, and yield between short pieces of work */
    ROOST_WORKERS_NORMAL = 1,
    ROOST_WORKERS_AUTO = 2 /* low, but normal for a while whenever the host leaves them no core */
} roost_worker_priority;

/* Start from roost_settings_init. A megabyte is 1,048,576 bytes. "Fixed" fields cannot change after
 * roost_create; the rest apply to the steps that follow roost_configure. */
typedef struct roost_settings {
    size_t size;                           /* set by roost_settings_init */
    int32_t workers;                       /* fixed; 0: the host calls roost_run_jobs */
    roost_worker_priority worker_priority; /* fixed */
    double budget_ms;                      /* main-thread time a frame, the renderer's callbacks included */
    int32_t permits_mailbox;               /* steps a frame that adopt results and send events */
    int32_t permits_upload;                /* steps a frame that create or fill meshes and textures */
    int32_t permits_build;                 /* steps a frame that make batches or finish the host's jobs */
    int32_t permits_release;               /* steps a frame that destroy */
    double upload_mb;                      /* mesh and texture bytes handed to the renderer a frame */
    int32_t static_batch_limit;            /* most instances in a static batch */
    int32_t animated_batch_limit;          /* most instances in an animated group */
    char animate[512];                     /* placed models that animate: comma-separated parts of paths */
    char animate_deny[512];                /* the exceptions to `animate` */
    double visibility_end;                 /* yards; passed to every batch and instance */
    double visibility_margin;              /* yards; passed likewise */
    double load_radius;                    /* tiles round the focus that are wanted */
    double unload_radius;                  /* tiles round the focus that are kept */
    int32_t memory_mb;                     /* hard cap on all that Roost holds */
    int32_t cache_mb;                      /* unused assets kept, with what the renderer holds for them */
    roost_up_axis up_axis;                 /* fixed */
    roost_winding winding;                 /* fixed */
    bool cast_shadows;                     /* passed to every batch and instance */
    bool wmo_doodads;                      /* fixed; also place the models inside buildings */
    bool decode_dxt;                       /* fixed; every texture arrives as RGBA */
    bool complete_mips;                    /* fixed; every mip chain reaches 1 x 1 */
    bool debug;                            /* log diagnostic records */
    bool watch;                            /* fixed; reload files in use when they change on disk */
    bool reserved[2];                      /* false */
    double horizon_radius;   /* tiles round the focus with a low mesh, for a host that asks for the horizon */
    double detail_yards;     /* a streamed texture has full detail this near, and half at each doubling */
    double visibility_scale; /* a batch's range, as a multiple of its model's size; 0 is none */
    int32_t texture_mb;      /* streamed textures in the renderer */
    bool texture_streaming;  /* fixed; small mip levels first, and the rest by distance */
    bool split_batches;      /* fixed; crowded batches are split by place, so that they can be culled */
    bool reserved_2[2];      /* false */
    int32_t spare_workers;   /* fixed; further threads that take jobs while others wait in slow reads */
    int32_t reserved_3;      /* 0 */
} roost_settings;

/* How a setting is written as text. */
typedef enum roost_setting_type {
    ROOST_SETTING_NUMBER = 0, /* a decimal number, or for some "auto" or "off" */
    ROOST_SETTING_SWITCH = 1, /* "on" or "off" */
    ROOST_SETTING_CHOICE = 2, /* one of a few words */
    ROOST_SETTING_TEXT = 3
} roost_setting_type;

/* Describes one setting, for flags, files and editors. Later releases may add fields at the end. */
typedef struct roost_setting_info {
    const char *name;          /* the field's name */
    const char *default_value; /* as text */
    const char *range;         /* the values allowed, in words */
    const char *help;          /* one line */
    roost_setting_type type;
    int32_t reserved;      /* 0 */
    double least, most;    /* of a number; for a switch or choice, `most` is the index of its last word */
    const char *no_number; /* "auto" or "off" for a number that may be -1 instead; otherwise NULL */
    const char *words[8];  /* of a switch or choice, by value, and then NULL */
    bool is_whole;         /* a number without a fraction */
    bool is_fixed;         /* it cannot change after roost_create */
} roost_setting_info;

/* Fills in the defaults. Pass sizeof(roost_settings) as `size`. Any thread, as are the calls below. */
ROOST_API void roost_settings_init(roost_settings *settings, size_t size);

/* Sets one field from text. Letter case is ignored, and "-" in a name stands for "_". An unknown name or
 * a value out of range gives ROOST_INVALID, with the name and the range, and changes nothing. */
ROOST_API roost_code roost_settings_set(roost_settings *settings, const char *name, const char *value,
                                        roost_error *error);

/* Writes one field as text that roost_settings_set accepts. 512 bytes always suffice. */
ROOST_API roost_code roost_settings_get(const roost_settings *settings, const char *name, char *value,
                                        size_t capacity, roost_error *error);

/* Checks every field, and the fields against each other, as roost_create does. */
ROOST_API roost_code roost_settings_check(const roost_settings *settings, roost_error *error);

/* The description of setting number `index`, or NULL past the last. It is static. */
ROOST_API const roost_setting_info *roost_setting_at(size_t index);

#ifdef __cplusplus
}
#endif

#endif
