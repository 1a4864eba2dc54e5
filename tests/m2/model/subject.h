/* A generated model under test: write it, damage its files if need be, build it, and close it. */
#ifndef TEST_MODEL_SUBJECT_H
#define TEST_MODEL_SUBJECT_H

#include "support/test_context.h"

#include <generate/m2.h>
#include <roost/m2/model_build.h>
#include <roost/pose.h>

#include <criterion/criterion.h>

#define SUBJECT_PATH "pets/owl.m2"
#define SIN45 0.70710678F

#define FOR_EACH_VERSION(version) for (uint32_t version = 256; (version) <= 274; (version)++)

/* Offsets in the header of version 264, and of a .skin. */
enum {
    AT_GLOBAL_SEQUENCES = 0x14,
    AT_SEQUENCES = 0x1C,
    AT_BONES = 0x2C,
    AT_VERTICES = 0x3C,
    AT_COLORS = 0x48,
    AT_TEXTURES = 0x50,
    AT_WEIGHTS = 0x58,
    AT_TRANSFORMS = 0x60,
    AT_MATERIALS = 0x70,
    AT_BONE_LOOKUP = 0x78,
    AT_TEXTURE_LOOKUP = 0x80,
    AT_BOUNDS = 0xA0,
    AT_COLLISION_INDICES = 0xD8,
    AT_COLLISION_POSITIONS = 0xE0,
    AT_COLLISION_NORMALS = 0xE8,
    AT_ATTACHMENTS = 0xF0,
    AT_EVENTS = 0x100,
    AT_LIGHTS = 0x108,
    AT_CAMERAS = 0x110,
    AT_RIBBONS = 0x120,
    AT_PARTICLES = 0x128,
    AT_SKIN_MAP = 0x04,
    AT_SKIN_INDICES = 0x0C,
    AT_SKIN_SUBMESHES = 0x1C,
    AT_SKIN_BATCHES = 0x24
};

/* Sets a list of a description: SET_LIST(model.bones, GEN_ITEMS(gen_bone, ...)). */
#define SET_LIST(list, ...) ((list) = (__typeof__(list))__VA_ARGS__)

/* It must not move once written. Its resolver knows the texture ids of gen_full_model. */
typedef struct subject {
    test_context test; /* first, so that a resolver's `user` is the subject too */
    gen_model_files files;
    rst_model_options options;
    const char *skin_path, *anim_path; /* where the skin and the first .anim are; NULL for the usual place */
    roost_code failure;                /* of every fetch, unless ROOST_OK */
    size_t fetches;
    roost_model *model;
} subject;

void subject_write(subject *self, gen_model description);
roost_code subject_build(subject *self);

/* Builds, which must succeed. */
const roost_model *subject_model(subject *self);

/* Writes, builds and loads all keys, without a warning. */
const roost_model *subject_open(subject *self, gen_model description);

/* Loads the keys that are wanted. */
roost_code subject_load_keys(subject *self);

/* Runs model_check on a model that loaded, and confirms that everything is freed. */
void subject_close(subject *self);

/* These two build and close. */
void subject_expect_failure(subject *self, roost_code code, const char *text);
void subject_expect_warning(subject *self, const char *text);

/* The offset of the records of the array at `field`. */
static inline size_t records_at(const gen_bytes *file, size_t field)
{
    return gen_get_u32(file, field + 4);
}

/* Appends zeroed records, points the array at `field` to them, and returns their offset. */
size_t replace_records(gen_bytes *file, size_t field, uint32_t count, size_t stride);

void expect_floats(const float *actual, const float *expected, size_t count, const char *file, int line);

/* EXPECT_FLOATS(vector, 1, 2, 3), to within 0.001. */
#define EXPECT_FLOATS(actual, ...)                                                                           \
    expect_floats(actual, (const float[]){__VA_ARGS__},                                                      \
                  sizeof((const float[]){__VA_ARGS__}) / sizeof(float), __FILE__, __LINE__)

#endif
