#include "binding/record.h"

#include <godot/Node.h>
#include <godot/OS.h>
#include <godot/Object.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Godot gives most callbacks the instance alone, so its class is stored before it. */
typedef struct instance {
    gd_class *type;
    gd_object *object;
    uint64_t self[];
} instance;

static gd_class *class_of(void *self)
{
    return ((instance *)self - 1)->type;
}

static void *create_instance(void *user, GDExtensionBool should_notify)
{
    static const GDExtensionInstanceBindingCallbacks no_callbacks;
    gd_class *type = user;
    instance *created = calloc(1, sizeof *created + type->size);
    if (!created)
        return NULL;
    created->type = type;
    gd_text parent = gd_text_new(GD_STRING_NAME, type->parent);
    gd_object *object = godot.classdb_construct_object2(&parent);
    gd_destroy(GD_STRING_NAME, &parent);
    created->object = object;
    godot.object_set_instance(object, &type->record->name, created->self);
    godot.object_set_instance_binding(object, type, created->self, &no_callbacks);
    if (type->create)
        type->create(created->self, object);
    if (should_notify)
        gd_Object_notification(object, GD_Object_NOTIFICATION_POSTINITIALIZE, false);
    return object; /* NOLINT(clang-analyzer-unix.Malloc): the object owns the instance */
}

static void free_instance(void *user, void *self)
{
    if (class_of(self)->destroy)
        class_of(self)->destroy(self);
    free((instance *)self - 1);
}

void *gd_instance_of(gd_object *object, gd_class *type)
{
    return object ? godot.object_get_instance_binding(object, type, NULL) : NULL;
}

static bool is_main_thread(void)
{
    return gd_OS_get_thread_caller_id() == gd_OS_get_main_thread_id();
}

static void notify(void *self, int32_t what, GDExtensionBool is_reversed)
{
    if (!class_of(self)->notify)
        return;
    if (what == GD_Object_NOTIFICATION_PREDELETE || is_main_thread())
        class_of(self)->notify(self, what);
    else if (what == GD_Node_NOTIFICATION_INTERNAL_PROCESS)
        gd_call(((instance *)self - 1)->object, "call_deferred", gd_from_text("notification"),
                gd_from_int(what));
}

static GDExtensionBool validate_property(void *self, GDExtensionPropertyInfo *property)
{
    if (!class_of(self)->hint_text)
        return false;
    gd_variant wrapped = gd_wrap(GD_STRING_NAME, property->name);
    char *name = gd_to_text(&wrapped);
    const char *hint_text = name ? class_of(self)->hint_text(self, name) : NULL;
    if (hint_text) {
        gd_destroy(GD_STRING, property->hint_string);
        *(gd_text *)property->hint_string = gd_text_new(GD_STRING, hint_text);
    }
    free(name);
    gd_free(&wrapped);
    return hint_text != NULL;
}

/* Why a call must not go ahead, or NULL. */
static const char *find_mistake(const gd_member *member, void *self, const gd_variant *arguments)
{
    const gd_class *type = class_of(self);
    bool is_setter = member->kind == GD_MEMBER_SETTER;
    if (member->kind != GD_MEMBER_GETTER && !is_main_thread() &&
        (!is_setter || (type->is_running && type->is_running(self))))
        return "only the main thread may do this; use call_deferred";
    gd_object *object;
    if (is_setter && member->property.type == GD_OBJECT &&
        (!gd_unwrap(arguments, GD_OBJECT, &object) ||
         (object && !gd_Object_is_class(object, member->property.hint_text))))
        return "the value is of another class";
    return NULL;
}

/* Frees the arguments. */
static gd_variant run(const gd_member *member, void *self, gd_variant *arguments)
{
    gd_variant result = GD_NOTHING;
    const char *mistake = find_mistake(member, self, arguments);
    if (mistake) {
        char text[200];
        snprintf(text, sizeof text, "%s.%s: %s", class_of(self)->name, member->method.name, mistake);
        gd_error(text);
    } else if (member->kind == GD_MEMBER_SETTER) {
        member->property.set(self, arguments, &member->property);
    } else if (member->kind == GD_MEMBER_GETTER) {
        result = member->property.get(self, &member->property);
    } else {
        result = member->method.call(self, arguments);
    }
    for (size_t i = 0; i < member->argument_count; i++)
        gd_free(&arguments[i]);
    return result;
}

