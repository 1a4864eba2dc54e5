#include "base/settings/table.h"

#define FIELD(field, kind, stored_as, fallback, allowed, purpose)                                            \
    .info.name = #field, .info.default_value = (fallback), .info.range = (allowed), .info.help = (purpose),  \
    .info.type = (kind), .offset = offsetof(roost_settings, field),                                          \
    .size = sizeof(((roost_settings *)0)->field), .storage = (stored_as)
#define FIXED .info.is_fixed = true

/* NOLINTBEGIN(bugprone-macro-parentheses): `kind` and `word` join string literals */
#define NUMBER(name, type, fallback, low, high, kind, word, help)                                            \
    FIELD(name, ROOST_SETTING_NUMBER, type, fallback, kind #low " to " #high word, help),                    \
        .info.least = (low), .info.most = (high), .info.is_whole = (type) == RST_STORE_INT32
/* NOLINTEND(bugprone-macro-parentheses) */
#define WHOLE(name, fallback, low, high, help)                                                               \
    NUMBER(name, RST_STORE_INT32, fallback, low, high, "a whole number from ", "", help)
#define WHOLE_OR(word, name, fallback, low, high, help)                                                      \
    NUMBER(name, RST_STORE_INT32, fallback, low, high, "a whole number from ", ", or " word, help),          \
        .info.no_number = (word)
#define REAL(name, fallback, low, high, help)                                                                \
    NUMBER(name, RST_STORE_DOUBLE, fallback, low, high, "", "", help)
#define REAL_OR(word, name, fallback, low, high, help)                                                       \
    NUMBER(name, RST_STORE_DOUBLE, fallback, low, high, "", ", or " word, help), .info.no_number = (word)
#define SWITCH(name, fallback, help)                                                                         \
    FIELD(name, ROOST_SETTING_SWITCH, RST_STORE_BOOL, fallback, "on or off", help),                          \
        .info.most = 1, .info.words = {"off", "on"}
#define CHOICE(name, first, second, help)                                                                    \
    FIELD(name, ROOST_SETTING_CHOICE, RST_STORE_INT32, first, first " or " second, help),                    \
        .info.most = 1, .info.words = {first, second}
#define TEXT(name, fallback, help)                                                                           \
    FIELD(name, ROOST_SETTING_TEXT, RST_STORE_TEXT, fallback, "text of up to 511 bytes", help)

_Static_assert(sizeof(roost_up_axis) == sizeof(int32_t), "choices are stored as int32_t");

const rst_setting rst_settings[] = {
    {WHOLE_OR("auto", workers, "auto", 0, 64, "Worker threads; with 0 the host runs the jobs"), FIXED},
    {FIELD(worker_priority, ROOST_SETTING_CHOICE, RST_STORE_INT32, "auto", "low, normal or auto",
           "Whether workers give way to the host's threads"),
     .info.most = ROOST_WORKERS_AUTO, .info.words = {"low", "normal", "auto"}, FIXED},
    {REAL_OR("off", budget_ms, "2", 0.01, 10000, "Main-thread time a frame, in milliseconds")},
    {WHOLE_OR("off", permits_mailbox, "16384", 1, 1000000, "Steps a frame that adopt results")},
    {WHOLE_OR("off", permits_upload, "16384", 1, 1000000, "Steps a frame that upload")},
    {WHOLE_OR("off", permits_build, "16384", 1, 1000000, "Steps a frame that make batches")},
    {WHOLE_OR("off", permits_release, "16384", 1, 1000000, "Steps a frame that destroy")},
    {REAL_OR("off", upload_mb, "64", 0.01, 65536, "Megabytes handed to the renderer a frame")},
    {WHOLE(static_batch_limit, "512", 1, 4096, "Most instances in a static batch")},
    {WHOLE(animated_batch_limit, "32", 1, 4096, "Most instances in an animated group")},
    {TEXT(animate, "gryphonroost", "Placed models that animate: parts of paths, with commas, or *")},
    {TEXT(animate_deny, "", "Parts of paths that never animate")},
    {REAL(visibility_end, "0", 0, 100000, "Draw distance given to the renderer, in yards; 0 is no limit")},
    {REAL(visibility_margin, "0", 0, 100000, "Fade margin given to the renderer, in yards")},
    {SWITCH(cast_shadows, "on", "Shadow mode given to the renderer")},
    {CHOICE(up_axis, "z", "y", "Which way is up in models and placements"), FIXED},
    {CHOICE(winding, "ccw", "cw", "Corner order of front faces"), FIXED},
    {SWITCH(wmo_doodads, "on", "Also place the models inside buildings"), FIXED},
    {SWITCH(decode_dxt, "off", "Decode compressed textures to RGBA"), FIXED},
    {SWITCH(complete_mips, "off", "Extend every mip chain to 1 x 1"), FIXED},
    {REAL(load_radius, "2", 0, 16, "Tiles round the focus that are loaded")},
    {REAL_OR("auto", unload_radius, "auto", 0, 32, "Tiles round the focus that are kept")},
    {WHOLE(memory_mb, "512", 1, 1048576, "Hard cap on all that Roost holds, in megabytes")},
    {WHOLE(cache_mb, "128", 0, 1048576, "Megabytes of unused assets kept for reuse")},
    {SWITCH(debug, "off", "Log diagnostic records")},
    {REAL(horizon_radius, "8", 0, 32,
          "Tiles round the focus that show the horizon, where that is asked for")},
    {SWITCH(texture_streaming, "off", "Load small mip levels first, and the rest by distance"), FIXED},
    {REAL(detail_yards, "100", 1, 100000, "Distance within which streamed textures have full detail")},
    {WHOLE_OR("off", texture_mb, "512", 1, 1048576, "Megabytes of streamed textures in the renderer")},
    {SWITCH(split_batches, "off", "Split crowded batches by place, so that they can be culled"), FIXED},
    {REAL(visibility_scale, "0", 0, 100000, "Draw distance as a multiple of a model's size; 0 is none")},
    {WHOLE_OR("auto", spare_workers, "auto", 0, 64, "Further threads that take jobs while reads are slow"),
     FIXED},
    {SWITCH(watch, "off", "Reload files in use when they change under the data paths"), FIXED},
};

const size_t rst_setting_count = sizeof rst_settings / sizeof *rst_settings;

const roost_setting_info *roost_setting_at(size_t index)
{
    return index < rst_setting_count ? &rst_settings[index].info : NULL;
}
