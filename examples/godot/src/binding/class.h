/* Giving Godot a class that is written in C. Each `help` shows in the editor, and is BBCode. */
#ifndef ROOST_GODOT_CLASS_H
#define ROOST_GODOT_CLASS_H

#include "binding/binding.h"

#include <godot/GlobalScope.h>

typedef struct gd_argument {
    const char *name;
    gd_type type;
    const char *class_name;    /* optional, for an object */
    const char *default_value; /* optional, as a scene file would have it */
} gd_argument;

/* A name that starts with "_" overrides a virtual method of the engine. */
typedef struct gd_method {
    const char *name;
    /* The arguments are borrowed, and of types that convert to those declared. */
    gd_variant (*call)(void *self, const gd_variant *arguments);
    gd_type result; /* GD_NIL for none, and GD_VARIANT for a RefCounted */
    gd_argument arguments[GD_MAX_ARGUMENTS];
    const char *help;
} gd_method;

/* It comes with the methods set_NAME and get_NAME. */
typedef struct gd_property gd_property;
struct gd_property {
    const char *name;
    gd_type type;
    void (*set)(void *self, const gd_variant *value, const gd_property *property);
    gd_variant (*get)(void *self, const gd_property *property);
    const char *help;
    uint32_t hint;         /* a GD_PROPERTY_HINT_ */
    const char *hint_text; /* for an object, its class */
    size_t tag;            /* free for `set` and `get` */
};

typedef struct gd_signal {
    const char *name;
    gd_argument arguments[GD_MAX_ARGUMENTS];
    const char *help;
} gd_signal;

/* Give it static storage. All but the first three are optional. */
typedef struct gd_class {
    const char *name, *parent;
    size_t size; /* of an instance, which starts as zeros */
    const char *help;
    void (*create)(void *self, gd_object *object);
    void (*destroy)(void *self); /* the object is half gone: use it no later than NOTIFICATION_PREDELETE */
    /* A thread group's NOTIFICATION_INTERNAL_PROCESS comes later, on the main thread. */
    void (*notify)(void *self, int32_t what);
    /* While it is true, only the main thread may set properties. Only that may ever call methods. */
    bool (*is_running)(const void *self);
    /* A property's hint text for this instance, borrowed; or NULL for the one that it was added with. */
    const char *(*hint_text)(void *self, const char *property);
    struct gd_class_record *record; /* the binding's */
} gd_class;

/* Call these from a function that extension.c lists. They copy the structs, but not the text. */
void gd_add_class(gd_class *type);
void gd_add_method(gd_class *type, const gd_method *method);
void gd_add_group(gd_class *type, const char *title); /* of the properties that follow */
void gd_add_property(gd_class *type, const gd_property *property);
void gd_add_signal(gd_class *type, const gd_signal *signal);
void gd_add_constant(gd_class *type, const char *name, int64_t value, const char *help);

/* GD_ADD_ALL(gd_add_method, &type, methods), for an array. */
#define GD_ADD_ALL(add, type, array)                                                                         \
    for (size_t each = 0; each < sizeof(array) / sizeof *(array); each++)                                    \
    add(type, &(array)[each])

/* NULL unless the object is of this class. Takes NULL. */
void *gd_instance_of(gd_object *object, gd_class *type);

void gd_publish_help(gd_class *type); /* in the editor only */
void gd_remove_class(gd_class *type);

#endif
