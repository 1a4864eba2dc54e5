/* Calling Godot from C. For any class, include <godot/CLASS.h>, which generate.gd writes:
 *
 *     gd_rid mesh = gd_RenderingServer_mesh_create();     a singleton or a static method takes no object
 *     gd_object *node = gd_Node3D_new();
 *     gd_Node_set_name(node, "Tile");                     a method goes by the class that declares it
 *     gd_RenderingServer_material_set_param(material, "cutoff", gd_from_float(0.5));
 *     GD_Image_FORMAT_DXT1                                global constants are in <godot/GlobalScope.h>
 *
 * - No argument has a default. Integers and enums are int64_t, and floats are double.
 * - Text goes in as UTF-8, and comes out as a `char *` to free.
 * - A function takes over each gd_variant that it is given by value, and borrows all else.
 * - The caller owns a result: gd_free it, or gd_unref a RefCounted.
 * - Any thread may call what Godot lets it call. */
#ifndef ROOST_GODOT_BINDING_H
#define ROOST_GODOT_BINDING_H

#include "binding/types.h"

/* Lifetimes */

void gd_destroy(gd_type type, void *value); /* leaves zeros */

/* clang-format off */
#define gd_free(pointer) gd_destroy(_Generic(*(pointer),                                                     \
    gd_variant: GD_VARIANT, gd_array: GD_ARRAY, gd_dictionary: GD_DICTIONARY, gd_callable: GD_CALLABLE,      \
    gd_packed_byte_array: GD_PACKED_BYTE_ARRAY, gd_packed_int32_array: GD_PACKED_INT32_ARRAY,                \
    gd_packed_int64_array: GD_PACKED_INT64_ARRAY, gd_packed_float32_array: GD_PACKED_FLOAT32_ARRAY,          \
    gd_packed_string_array: GD_PACKED_STRING_ARRAY, gd_packed_vector2_array: GD_PACKED_VECTOR2_ARRAY,        \
    gd_packed_vector3_array: GD_PACKED_VECTOR3_ARRAY, gd_packed_color_array: GD_PACKED_COLOR_ARRAY,          \
    gd_packed_vector4_array: GD_PACKED_VECTOR4_ARRAY), pointer)
/* clang-format on */

/* These three take NULL. */
gd_object *gd_ref(gd_object *counted);
void gd_unref(gd_object *counted);
void gd_delete(gd_object *uncounted);

/* An id outlives its object: gd_object_at then gives NULL. The id of NULL is 0. */
uint64_t gd_id_of(const gd_object *object);
gd_object *gd_object_at(uint64_t id);

/* Variants */

#define GD_NOTHING ((gd_variant){{0}})

gd_type gd_type_of(const gd_variant *variant);
gd_variant gd_copy(const gd_variant *variant);
gd_variant gd_wrap(gd_type type, const void *value);
/* Converts as a call in GDScript would. Where that cannot be, it gives false and the type's empty value. */
bool gd_unwrap(const gd_variant *variant, gd_type type, void *value);

gd_variant gd_from_text(const char *text);
gd_variant gd_from_path(const char *node_path);
char *gd_to_text(const gd_variant *variant); /* of any type, as str() has it; NULL without memory */

/* A value from its text in a scene file, such as "0.5" or "Vector3(0, 1, 0)". */
gd_variant gd_parse(const char *text);

/* gd_from_int(3), gd_to_vector3(&variant) and so on. An array that is wrapped still needs its own gd_free. */
#define GD_CONVERSIONS(name, c_type, type)                                                                   \
    static inline gd_variant gd_from_##name(c_type value)                                                    \
    {                                                                                                        \
        return gd_wrap(type, &value);                                                                        \
    }                                                                                                        \
    static inline c_type gd_to_##name(const gd_variant *variant)                                             \
    {                                                                                                        \
        c_type value = {0};                                                                                  \
        gd_unwrap(variant, type, &value);                                                                    \
        return value;                                                                                        \
    }

