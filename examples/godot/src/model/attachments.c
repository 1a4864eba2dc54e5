/* RoostAttachment, and where a RoostModel's attachment points and key bones are. */
#include "model/node.h"
#include "render/affine.h"
#include "transform.h"

#include <godot/Node.h>
#include <godot/Node3D.h>
#include <godot/PackedInt32Array.h>
#include <godot/PackedStringArray.h>

enum {
    SHIELD = 0,
    RIGHT_HAND = 1,
    LEFT_HAND = 2,
    RIGHT_SHOULDER = 5,
    LEFT_SHOULDER = 6,
    HELM = 11,
    BACK = 12
};

typedef struct attachment_node {
    gd_object *object;
    uint32_t point;
} attachment_node;

/* NULL if the model lacks it. */
static const roost_attachment_pose *find_point(const model_node *node, uint32_t id)
{
    for (uint32_t i = 0; node->model && i < node->model->attachment_count; i++)
        if (node->model->attachments[i].id == id)
            return &node->pose.attachments[i];
    return NULL;
}

/* A handler of visibility_changed may remove children, so they are counted again each time. */
void model_place_attachments(model_node *node)
{
    for (int64_t i = 0; i < gd_Node_get_child_count(node->object, true); i++) {
        const attachment_node *child =
            gd_instance_of(gd_Node_get_child(node->object, i, true), &attachment_class);
        const roost_attachment_pose *pose = child ? find_point(node, child->point) : NULL;
        /* Models hide a part by scaling it to nothing, which Godot cannot invert. */
        bool is_shown = pose && pose->is_visible && affine_scale(&pose->transform) > 1e-4F;
        if (is_shown)
            gd_Node3D_set_transform(child->object, to_godot_transform(&pose->transform));
        if (child)
            gd_Node3D_set_visible(child->object, is_shown);
    }
}

static gd_variant get_attachment_points(void *self, const gd_variant *arguments)
{
    const roost_model *model = ((model_node *)self)->model;
    gd_packed_int32_array ids = {0};
    for (uint32_t i = 0; model && i < model->attachment_count; i++)
        gd_PackedInt32Array_append(&ids, model->attachments[i].id);
    return sorted_set(&ids);
}

static gd_variant get_bone_transform(void *self, const gd_variant *arguments)
{
    const model_node *node = self;
    uint32_t bone = roost_model_find_key_bone(node->model, to_id(&arguments[0]));
    if (bone == ROOST_NONE)
        return gd_from_transform3d(TRANSFORM_IDENTITY);
    gd_transform3d transform = to_godot_transform(&node->pose.bones[bone]);
    const float *pivot = node->model->bones[bone].pivot;
    transform.origin = transform_point(&transform, (gd_vector3){pivot[0], pivot[1], pivot[2]});
    return gd_from_transform3d(transform);
}

void model_add_attachment_methods(void)
{
    static const gd_method methods[] = {
        {.name = "get_attachment_points",
         .call = get_attachment_points,
         .result = GD_PACKED_INT32_ARRAY,
         .help = "The values of [member RoostAttachment.point] that the model has."},
        {"get_bone_transform",
         get_bone_transform,
         GD_TRANSFORM3D,
         {{.name = "key_bone", .type = GD_INT}},
         "Where a key bone is in the last pose, in this node's space. The identity if the model lacks it."},
    };
    GD_ADD_ALL(gd_add_method, &model_class, methods);
}

static void create(void *self, gd_object *object)
{
    *(attachment_node *)self = (attachment_node){object, RIGHT_HAND};
}

gd_class attachment_class = {
    .name = "RoostAttachment",
    .parent = "Node3D",
    .size = sizeof(attachment_node),
    .help =
        "Follows an attachment point of its parent, a [RoostModel], and takes its own children along. The "
        "model sets its transform and its visibility: it is hidden while the model lacks or hides the point.",
    .create = create};

static void set_point(void *self, const gd_variant *value, const gd_property *property)
{
    ((attachment_node *)self)->point = to_id(value);
}

static gd_variant get_point(void *self, const gd_property *property)
{
    uint32_t point = ((attachment_node *)self)->point;
    return gd_from_int(point == ROOST_NONE ? -1 : (int64_t)point);
}

static gd_variant get_warnings(void *self, const gd_variant *arguments)
{
    gd_packed_string_array warnings = {0};
    if (!gd_instance_of(gd_Node_get_parent(((attachment_node *)self)->object), &model_class))
        gd_PackedStringArray_append(&warnings, "Make this a child of a RoostModel.");
    return gd_move(GD_PACKED_STRING_ARRAY, &warnings);
}

void attachment_add_members(void)
{
    static const model_constant constants[] = {
        {"SHIELD", SHIELD, "On the left forearm."},
        {"RIGHT_HAND", RIGHT_HAND, "In the right hand."},
        {"LEFT_HAND", LEFT_HAND, "In the left hand."},
        {"RIGHT_SHOULDER", RIGHT_SHOULDER, "On the right shoulder."},
        {"LEFT_SHOULDER", LEFT_SHOULDER, "On the left shoulder."},
        {"HELM", HELM, "On the head."},
        {"BACK", BACK, "On the back."},
    };
    gd_add_property(&attachment_class,
                    &(gd_property){.name = "point",
                                   .type = GD_INT,
                                   .set = set_point,
                                   .get = get_point,
                                   .help = "The id of the attachment point, such as [constant RIGHT_HAND].",
                                   .hint = GD_PROPERTY_HINT_RANGE,
                                   .hint_text = "0,60,1,or_greater"});
    gd_add_method(&attachment_class, &(gd_method){.name = "_get_configuration_warnings",
                                                  .call = get_warnings,
                                                  .result = GD_PACKED_STRING_ARRAY});
    GD_ADD_ALL(model_add_constant, &attachment_class, constants);
}
