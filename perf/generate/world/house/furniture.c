#include "furniture.h"

static void add_box(shape *model, vec3s center, vec3s half)
{
    for (int face = 0; face < 6; face++) {
        int axis = face / 2;
        float sign = face % 2 ? -1 : 1;
        vec3s normal = {0};
        normal.raw[axis] = sign;
        for (int corner = 0; corner < 4; corner++) {
            vec3s out = normal;
            float across = out.raw[(axis + 1) % 3] = corner % 2 ? sign : -sign;
            float up = out.raw[(axis + 2) % 3] = corner < 2 ? -1 : 1;
            shape_vertex(model, glms_vec3_add(center, glms_vec3_mul(out, half)), normal,
                         across * half.raw[(axis + 1) % 3] / 3, up * half.raw[(axis + 2) % 3] / 3);
        }
        shape_grid(model, 2, 2);
    }
}

static void add_legs(shape *model, float x, float y, float height, float half)
{
    for (int i = 0; i < 4; i++)
        add_box(model, XYZ(i % 2 ? x : -x, i < 2 ? y : -y, height / 2), XYZ(half, half, height / 2));
}

void shape_table(shape *model)
{
    shape_paint(model, PAINT_TIMBER);
    add_box(model, XYZ(0, 0, 1.25F), XYZ(1.6F, 0.85F, 0.08F));
    add_legs(model, 1.3F, 0.6F, 1.2F, 0.1F);
}

void shape_stool(shape *model)
{
    shape_paint(model, PAINT_TIMBER);
    add_box(model, XYZ(0, 0, 0.72F), XYZ(0.4F, 0.4F, 0.06F));
    add_legs(model, 0.28F, 0.28F, 0.7F, 0.06F);
}

void shape_barrel(shape *model)
{
    const knot staves[] = {{XYZ(0, 0, 0), 0.55F}, {XYZ(0, 0, 0.85F), 0.7F}, {XYZ(0, 0, 1.7F), 0.55F}};
    shape_paint(model, PAINT_TIMBER);
    shape_tube(model, (tube){GEN_ARRAY(staves), .sides = 14, .rings = 3});
    shape_tube(model, (tube){GEN_ITEMS(knot, {XYZ(0, 0, 1.68F), 0.56F}, {XYZ(0, 0, 1.7F), 0}), .sides = 14});
    shape_paint(model, PAINT_BARK);
    for (int i = 0; i < 2; i++) {
        float z = 0.45F + 0.68F * (float)i;
        shape_tube(model, (tube){GEN_ITEMS(knot, {XYZ(0, 0, z), 0.69F}, {XYZ(0, 0, z + 0.12F), 0.69F}),
                                 .sides = 14});
    }
}

void shape_bed(shape *model)
{
    shape_paint(model, PAINT_TIMBER);
    add_legs(model, 1.7F, 0.9F, 1.1F, 0.1F);
    add_box(model, XYZ(0, 0, 0.45F), XYZ(1.7F, 0.9F, 0.12F));
    add_box(model, XYZ(-1.7F, 0, 1), XYZ(0.06F, 0.9F, 0.55F));
    shape_paint(model, PAINT_FUR);
    add_box(model, XYZ(0.4F, 0, 0.72F), XYZ(1.2F, 0.88F, 0.17F));
    shape_paint(model, PAINT_PLUMAGE);
    add_box(model, XYZ(-1.2F, 0, 0.75F), XYZ(0.4F, 0.75F, 0.2F));
}