static GDExtensionCallError check(const gd_member *member, const GDExtensionConstVariantPtr *given,
                                  size_t count)
{
    const gd_argument *wanted = member->method.arguments;
    if (count > member->argument_count)
        return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS, 0,
                                      (int32_t)member->argument_count};
    if (count < member->argument_count && !wanted[count].default_value)
        return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS, 0,
                                      (int32_t)member->argument_count};
    for (size_t i = 0; i < count; i++)
        if (wanted[i].type != GD_VARIANT &&
            !godot.variant_can_convert_strict(godot.variant_get_type(given[i]),
                                              (GDExtensionVariantType)wanted[i].type))
            return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, (int32_t)i,
                                          (int32_t)wanted[i].type};
    return (GDExtensionCallError){GDEXTENSION_CALL_OK, 0, 0};
}

/* The way in for untyped code. */
static void call_with_variants(void *user, void *self, const GDExtensionConstVariantPtr *given,
                               GDExtensionInt count, GDExtensionVariantPtr result,
                               GDExtensionCallError *error)
{
    const gd_member *member = user;
    *error = check(member, given, (size_t)count);
    if (error->error != GDEXTENSION_CALL_OK)
        return;
    gd_variant arguments[GD_MAX_ARGUMENTS];
    for (size_t i = 0; i < member->argument_count; i++)
        arguments[i] =
            i < (size_t)count ? gd_copy(given[i]) : gd_parse(member->method.arguments[i].default_value);
    gd_variant value = run(member, self, arguments);
    gd_destroy(GD_VARIANT, result);
    *(gd_variant *)result = value;
}

/* The way in for typed code, and for the engine. */
static void call_with_pointers(void *user, void *self, const GDExtensionConstTypePtr *given, void *result)
{
    const gd_member *member = user;
    gd_variant arguments[GD_MAX_ARGUMENTS];
    for (size_t i = 0; i < member->argument_count; i++)
        arguments[i] = given[i] ? gd_wrap(member->method.arguments[i].type, given[i]) : GD_NOTHING;
    gd_variant value = run(member, self, arguments);
    if (result && member->method.result != GD_NIL) {
        gd_destroy(member->method.result, result);
        gd_unwrap(&value, member->method.result, result);
    }
    gd_free(&value);
}

static void *find_virtual(void *user, GDExtensionConstStringNamePtr wanted, uint32_t hash)
{
    const gd_class *type = user;
    for (gd_member *member = type->record->members; member; member = member->next) {
        if (member->kind != GD_MEMBER_METHOD || member->method.name[0] != '_')
            continue;
        gd_text name = gd_text_new(GD_STRING_NAME, member->method.name);
        bool is_wanted = memcmp(&name, wanted, sizeof name) == 0; /* names are interned */
        gd_destroy(GD_STRING_NAME, &name);
        if (is_wanted)
            return member;
    }
    return NULL;
}

static void call_virtual(void *self, GDExtensionConstStringNamePtr name, void *member,
                         const GDExtensionConstTypePtr *arguments, void *result)
{
    call_with_pointers(member, self, arguments, result);
}

void gd_add_class(gd_class *type)
{
    if (!(type->record = calloc(1, sizeof *type->record)))
        return;
    type->record->name = gd_text_new(GD_STRING_NAME, type->name);
    type->record->last = &type->record->members;
    gd_text parent = gd_text_new(GD_STRING_NAME, type->parent);
    GDExtensionClassCreationInfo5 info = {.is_exposed = true,
                                          .validate_property_func = validate_property,
                                          .notification_func = notify,
                                          .create_instance_func = create_instance,
                                          .free_instance_func = free_instance,
                                          .get_virtual_call_data_func = find_virtual,
                                          .call_virtual_with_data_func = call_virtual,
                                          .class_userdata = type};
    godot.classdb_register_extension_class5(godot.library, &type->record->name, &parent, &info);
    gd_destroy(GD_STRING_NAME, &parent);
}

