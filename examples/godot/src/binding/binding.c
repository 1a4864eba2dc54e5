#include "binding/interface.h"

#include <godot/Dictionary.h>
#include <godot/GlobalScope.h>
#include <godot/Object.h>
#include <godot/RefCounted.h>

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert((int)GD_VARIANT == (int)GDEXTENSION_VARIANT_TYPE_VARIANT_MAX, "Godot has gained a type");

gd_interface godot;

gd_function gd_find(const char *name)
{
    return (gd_function)godot.get_proc_address(name);
}

bool gd_load(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library)
{
    bool is_complete = true;
    godot.get_proc_address = find;
    godot.library = library;
#define GD_FIND(name, type) is_complete &= (godot.name = (GDExtensionInterface##type)gd_find(#name)) != NULL;
    GD_INTERFACE(GD_FIND)
    for (int type = GD_BOOL; is_complete && type < GD_VARIANT; type++) {
        godot.wrap[type] = godot.get_variant_from_type_constructor((GDExtensionVariantType)type);
        godot.unwrap[type] = godot.get_variant_to_type_constructor((GDExtensionVariantType)type);
        godot.destroy[type] = godot.variant_get_ptr_destructor((GDExtensionVariantType)type);
    }
    return is_complete;
}

static void construct(gd_type type, int32_t constructor, const void *argument, void *value)
{
    godot.variant_get_ptr_constructor((GDExtensionVariantType)type, constructor)(value, &argument);
}

void gd_destroy(gd_type type, void *value)
{
    if (type == GD_VARIANT) {
        godot.variant_destroy(value);
        memset(value, 0, sizeof(gd_variant));
    } else if (godot.destroy[type]) {
        bool is_wide = type == GD_CALLABLE || type >= GD_PACKED_BYTE_ARRAY;
        godot.destroy[type](value);
        memset(value, 0, is_wide ? sizeof(gd_callable) : sizeof(gd_text));
    }
}

gd_text gd_text_new(gd_type type, const char *utf8)
{
    gd_text text = {0};
    if (type == GD_NODE_PATH) {
        gd_text string = {0};
        godot.string_new_with_utf8_chars(&string, utf8 ? utf8 : "");
        construct(GD_NODE_PATH, 2, &string, &text);
        gd_destroy(GD_STRING, &string);
    } else if (type == GD_STRING_NAME) {
        godot.string_name_new_with_utf8_chars(&text, utf8 ? utf8 : "");
    } else {
        godot.string_new_with_utf8_chars(&text, utf8 ? utf8 : "");
    }
    return text;
}

char *gd_text_take(gd_type type, gd_text text)
{
    gd_variant variant = gd_move(type, &text);
    char *utf8 = gd_to_text(&variant);
    gd_free(&variant);
    return utf8;
}

char *gd_to_text(const gd_variant *variant)
{
    gd_text string = {0};
    godot.variant_stringify(variant, &string);
    GDExtensionInt length = godot.string_to_utf8_chars(&string, NULL, 0);
    char *utf8 = calloc((size_t)length + 1, 1);
    if (utf8)
        godot.string_to_utf8_chars(&string, utf8, length);
    gd_destroy(GD_STRING, &string);
    return utf8;
}

gd_variant gd_from_text(const char *text)
{
    gd_text string = gd_text_new(GD_STRING, text);
    return gd_move(GD_STRING, &string);
}

gd_variant gd_from_path(const char *node_path)
{
    gd_text path = gd_text_new(GD_NODE_PATH, node_path);
    return gd_move(GD_NODE_PATH, &path);
}

gd_type gd_type_of(const gd_variant *variant)
{
    return (gd_type)godot.variant_get_type(variant);
}

gd_variant gd_copy(const gd_variant *variant)
{
    gd_variant copy = {0};
    godot.variant_new_copy(&copy, variant);
    return copy;
}

gd_variant gd_wrap(gd_type type, const void *value)
{
    if (type == GD_VARIANT)
        return gd_copy(value);
    gd_variant variant = {0};
    godot.wrap[type](&variant, (void *)value);
    return variant;
}

gd_variant gd_move(gd_type type, void *value)
{
    gd_variant variant = gd_wrap(type, value);
    gd_destroy(type, value);
    return variant;
}