GD_CONVERSIONS(bool, bool, GD_BOOL)
GD_CONVERSIONS(int, int64_t, GD_INT)
GD_CONVERSIONS(float, double, GD_FLOAT)
GD_CONVERSIONS(object, gd_object *, GD_OBJECT) /* gd_to_object borrows from the variant */
GD_CONVERSIONS(rid, gd_rid, GD_RID)
GD_CONVERSIONS(vector2, gd_vector2, GD_VECTOR2)
GD_CONVERSIONS(vector2i, gd_vector2i, GD_VECTOR2I)
GD_CONVERSIONS(vector3, gd_vector3, GD_VECTOR3)
GD_CONVERSIONS(vector4, gd_vector4, GD_VECTOR4)
GD_CONVERSIONS(color, gd_color, GD_COLOR)
GD_CONVERSIONS(aabb, gd_aabb, GD_AABB)
GD_CONVERSIONS(basis, gd_basis, GD_BASIS)
GD_CONVERSIONS(transform3d, gd_transform3d, GD_TRANSFORM3D)
GD_CONVERSIONS(projection, gd_projection, GD_PROJECTION)
GD_CONVERSIONS(array, gd_array, GD_ARRAY)
GD_CONVERSIONS(dictionary, gd_dictionary, GD_DICTIONARY)
GD_CONVERSIONS(packed_byte_array, gd_packed_byte_array, GD_PACKED_BYTE_ARRAY)
GD_CONVERSIONS(packed_int32_array, gd_packed_int32_array, GD_PACKED_INT32_ARRAY)
GD_CONVERSIONS(packed_float32_array, gd_packed_float32_array, GD_PACKED_FLOAT32_ARRAY)
GD_CONVERSIONS(packed_string_array, gd_packed_string_array, GD_PACKED_STRING_ARRAY)
GD_CONVERSIONS(packed_vector2_array, gd_packed_vector2_array, GD_PACKED_VECTOR2_ARRAY)
GD_CONVERSIONS(packed_vector3_array, gd_packed_vector3_array, GD_PACKED_VECTOR3_ARRAY)
GD_CONVERSIONS(packed_color_array, gd_packed_color_array, GD_PACKED_COLOR_ARRAY)
GD_CONVERSIONS(packed_vector4_array, gd_packed_vector4_array, GD_PACKED_VECTOR4_ARRAY)

/* Wraps a value and frees it, as in gd_move(GD_ARRAY, &array). */
gd_variant gd_move(gd_type type, void *value);

/* Containers. Their other methods are in <godot/Array.h>, <godot/PackedByteArray.h> and so on. */

gd_array gd_array_new(void);
gd_dictionary gd_dictionary_new(void);
void gd_put(gd_dictionary *dictionary, const char *key, gd_variant value);

/* The elements of a packed array that is not empty, after its resize: to write, or only to read. */
uint8_t *gd_bytes(gd_packed_byte_array *array);
const uint8_t *gd_const_bytes(const gd_packed_byte_array *array);
int32_t *gd_ints(gd_packed_int32_array *array);
float *gd_floats(gd_packed_float32_array *array);
gd_vector2 *gd_vector2s(gd_packed_vector2_array *array);
gd_vector3 *gd_vector3s(gd_packed_vector3_array *array);
gd_vector4 *gd_vector4s(gd_packed_vector4_array *array);
gd_color *gd_colors(gd_packed_color_array *array);

/* Calls by name */

/* gd_call(node, "add", gd_from_int(1)) returns a variant. gd_emit_deferred is alike, and signals after the
 * frame's other work, so that a handler never runs inside a call to Roost. */
#define gd_call(object, ...) GD_WITH_ARGUMENTS(gd_call_with, object, __VA_ARGS__, GD_NOTHING)
#define gd_emit_deferred(object, ...)                                                                        \
    GD_WITH_ARGUMENTS(gd_emit_deferred_with, object, __VA_ARGS__, GD_NOTHING)
#define GD_WITH_ARGUMENTS(function, object, name, ...)                                                       \
    function(object, name, (gd_variant[]){__VA_ARGS__},                                                      \
             sizeof((gd_variant[]){__VA_ARGS__}) / sizeof(gd_variant) - 1)

#define GD_MAX_ARGUMENTS 8

gd_variant gd_call_with(gd_object *object, const char *method, gd_variant *arguments, size_t count);
void gd_emit_deferred_with(gd_object *object, const char *signal, gd_variant *arguments, size_t count);

/* A callable that ignores its arguments. `user` must outlive it. */
typedef struct gd_closure {
    gd_variant (*call)(void *user);
    void *user;
} gd_closure;

gd_callable gd_callable_new(gd_closure *closure);

/* Godot's log */

void gd_error(const char *text);
void gd_warning(const char *text);
void gd_print(const char *text);

/* For the generated headers */

typedef struct gd_engine_method {
    const char *owner, *name;
    int64_t hash;
    gd_type type; /* of the owner */
    bool is_singleton;
    _Atomic(const void *) bind; /* these two are found at the first call */
    _Atomic(void *) singleton;
} gd_engine_method;

void gd_invoke(gd_engine_method *method, void *self, const void **arguments, int32_t count, void *result);
gd_object *gd_construct(const char *class_name, bool is_counted);
gd_text gd_text_new(gd_type type, const char *utf8);
char *gd_text_take(gd_type type, gd_text text);

#endif