void gd_remove_class(gd_class *type)
{
    if (!type->record)
        return;
    godot.classdb_unregister_extension_class(godot.library, &type->record->name);
    for (gd_member *member = type->record->members, *next; member; member = next) {
        next = member->next;
        free(member);
    }
    gd_destroy(GD_STRING_NAME, &type->record->name);
    free(type->record);
    type->record = NULL;
}

static gd_member *add_member(gd_class *type, gd_member_kind kind, const gd_method *method)
{
    gd_member *member = type->record ? calloc(1, sizeof *member) : NULL;
    if (!member)
        return NULL;
    member->kind = kind;
    member->method = *method;
    while (member->argument_count < GD_MAX_ARGUMENTS && method->arguments[member->argument_count].name)
        member->argument_count++;
    *type->record->last = member;
    type->record->last = &member->next;
    return member;
}

/* Descriptions for the engine, and the text that they point to. */
typedef struct descriptions {
    GDExtensionPropertyInfo infos[GD_MAX_ARGUMENTS + 1];
    gd_text texts[GD_MAX_ARGUMENTS + 1][3];
    size_t count;
} descriptions;

static GDExtensionPropertyInfo *describe(descriptions *all, const gd_argument *argument,
                                         const char *hint_text)
{
    gd_text *texts = all->texts[all->count];
    texts[0] = gd_text_new(GD_STRING_NAME, argument->name);
    texts[1] = gd_text_new(GD_STRING_NAME, argument->class_name);
    texts[2] = gd_text_new(GD_STRING, hint_text);
    bool is_any = argument->type == GD_VARIANT;
    all->infos[all->count] = (GDExtensionPropertyInfo){
        .type = (GDExtensionVariantType)(is_any ? GD_NIL : argument->type),
        .name = &texts[0],
        .class_name = &texts[1],
        .hint_string = &texts[2],
        .usage = GD_PROPERTY_USAGE_DEFAULT | (is_any ? GD_PROPERTY_USAGE_NIL_IS_VARIANT : 0)};
    return &all->infos[all->count++];
}

static void free_descriptions(descriptions *all)
{
    for (size_t i = 0; i < all->count; i++) {
        gd_destroy(GD_STRING_NAME, &all->texts[i][0]);
        gd_destroy(GD_STRING_NAME, &all->texts[i][1]);
        gd_destroy(GD_STRING, &all->texts[i][2]);
    }
}

static void register_method(gd_class *type, gd_member *member, gd_text name)
{
    GDExtensionClassMethodArgumentMetadata metadata[GD_MAX_ARGUMENTS] = {0};
    gd_variant defaults[GD_MAX_ARGUMENTS];
    GDExtensionVariantPtr default_pointers[GD_MAX_ARGUMENTS];
    uint32_t default_count = 0;
    descriptions all = {0};
    for (size_t i = 0; i < member->argument_count; i++) {
        const gd_argument *argument = &member->method.arguments[i];
        describe(&all, argument, NULL);
        if (argument->default_value) {
            defaults[default_count] = gd_parse(argument->default_value);
            default_pointers[default_count] = &defaults[default_count];
            default_count++;
        }
    }
    gd_argument result = {.type = member->method.result};
    if (result.type == GD_OBJECT)
        result.class_name = member->property.hint_text;
    GDExtensionClassMethodInfo info = {.name = &name,
                                       .method_userdata = member,
                                       .call_func = call_with_variants,
                                       .ptrcall_func = call_with_pointers,
                                       .method_flags = GDEXTENSION_METHOD_FLAGS_DEFAULT,
                                       .has_return_value = result.type != GD_NIL,
                                       .return_value_info = describe(&all, &result, NULL),
                                       .argument_count = (uint32_t)member->argument_count,
                                       .arguments_info = all.infos,
                                       .arguments_metadata = metadata,
                                       .default_argument_count = default_count,
                                       .default_arguments = default_pointers};
    godot.classdb_register_extension_class_method(godot.library, &type->record->name, &info);
    for (uint32_t i = 0; i < default_count; i++)
        gd_free(&defaults[i]);
    free_descriptions(&all);
}