bool gd_unwrap(const gd_variant *variant, gd_type type, void *value)
{
    gd_type given = gd_type_of(variant);
    if (type == GD_VARIANT) {
        godot.variant_new_copy(value, variant);
        return true;
    }
    if (type == GD_OBJECT) { /* by its id, since a variant may outlive its object */
        *(gd_object **)value =
            given == GD_OBJECT ? gd_object_at(godot.variant_get_object_instance_id(variant)) : NULL;
        return given == GD_OBJECT || given == GD_NIL;
    }
    if (given == type) {
        godot.unwrap[type](value, (void *)variant);
        return true;
    }
    gd_variant converted = {0};
    GDExtensionCallError error = {.error = GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT};
    const void *from = variant;
    if (godot.variant_can_convert_strict((GDExtensionVariantType)given, (GDExtensionVariantType)type))
        godot.variant_construct((GDExtensionVariantType)type, &converted, &from, 1, &error);
    bool is_converted = error.error == GDEXTENSION_CALL_OK;
    if (is_converted)
        godot.unwrap[type](value, &converted);
    else
        construct(type, 0, NULL, value);
    gd_free(&converted);
    return is_converted;
}

static const void *find_method(gd_engine_method *method)
{
    gd_text owner = gd_text_new(GD_STRING_NAME, method->owner);
    gd_text name = gd_text_new(GD_STRING_NAME, method->name);
    const void *bind;
    if (method->type == GD_OBJECT) {
        bind = godot.classdb_get_method_bind(&owner, &name, method->hash);
    } else {
        GDExtensionPtrBuiltInMethod function =
            godot.variant_get_ptr_builtin_method((GDExtensionVariantType)method->type, &name, method->hash);
        memcpy(&bind, &function, sizeof bind);
    }
    if (method->is_singleton) {
        atomic_store(&method->singleton, godot.global_get_singleton(&owner));
        if (!atomic_load(&method->singleton))
            bind = NULL;
    }
    atomic_store(&method->bind, bind);
    gd_destroy(GD_STRING_NAME, &name);
    gd_destroy(GD_STRING_NAME, &owner);
    return bind;
}

/* A method that this Godot lacks is an error in the log and a result of zeros. */
void gd_invoke(gd_engine_method *method, void *self, const void **arguments, int32_t count, void *result)
{
    const void *bind = atomic_load(&method->bind);
    if (!bind && !(bind = find_method(method))) {
        char text[200];
        snprintf(text, sizeof text, "Roost needs %s.%s, which this Godot lacks.", method->owner,
                 method->name);
        gd_error(text);
    } else if (method->type == GD_OBJECT) {
        godot.object_method_bind_ptrcall(bind, method->is_singleton ? atomic_load(&method->singleton) : self,
                                         arguments, result);
    } else {
        GDExtensionPtrBuiltInMethod function;
        memcpy(&function, &bind, sizeof function);
        function(self, arguments, result, count);
    }
}

gd_object *gd_construct(const char *class_name, bool is_counted)
{
    gd_text name = gd_text_new(GD_STRING_NAME, class_name);
    gd_object *object = godot.classdb_construct_object2(&name);
    gd_destroy(GD_STRING_NAME, &name);
    if (object && is_counted)
        gd_RefCounted_init_ref(object);
    if (object)
        gd_Object_notification(object, GD_Object_NOTIFICATION_POSTINITIALIZE, false);
    return object;
}

gd_object *gd_ref(gd_object *counted)
{
    if (counted)
        gd_RefCounted_reference(counted);
    return counted;
}

void gd_unref(gd_object *counted)
{
    if (counted && gd_RefCounted_unreference(counted))
        godot.object_destroy(counted);
}

void gd_delete(gd_object *uncounted)
{
    if (uncounted)
        godot.object_destroy(uncounted);
}

uint64_t gd_id_of(const gd_object *object)
{
    return object ? godot.object_get_instance_id(object) : 0;
}

gd_object *gd_object_at(uint64_t id)
{
    return id ? godot.object_get_instance_from_id(id) : NULL;
}

gd_array gd_array_new(void)
{
    gd_array array;
    construct(GD_ARRAY, 0, NULL, &array);
    return array;
}

gd_dictionary gd_dictionary_new(void)
{
    gd_dictionary dictionary;
    construct(GD_DICTIONARY, 0, NULL, &dictionary);
    return dictionary;
}

void gd_put(gd_dictionary *dictionary, const char *key, gd_variant value)
{
    gd_Dictionary_set(dictionary, gd_from_text(key), value);
}

