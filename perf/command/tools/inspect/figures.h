/* What the descriptions of all kinds of file are made of. */
#ifndef INSPECT_FIGURES_H
#define INSPECT_FIGURES_H

#include <cJSON.h>
#include <roost/mesh.h>

typedef struct figure {
    const char *key;
    double value;
} figure;

void add_figures(cJSON *out, const figure *figures, size_t count);
cJSON *add_row(cJSON *list);
void add_point(cJSON *out, const char *key, const double point[3]);
void add_bounds(cJSON *out, const roost_box *bounds);

/* The position of the vertex that this one of the mesh's indices names. */
const float *corner_position(const roost_mesh *mesh, uint32_t index);

/* Of the triangles in a run of the mesh's indices. */
double surface_area(const roost_mesh *mesh, uint32_t first_index, uint32_t index_count);

#endif
