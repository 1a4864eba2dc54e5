/* Builds one model out of tubes, ribbons and grids. Lengths are in yards; +X is forward and +Z is up. */
#ifndef GENERATE_SHAPE_H
#define GENERATE_SHAPE_H

#include "world/paint/paint.h"
#include "world/random.h"

#include <cglm/struct/vec3.h>
#include <generate/m2.h>

enum {
    SHAPE_MAX_PARTS = 8,
    SHAPE_MAX_BONES = 12,
    SHAPE_SWING_KEYS = 17
};

#define XYZ(x, y, z) ((vec3s){{x, y, z}})
#define UP XYZ(0, 0, 1)

/* Triangles that share a picture. */
typedef struct shape_part {
    paint paint;
    uint32_t first_index;
} shape_part;

/* Start with all zero but `dice` and `foliage`. */
typedef struct shape {
    dice dice;
    paint foliage; /* for the shapes that come in several colours */
    uint8_t bone;  /* carries the vertices that are added next; 0 stands still */
    gen_bytes vertices, indices;
    shape_part parts[SHAPE_MAX_PARTS];
    uint32_t part_count;
    gen_bone bones[SHAPE_MAX_BONES];
    gen_key keys[SHAPE_MAX_BONES][SHAPE_SWING_KEYS];
    uint32_t last_bone;
    /* An emitter's texture, and a ribbon's material, is the index of a part that needs no triangles. */
    GEN_LIST(gen_particles) particles;
    GEN_LIST(gen_ribbon) trails;
    GEN_LIST(gen_light) lights;
} shape;

/* A point on the axis of a tube. */
typedef struct knot {
    vec3s at;
    float radius;
} knot;

/* A tube that curves smoothly through its knots. A radius of 0 closes an end. */
typedef struct tube {
    GEN_LIST(knot) knots;
    uint32_t sides;
    uint32_t rings; /* from one knot to the next; 0 means 1 */
} tube;

/* A strip that shows a whole picture, with the bottom edge at `base`. */
typedef struct ribbon {
    vec3s base;
    vec3s reach; /* from the base to the tip, before it droops */
    vec3s half_width;
    vec3s normal;      /* for lighting */
    float droop;       /* of the tip */
    float fold;        /* how far the edges hang below the middle; 0 is flat */
    uint32_t segments; /* 0 means 1 */
} ribbon;

/* A bone that rocks to and fro, once in each loop of the model's sequence. */
typedef struct swing {
    uint8_t parent;
    vec3s pivot, axis;
    float radians;
    float lag; /* a share of the loop */
} swing;

static inline vec3s moved(vec3s from, vec3s direction, float distance)
{
    return glms_vec3_add(from, glms_vec3_scale(direction, distance));
}

/* A level direction, anticlockwise from +X. */
static inline vec3s compass(float radians)
{
    return XYZ(cosf(radians), sinf(radians), 0);
}

vec3s shape_any_direction(shape *model);

/* What is added next shows this picture. */
void shape_paint(shape *model, paint which);

static inline uint32_t shape_vertex_count(const shape *model)
{
    return (uint32_t)(model->vertices.size / sizeof(gen_vertex));
}

static inline gen_vertex *shape_vertex_at(shape *model, uint32_t index)
{
    return (gen_vertex *)model->vertices.data + index;
}

void shape_vertex(shape *model, vec3s position, vec3s normal, float u, float v);

/* Joins the last `cols` x `rows` vertices. From the front, each row runs to the right, above the last. */
void shape_grid(shape *model, uint32_t cols, uint32_t rows);

/* The same for rows that are closed rings, which also sets the normals. */
void shape_rings(shape *model, uint32_t cols, uint32_t rows);

void shape_tube(shape *model, tube form);
void shape_ribbon(shape *model, ribbon form);

/* Adds a bone and makes it `model->bone`, which it returns. */
uint8_t shape_swing(shape *model, swing motion);

/* The same for a bone that turns right round in each loop; `radians` only says which way. */
uint8_t shape_spin(shape *model, swing motion);

/* Writes the model with a texture path for each part. Sets errno on failure. */
bool shape_save(shape *model, const char *const *textures, const char *folder, const char *path);

void shape_free(shape *model);

#endif