void gd_add_method(gd_class *type, const gd_method *method)
{
    gd_member *member = add_member(type, GD_MEMBER_METHOD, method);
    if (!member || method->name[0] == '_')
        return;
    gd_text name = gd_text_new(GD_STRING_NAME, method->name);
    register_method(type, member, name);
    gd_destroy(GD_STRING_NAME, &name);
}

/* Returns the accessor's name. */
static gd_text add_accessor(gd_class *type, gd_member_kind kind, const gd_property *property)
{
    char text[100];
    snprintf(text, sizeof text, "%s_%s", kind == GD_MEMBER_SETTER ? "set" : "get", property->name);
    gd_text name = gd_text_new(GD_STRING_NAME, text);
    gd_method method = {.name = property->name, .help = property->help};
    /* Typed GDScript would hand over a freed object as a bare pointer. In a variant it has its id. */
    if (kind == GD_MEMBER_SETTER)
        method.arguments[0] = (gd_argument){
            .name = property->name, .type = property->type == GD_OBJECT ? GD_VARIANT : property->type};
    else /* as a variant, since a bare pointer could not hold a resource's reference */
        method.result = property->hint == GD_PROPERTY_HINT_RESOURCE_TYPE ? GD_VARIANT : property->type;
    gd_member *member = add_member(type, kind, &method);
    if (member) {
        member->property = *property;
        register_method(type, member, name);
    }
    return name;
}

void gd_add_property(gd_class *type, const gd_property *property)
{
    if (!type->record)
        return;
    gd_argument value = {property->name, property->type,
                         property->type == GD_OBJECT ? property->hint_text : NULL, NULL};
    gd_text setter = add_accessor(type, GD_MEMBER_SETTER, property);
    gd_text getter = add_accessor(type, GD_MEMBER_GETTER, property);
    descriptions all = {0};
    GDExtensionPropertyInfo *info = describe(&all, &value, property->hint_text);
    info->hint = property->hint;
    godot.classdb_register_extension_class_property(godot.library, &type->record->name, info, &setter,
                                                    &getter);
    free_descriptions(&all);
    gd_destroy(GD_STRING_NAME, &setter);
    gd_destroy(GD_STRING_NAME, &getter);
}

void gd_add_group(gd_class *type, const char *title)
{
    gd_text name = gd_text_new(GD_STRING, title), prefix = {0};
    if (type->record)
        godot.classdb_register_extension_class_property_group(godot.library, &type->record->name, &name,
                                                              &prefix);
    gd_destroy(GD_STRING, &name);
}

void gd_add_signal(gd_class *type, const gd_signal *signal)
{
    gd_method method = {.name = signal->name, .help = signal->help};
    memcpy(method.arguments, signal->arguments, sizeof method.arguments);
    const gd_member *member = add_member(type, GD_MEMBER_SIGNAL, &method);
    if (!member)
        return;
    descriptions all = {0};
    for (size_t i = 0; i < member->argument_count; i++)
        describe(&all, &signal->arguments[i], NULL);
    gd_text name = gd_text_new(GD_STRING_NAME, signal->name);
    godot.classdb_register_extension_class_signal(godot.library, &type->record->name, &name, all.infos,
                                                  (GDExtensionInt)all.count);
    gd_destroy(GD_STRING_NAME, &name);
    free_descriptions(&all);
}

void gd_add_constant(gd_class *type, const char *name, int64_t value, const char *help)
{
    gd_member *member = add_member(type, GD_MEMBER_CONSTANT, &(gd_method){.name = name, .help = help});
    if (!member)
        return;
    member->constant = value;
    gd_text constant = gd_text_new(GD_STRING_NAME, name), no_enum = {0};
    godot.classdb_register_extension_class_integer_constant(godot.library, &type->record->name, &no_enum,
                                                            &constant, value, false);
    gd_destroy(GD_STRING_NAME, &constant);
}
