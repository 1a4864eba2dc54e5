/* Godot's types as C sees them, in a 64-bit build with single precision. */
#ifndef ROOST_GODOT_TYPES_H
#define ROOST_GODOT_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

_Static_assert(sizeof(void *) == 8, "the add-on needs a 64-bit system");

typedef struct gd_object gd_object;

typedef struct gd_rid {
    uint64_t id; /* 0 is none */
} gd_rid;

typedef struct gd_vector2 {
    float x, y;
} gd_vector2;

typedef struct gd_vector2i {
    int32_t x, y;
} gd_vector2i;

typedef struct gd_vector3 {
    float x, y, z;
} gd_vector3;

typedef struct gd_vector4 {
    float x, y, z, w;
} gd_vector4;

typedef struct gd_quaternion {
    float x, y, z, w;
} gd_quaternion;

typedef struct gd_color {
    float r, g, b, a;
} gd_color;

typedef struct gd_aabb {
    gd_vector3 position, size;
} gd_aabb;

typedef struct gd_basis {
    gd_vector3 rows[3];
} gd_basis;

typedef struct gd_transform3d {
    gd_basis basis;
    gd_vector3 origin;
} gd_transform3d;

typedef struct gd_projection {
    gd_vector4 columns[4];
} gd_projection;

/* The engine owns the insides of the rest. Each needs one gd_free, which takes zeros too. Zeros are nil, or
 * an empty packed array, but not an Array or a Dictionary. */
#define GD_OPAQUE(name, words)                                                                               \
    typedef struct gd_##name {                                                                               \
        uint64_t opaque[words];                                                                              \
    } gd_##name

GD_OPAQUE(variant, 3);
GD_OPAQUE(text, 1); /* a String, StringName or NodePath; only the binding handles these */
GD_OPAQUE(array, 1);
GD_OPAQUE(dictionary, 1);
GD_OPAQUE(callable, 2);
GD_OPAQUE(packed_byte_array, 2);
GD_OPAQUE(packed_int32_array, 2);
GD_OPAQUE(packed_int64_array, 2);
GD_OPAQUE(packed_float32_array, 2);
GD_OPAQUE(packed_string_array, 2);
GD_OPAQUE(packed_vector2_array, 2);
GD_OPAQUE(packed_vector3_array, 2);
GD_OPAQUE(packed_color_array, 2);
GD_OPAQUE(packed_vector4_array, 2);

/* The values of Variant.Type. */
typedef enum gd_type {
    GD_NIL = 0,
    GD_BOOL = 1,
    GD_INT = 2,
    GD_FLOAT = 3,
    GD_STRING = 4,
    GD_VECTOR2 = 5,
    GD_VECTOR2I = 6,
    GD_VECTOR3 = 9,
    GD_VECTOR4 = 12,
    GD_QUATERNION = 15,
    GD_AABB = 16,
    GD_BASIS = 17,
    GD_TRANSFORM3D = 18,
    GD_PROJECTION = 19,
    GD_COLOR = 20,
    GD_STRING_NAME = 21,
    GD_NODE_PATH = 22,
    GD_RID = 23,
    GD_OBJECT = 24,
    GD_CALLABLE = 25,
    GD_DICTIONARY = 27,
    GD_ARRAY = 28,
    GD_PACKED_BYTE_ARRAY = 29,
    GD_PACKED_INT32_ARRAY = 30,
    GD_PACKED_INT64_ARRAY = 31,
    GD_PACKED_FLOAT32_ARRAY = 32,
    GD_PACKED_STRING_ARRAY = 34,
    GD_PACKED_VECTOR2_ARRAY = 35,
    GD_PACKED_VECTOR3_ARRAY = 36,
    GD_PACKED_COLOR_ARRAY = 37,
    GD_PACKED_VECTOR4_ARRAY = 38,
    GD_VARIANT = 39 /* any type; it is also the count of the others */
} gd_type;

#endif
