/* Bones that inherit only in part, and bones that face the viewer. */
#include "bones.h"

static const rst_f4 unit_axes[3] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};

static rst_f4 cross(rst_f4 a, rst_f4 b)
{
    return rst_difference_of_products(RST_SWIZZLE(a, 1, 2, 0, 3), RST_SWIZZLE(b, 2, 0, 1, 3),
                                      RST_SWIZZLE(a, 2, 0, 1, 3), RST_SWIZZLE(b, 1, 2, 0, 3));
}

static rst_f4 view_axis(const rst_model *model, const float row[3], rst_f4 fallback)
{
    return rst_direction(model->is_y_up ? (rst_f4){row[0], -row[2], row[1], 0} : rst_load3(row), fallback);
}

rst_viewer rst_find_viewer(const rst_model *model, const roost_transform *model_to_view)
{
    const float *m = model_to_view->m;
    return (rst_viewer){view_axis(model, m, unit_axes[1]), view_axis(model, m + 4, unit_axes[2]),
                        view_axis(model, m + 8, unit_axes[0])};
}

/* Replaces the axes, and leaves the pivot where it was. */
static void set_axes(roost_transform *transform, const rst_f4 axes[3], rst_f4 pivot)
{
    rst_f4 place = rst_transform_point(transform, pivot);
    for (size_t i = 0; i < 3; i++)
        rst_set_transform_column(transform, i, axes[i]);
    rst_set_transform_column(transform, 3, rst_sub4(place, rst_along_axes(axes[0], axes[1], axes[2], pivot)));
}

void rst_limit_inheritance(const rst_joint *joint, roost_transform *parent)
{
    rst_f4 axes[3];
    for (size_t i = 0; i < 3; i++) {
        rst_f4 axis = rst_transform_column(parent, i);
        rst_f4 direction =
            joint->flags & ROOST_BONE_OWN_ROTATION ? unit_axes[i] : rst_direction(axis, unit_axes[i]);
        axes[i] = rst_scale4(direction, joint->flags & ROOST_BONE_OWN_SCALE ? 1.0F : rst_length(axis));
    }
    set_axes(parent, axes, rst_load4(joint->pivot));
    if (joint->flags & ROOST_BONE_OWN_TRANSLATION)
        rst_set_transform_column(parent, 3, RST_ZEROS);
}

/* Spins about one axis until X faces the viewer, or Z when X is the one kept. */
static void spin(size_t kept, const rst_viewer *viewer, rst_f4 axes[3])
{
    size_t facing = kept == 0 ? 2 : 0;
    size_t sideways = 3 - kept - facing;
    rst_f4 towards = rst_sub4(viewer->back, rst_mul4(axes[kept], rst_dot4(viewer->back, axes[kept])));
    if (rst_length(towards) < 1e-4F)
        return;
    axes[facing] = rst_normalized(towards);
    axes[sideways] = cross(axes[(sideways + 1) % 3], axes[(sideways + 2) % 3]);
}

void rst_face_viewer(const rst_joint *joint, const rst_viewer *viewer, rst_f4 rotation, roost_transform *bone)
{
    rst_f4 axes[3];
    if (joint->flags & ROOST_BONE_BILLBOARD) {
        rst_rotation_columns(rotation, axes);
        for (size_t i = 0; i < 3; i++)
            axes[i] = rst_along_axes(viewer->back, viewer->right, viewer->up, axes[i]);
    } else {
        for (size_t i = 0; i < 3; i++)
            axes[i] = rst_direction(rst_transform_column(bone, i), unit_axes[i]);
        size_t kept = joint->flags & ROOST_BONE_BILLBOARD_Y ? 1 : 2;
        spin(joint->flags & ROOST_BONE_BILLBOARD_X ? 0 : kept, viewer, axes);
    }
    for (size_t i = 0; i < 3; i++)
        axes[i] = rst_scale4(axes[i], rst_length(rst_transform_column(bone, i)));
    set_axes(bone, axes, rst_load4(joint->pivot));
}
