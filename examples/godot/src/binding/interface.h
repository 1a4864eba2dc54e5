/* The engine's table of functions. Only the binding and the entry point use it. */
#ifndef ROOST_GODOT_INTERFACE_H
#define ROOST_GODOT_INTERFACE_H

#include "binding/binding.h"

#include <gdextension_interface.h>

#define GD_INTERFACE(X)                                                                                      \
    X(callable_custom_create2, CallableCustomCreate2)                                                        \
    X(classdb_construct_object2, ClassdbConstructObject2)                                                    \
    X(classdb_get_method_bind, ClassdbGetMethodBind)                                                         \
    X(classdb_register_extension_class5, ClassdbRegisterExtensionClass5)                                     \
    X(classdb_register_extension_class_integer_constant, ClassdbRegisterExtensionClassIntegerConstant)       \
    X(classdb_register_extension_class_method, ClassdbRegisterExtensionClassMethod)                          \
    X(classdb_register_extension_class_property, ClassdbRegisterExtensionClassProperty)                      \
    X(classdb_register_extension_class_property_group, ClassdbRegisterExtensionClassPropertyGroup)           \
    X(classdb_register_extension_class_signal, ClassdbRegisterExtensionClassSignal)                          \
    X(classdb_unregister_extension_class, ClassdbUnregisterExtensionClass)                                   \
    X(get_variant_from_type_constructor, GetVariantFromTypeConstructor)                                      \
    X(get_variant_to_type_constructor, GetVariantToTypeConstructor)                                          \
    X(global_get_singleton, GlobalGetSingleton)                                                              \
    X(object_destroy, ObjectDestroy)                                                                         \
    X(object_get_instance_binding, ObjectGetInstanceBinding)                                                 \
    X(object_get_instance_from_id, ObjectGetInstanceFromId)                                                  \
    X(object_get_instance_id, ObjectGetInstanceId)                                                           \
    X(object_method_bind_ptrcall, ObjectMethodBindPtrcall)                                                   \
    X(object_set_instance, ObjectSetInstance)                                                                \
    X(object_set_instance_binding, ObjectSetInstanceBinding)                                                 \
    X(packed_byte_array_operator_index, PackedByteArrayOperatorIndex)                                        \
    X(packed_byte_array_operator_index_const, PackedByteArrayOperatorIndexConst)                             \
    X(packed_color_array_operator_index, PackedColorArrayOperatorIndex)                                      \
    X(packed_float32_array_operator_index, PackedFloat32ArrayOperatorIndex)                                  \
    X(packed_int32_array_operator_index, PackedInt32ArrayOperatorIndex)                                      \
    X(packed_vector2_array_operator_index, PackedVector2ArrayOperatorIndex)                                  \
    X(packed_vector3_array_operator_index, PackedVector3ArrayOperatorIndex)                                  \
    X(packed_vector4_array_operator_index, PackedVector4ArrayOperatorIndex)                                  \
    X(print_error, PrintError)                                                                               \
    X(print_warning, PrintWarning)                                                                           \
    X(string_name_new_with_utf8_chars, StringNameNewWithUtf8Chars)                                           \
    X(string_new_with_utf8_chars, StringNewWithUtf8Chars)                                                    \
    X(string_to_utf8_chars, StringToUtf8Chars)                                                               \
    X(variant_call, VariantCall)                                                                             \
    X(variant_can_convert_strict, VariantCanConvertStrict)                                                   \
    X(variant_construct, VariantConstruct)                                                                   \
    X(variant_destroy, VariantDestroy)                                                                       \
    X(variant_get_object_instance_id, VariantGetObjectInstanceId)                                            \
    X(variant_get_ptr_builtin_method, VariantGetPtrBuiltinMethod)                                            \
    X(variant_get_ptr_constructor, VariantGetPtrConstructor)                                                 \
    X(variant_get_ptr_destructor, VariantGetPtrDestructor)                                                   \
    X(variant_get_ptr_utility_function, VariantGetPtrUtilityFunction)                                        \
    X(variant_get_type, VariantGetType)                                                                      \
    X(variant_get_type_name, VariantGetTypeName)                                                             \
    X(variant_new_copy, VariantNewCopy)                                                                      \
    X(variant_stringify, VariantStringify)

typedef struct gd_interface {
    GDExtensionInterfaceGetProcAddress get_proc_address;
    GDExtensionClassLibraryPtr library;
#define GD_FIELD(name, type) GDExtensionInterface##type name;
    GD_INTERFACE(GD_FIELD)
#undef GD_FIELD
    GDExtensionVariantFromTypeConstructorFunc wrap[GD_VARIANT];
    GDExtensionTypeFromVariantConstructorFunc unwrap[GD_VARIANT];
    GDExtensionPtrDestructor destroy[GD_VARIANT]; /* NULL for plain values */
} gd_interface;

extern gd_interface godot; /* constant after gd_load */

typedef void (*gd_function)(void); /* it may be cast to any other */

gd_function gd_find(const char *name);

/* False if this Godot lacks a function. */
bool gd_load(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library);

#endif
