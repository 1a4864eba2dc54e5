#include "figures.h"

#include <math.h>

void add_figures(cJSON *out, const figure *figures, size_t count)
{
    for (size_t i = 0; i < count; i++)
        cJSON_AddNumberToObject(out, figures[i].key, figures[i].value);
}

cJSON *add_row(cJSON *list)
{
    cJSON *row = cJSON_CreateObject();
    cJSON_AddItemToArray(list, row);
    return row;
}

void add_point(cJSON *out, const char *key, const double point[3])
{
    cJSON_AddItemToObject(out, key, cJSON_CreateDoubleArray(point, 3));
}

void add_bounds(cJSON *out, const roost_box *bounds)
{
    cJSON *box = cJSON_AddObjectToObject(out, "bounds");
    cJSON_AddItemToObject(box, "min", cJSON_CreateFloatArray(bounds->min, 3));
    cJSON_AddItemToObject(box, "max", cJSON_CreateFloatArray(bounds->max, 3));
}

/* Every kind of vertex starts with its position. */
const float *corner_position(const roost_mesh *mesh, uint32_t index)
{
    size_t vertex = mesh->indices ? mesh->indices[index] : ((const uint32_t *)mesh->index_data)[index];
    return (const float *)((const char *)mesh->vertex_data + vertex * mesh->layout.stride);
}

double surface_area(const roost_mesh *mesh, uint32_t first_index, uint32_t index_count)
{
    double area = 0;
    for (uint32_t i = first_index; i < first_index + index_count; i += 3) {
        const float *a = corner_position(mesh, i);
        const float *b = corner_position(mesh, i + 1);
        const float *c = corner_position(mesh, i + 2);
        double u[3];
        double v[3];
        for (int axis = 0; axis < 3; axis++) {
            u[axis] = (double)b[axis] - a[axis];
            v[axis] = (double)c[axis] - a[axis];
        }
        area +=
            hypot(hypot(u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2]), u[0] * v[1] - u[1] * v[0]) / 2;
    }
    return area;
}
