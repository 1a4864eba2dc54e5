/* What the parts of the M2 writer share. */
#ifndef GENERATE_M2_WRITER_H
#define GENERATE_M2_WRITER_H

#include <generate/m2.h>

/* The header's fields, by their offsets from version 264 on. */
typedef enum m2_field {
    M2_NAME = 0x08,
    M2_FLAGS = 0x10,
    M2_GLOBAL_SEQUENCES = 0x14,
    M2_SEQUENCES = 0x1C,
    M2_BONES = 0x2C,
    M2_KEY_BONES = 0x34,
    M2_VERTICES = 0x3C,
    M2_SKINS = 0x44,
    M2_COLORS = 0x48,
    M2_TEXTURES = 0x50,
    M2_WEIGHTS = 0x58,
    M2_UV_TRANSFORMS = 0x60,
    M2_REPLACEABLE_LOOKUP = 0x68,
    M2_MATERIALS = 0x70,
    M2_BONE_LOOKUP = 0x78,
    M2_TEXTURE_LOOKUP = 0x80,
    M2_UV_LOOKUP = 0x88,
    M2_WEIGHT_LOOKUP = 0x90,
    M2_TRANSFORM_LOOKUP = 0x98,
    M2_BOUNDS = 0xA0,
    M2_COLLISION_BOUNDS = 0xBC,
    M2_COLLISION_INDICES = 0xD8,
    M2_COLLISION_POSITIONS = 0xE0,
    M2_COLLISION_NORMALS = 0xE8,
    M2_ATTACHMENTS = 0xF0,
    M2_ATTACHMENT_LOOKUP = 0xF8,
    M2_EVENTS = 0x100,
    M2_LIGHTS = 0x108,
    M2_CAMERAS = 0x110,
    M2_CAMERA_LOOKUP = 0x118,
    M2_RIBBONS = 0x120,
    M2_PARTICLES = 0x128,
    M2_COMBINERS = 0x130
} m2_field;

/* How a track stores its values. */
typedef enum m2_value {
    M2_TIMES_ONLY,
    M2_FLAG,
    M2_FIXED16,
    M2_FLOAT,
    M2_OFFSET, /* three floats that default to 0 */
    M2_FACTOR, /* three floats that default to 1 */
    M2_QUATERNION,
    M2_PACKED_QUATERNION,
    M2_FLOAT_SPLINE,
    M2_VECTOR_SPLINE,
    M2_U16,
    M2_PACKED_GRAVITY
} m2_value;

typedef struct m2_writer {
    gen_model model; /* with its defaults filled in */
    gen_model_files *files;
    gen_bytes *out;
    bool is_old; /* before version 264 */
    size_t track_size;
    float bounds[7]; /* min, max, radius */
} m2_writer;

/* Where a header field lies in this version. */
size_t m2_header_at(const m2_writer *writer, m2_field field);

/* Appends `count` records, zeroed if `items` is NULL, points the array at `at` to them, and returns
 * their offset. */
size_t m2_array(gen_bytes *out, size_t at, const void *items, uint32_t count, size_t stride);
size_t m2_header_array(m2_writer *writer, m2_field field, const void *items, uint32_t count, size_t stride);

/* Sets entry `key` of a table of 16-bit indices, in which every other new entry is "none". */
void m2_lookup_set(gen_bytes *table, uint32_t key, uint32_t index);
/* Writes such a table and frees it. */
void m2_lookup_write(m2_writer *writer, m2_field field, gen_bytes *table);

/* The value of a 16-bit index field. */
static inline uint16_t m2_index(gen_ref ref)
{
    return (uint16_t)(ref - 1);
}

/* Fills the track record at `at`, and returns the offset that follows it. */
size_t m2_write_track(m2_writer *writer, size_t at, const gen_track *track, m2_value kind);

void m2_write_sequences(m2_writer *writer);
void m2_write_skin(m2_writer *writer);
void m2_write_animated_records(m2_writer *writer);
void m2_write_emitters(m2_writer *writer);

/* The payload of an EXP2 chunk, which is empty if the model needs none. */
gen_bytes m2_emitter_extensions(const gen_model *model);

#endif
