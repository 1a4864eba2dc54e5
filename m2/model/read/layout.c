#include "layout.h"

#include <roost/model.h>

/* One value up to version 263, and another from 264. */
#define OLD_NEW(old, new)                                                                                    \
    {                                                                                                        \
        old, old, new, new, new                                                                              \
    }
#define ALWAYS(value) OLD_NEW(value, value)
#define PARTS ROOST_MAX_MODEL_PARTS

// clang-format off
static const rst_part_layout parts[RST_PART_COUNT] = {
    [RST_SEQUENCES]           = {"sequences",           ALWAYS(0x1C),          OLD_NEW(68, 64),           ROOST_MAX_SEQUENCES, true},
    [RST_BONES]               = {"bones",               OLD_NEW(0x34, 0x2C),   {108, 112, 88, 88, 88},    ROOST_MAX_BONES, true},
    [RST_VERTICES]            = {"vertices",            OLD_NEW(0x44, 0x3C),   ALWAYS(48),                ROOST_MAX_VERTICES, true},
    [RST_PROFILES]            = {"skin profiles",       OLD_NEW(0x4C, 0),      ALWAYS(44),                0, true},
    [RST_TEXTURES]            = {"textures",            OLD_NEW(0x5C, 0x50),   ALWAYS(16),                ROOST_MAX_TEXTURE_SLOTS, true},
    [RST_MATERIALS]           = {"materials",           OLD_NEW(0x84, 0x70),   ALWAYS(4),                 0, true},
    [RST_TEXTURE_LOOKUP]      = {"texture lookup",      OLD_NEW(0x94, 0x80),   ALWAYS(2),                 0, true},
    [RST_GLOBAL_SEQUENCES]    = {"global sequences",    ALWAYS(0x14),          ALWAYS(4),                 PARTS, false},
    [RST_COLORS]              = {"colours",             OLD_NEW(0x54, 0x48),   OLD_NEW(56, 40),           PARTS, false},
    [RST_WEIGHTS]             = {"texture weights",     OLD_NEW(0x64, 0x58),   OLD_NEW(28, 20),           PARTS, false},
    [RST_TRANSFORMS]          = {"texture transforms",  OLD_NEW(0x74, 0x60),   OLD_NEW(84, 60),           PARTS, false},
    [RST_BONE_LOOKUP]         = {"bone lookup",         OLD_NEW(0x8C, 0x78),   ALWAYS(2),                 0, false},
    [RST_UV_LOOKUP]           = {"UV source lookup",    OLD_NEW(0x9C, 0x88),   ALWAYS(2),                 0, false},
    [RST_WEIGHT_LOOKUP]       = {"weight lookup",       OLD_NEW(0xA4, 0x90),   ALWAYS(2),                 0, false},
    [RST_TRANSFORM_LOOKUP]    = {"transform lookup",    OLD_NEW(0xAC, 0x98),   ALWAYS(2),                 0, false},
    [RST_COLLISION_INDICES]   = {"collision indices",   OLD_NEW(0xEC, 0xD8),   ALWAYS(2),                 ROOST_MAX_INDICES, false},
    [RST_COLLISION_POSITIONS] = {"collision positions", OLD_NEW(0xF4, 0xE0),   ALWAYS(12),                ROOST_MAX_VERTICES, false},
    [RST_COLLISION_NORMALS]   = {"collision normals",   OLD_NEW(0xFC, 0xE8),   ALWAYS(12),                0, false},
    [RST_ATTACHMENTS]         = {"attachments",         OLD_NEW(0x104, 0xF0),  OLD_NEW(48, 40),           PARTS, false},
    [RST_EVENTS]              = {"events",              OLD_NEW(0x114, 0x100), OLD_NEW(44, 36),           PARTS, false},
    [RST_LIGHTS]              = {"lights",              OLD_NEW(0x11C, 0x108), OLD_NEW(212, 156),         PARTS, false},
    [RST_CAMERAS]             = {"cameras",             OLD_NEW(0x124, 0x110), {124, 124, 100, 116, 116}, PARTS, false},
    [RST_RIBBONS]             = {"ribbon emitters",     OLD_NEW(0x134, 0x120), OLD_NEW(220, 176),         0, false},
    /* A header flag makes these 492 bytes in versions 265 to 271; counting them needs only the least. */
    [RST_PARTICLES]           = {"particle emitters",   OLD_NEW(0x13C, 0x128), {504, 504, 476, 476, 492}, 0, false},
    [RST_COMBINERS]           = {"combiners",           OLD_NEW(0x144, 0x130), ALWAYS(2),                 0, false},
};
// clang-format on

#define OLD_SHAPE                                                                                            \
    .header_size = 324, .bounds_field = 0xB4, .track_size = 28, .sequence_tail = 0xC,                        \
    .has_shared_timeline = true, .has_embedded_skin = true, .alpha_key = 224
#define NEW_SHAPE                                                                                            \
    .header_size = 304, .bounds_field = 0xA0, .track_size = 20, .sequence_tail = 0x8, .bone_tracks = 0x10,   \
    .submesh_size = 48, .has_packed_rotations = true
#define LATE_SHAPE NEW_SHAPE, .alpha_key = 128, .has_shader_bits = true, .has_zoom_track = true

static const rst_layout layouts[RST_ERA_COUNT] = {
    {.era = RST_CLASSIC, OLD_SHAPE, .bone_tracks = 0xC, .submesh_size = 32},
    {.era = RST_TBC, OLD_SHAPE, .bone_tracks = 0x10, .submesh_size = 48, .has_packed_rotations = true},
    {.era = RST_WOTLK, NEW_SHAPE, .alpha_key = 224},
    {.era = RST_CATA, LATE_SHAPE},
    {.era = RST_LEGION, LATE_SHAPE},
};

const rst_layout *rst_layout_of(uint32_t version)
{
    if (version < RST_FIRST_VERSION || version > RST_LAST_VERSION)
        return NULL;
    return &layouts[(version >= 260) + (version >= 264) + (version >= 265) + (version >= 272)];
}

const rst_part_layout *rst_part_layout_of(rst_part part)
{
    return &parts[part];
}