#define GD_ELEMENTS(function, element, kind)                                                                 \
    element *function(gd_##kind *array) /* NOLINT(bugprone-macro-parentheses) */                             \
    {                                                                                                        \
        return godot.kind##_operator_index(array, 0);                                                        \
    }

GD_ELEMENTS(gd_bytes, uint8_t, packed_byte_array)
GD_ELEMENTS(gd_ints, int32_t, packed_int32_array)
GD_ELEMENTS(gd_floats, float, packed_float32_array)
GD_ELEMENTS(gd_vector2s, gd_vector2, packed_vector2_array)
GD_ELEMENTS(gd_vector3s, gd_vector3, packed_vector3_array)
GD_ELEMENTS(gd_vector4s, gd_vector4, packed_vector4_array)
GD_ELEMENTS(gd_colors, gd_color, packed_color_array)

const uint8_t *gd_const_bytes(const gd_packed_byte_array *array)
{
    return godot.packed_byte_array_operator_index_const(array, 0);
}

gd_variant gd_call_with(gd_object *object, const char *method, gd_variant *arguments, size_t count)
{
    const void *pointers[GD_MAX_ARGUMENTS + 1] = {0};
    for (size_t i = 0; i < count && i <= GD_MAX_ARGUMENTS; i++)
        pointers[i] = &arguments[i];
    gd_variant self = gd_from_object(object), result = {0};
    gd_text name = gd_text_new(GD_STRING_NAME, method);
    GDExtensionCallError error = {.error = GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS};
    if (count <= GD_MAX_ARGUMENTS + 1)
        godot.variant_call(&self, &name, pointers, (GDExtensionInt)count, &result, &error);
    if (error.error != GDEXTENSION_CALL_OK) {
        char text[200];
        snprintf(text, sizeof text, "Roost could not call %s.", method);
        gd_error(text);
    }
    gd_destroy(GD_STRING_NAME, &name);
    gd_free(&self);
    for (size_t i = 0; i < count; i++)
        gd_free(&arguments[i]);
    return result;
}

void gd_emit_deferred_with(gd_object *object, const char *signal, gd_variant *arguments, size_t count)
{
    gd_variant all[GD_MAX_ARGUMENTS + 1] = {gd_from_text("emit_signal"), gd_from_text(signal)};
    count = count < GD_MAX_ARGUMENTS ? count : GD_MAX_ARGUMENTS - 1;
    memcpy(all + 2, arguments, count * sizeof *all);
    gd_variant result = gd_call_with(object, "call_deferred", all, count + 2);
    gd_free(&result);
}

static void call_closure(void *user, const GDExtensionConstVariantPtr *arguments, GDExtensionInt count,
                         GDExtensionVariantPtr result, GDExtensionCallError *error)
{
    const gd_closure *closure = user;
    gd_destroy(GD_VARIANT, result);
    *(gd_variant *)result = closure->call(closure->user);
    error->error = GDEXTENSION_CALL_OK;
}

gd_callable gd_callable_new(gd_closure *closure)
{
    gd_callable callable = {0};
    GDExtensionCallableCustomInfo2 info = {
        .callable_userdata = closure, .token = godot.library, .call_func = call_closure};
    godot.callable_custom_create2(&callable, &info);
    return callable;
}

static void call_utility(const char *function, int64_t hash, const void *argument, void *result)
{
    gd_text name = gd_text_new(GD_STRING_NAME, function);
    GDExtensionPtrUtilityFunction utility = godot.variant_get_ptr_utility_function(&name, hash);
    if (utility)
        utility(result, &argument, 1);
    gd_destroy(GD_STRING_NAME, &name);
}

gd_variant gd_parse(const char *text)
{
    gd_text string = gd_text_new(GD_STRING, text);
    gd_variant value = {0};
    call_utility("str_to_var", GD_HASH_str_to_var, &string, &value);
    gd_destroy(GD_STRING, &string);
    return value;
}

void gd_print(const char *text)
{
    gd_variant line = gd_from_text(text);
    call_utility("print", GD_HASH_print, &line, NULL);
    gd_free(&line);
}

void gd_error(const char *text)
{
    godot.print_error(text, "Roost", "addons/roost", 0, false);
}

void gd_warning(const char *text)
{
    godot.print_warning(text, "Roost", "addons/roost", 0, false);
}
