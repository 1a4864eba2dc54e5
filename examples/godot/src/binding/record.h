/* What the binding keeps of a class. */
#ifndef ROOST_GODOT_RECORD_H
#define ROOST_GODOT_RECORD_H

#include "binding/class.h"
#include "binding/interface.h"

typedef enum gd_member_kind {
    GD_MEMBER_METHOD,
    GD_MEMBER_SETTER,
    GD_MEMBER_GETTER, /* it stands for its property in the help */
    GD_MEMBER_SIGNAL,
    GD_MEMBER_CONSTANT
} gd_member_kind;

typedef struct gd_member {
    struct gd_member *next;
    gd_member_kind kind;
    gd_method method; /* every kind has its name, help and arguments here */
    size_t argument_count;
    gd_property property;
    int64_t constant;
} gd_member;

typedef struct gd_class_record {
    gd_text name;
    gd_member *members, **last;
} gd_class_record;

#endif
