/* Gathers the triangles whose bounds touch a box. */
#ifndef RST_QUERY_TRIANGLE_LIST_H
#define RST_QUERY_TRIANGLE_LIST_H

#include <roost/terrain.h>

#include <string.h>

typedef struct rst_triangle_list {
    roost_box box;
    float *corners;
    size_t capacity;
    size_t count; /* goes on past the capacity */
} rst_triangle_list;

static inline void rst_offer_triangle(rst_triangle_list *list, const float a[3], const float b[3],
                                      const float c[3], bool is_reversed)
{
    for (size_t i = 0; i < 3; i++) {
        float low = list->box.min[i];
        float high = list->box.max[i];
        if ((a[i] < low && b[i] < low && c[i] < low) || (a[i] > high && b[i] > high && c[i] > high))
            return;
    }
    if (list->count < list->capacity) {
        float *out = list->corners + 9 * list->count;
        memcpy(out, a, 3 * sizeof *a);
        memcpy(out + 3, is_reversed ? c : b, 3 * sizeof *a);
        memcpy(out + 6, is_reversed ? b : c, 3 * sizeof *a);
    }
    list->count++;
}

/* Offers the very triangles of the terrain's mesh, from its kept heights. Takes NULL. */
void rst_offer_terrain(rst_triangle_list *list, const roost_terrain *terrain, roost_winding winding);

#endif
