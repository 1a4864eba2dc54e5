#include "shape.h"

#include <string.h>

enum {
    LOOP_MS = 2400,
    SCROLL_MS = 900,
    MOST_SUBMESH_INDICES = 65535,
    UNLIT = 0x1,
    TWO_SIDED = 0x4,
    NO_DEPTH_WRITE = 0x10,
    BLEND_ALPHA_KEY = 1,
    BLEND_ALPHA = 2,
    BLEND_ADD = 4,
    REPEAT_BOTH_WAYS = 3
};

#define PICTURE_YARDS 3.0F /* how much of a tube's length one repeat covers */

vec3s shape_any_direction(shape *model)
{
    float z = roll(&model->dice, -1, 1);
    return moved(XYZ(0, 0, z), compass(roll(&model->dice, 0, TAU)), sqrtf(1 - z * z));
}

static uint32_t index_count(const shape *model)
{
    return (uint32_t)(model->indices.size / sizeof(uint16_t));
}

void shape_paint(shape *model, paint which)
{
    model->parts[model->part_count++] = (shape_part){which, index_count(model)};
}

void shape_vertex(shape *model, vec3s position, vec3s normal, float u, float v)
{
    gen_vertex vertex = {.weights = {255}, .bones = {model->bone}, .uv = {u, v}};
    glm_vec3_copy(position.raw, vertex.position);
    glm_vec3_normalize_to(normal.raw, vertex.normal);
    gen_append(&model->vertices, &vertex, sizeof vertex);
}

void shape_grid(shape *model, uint32_t cols, uint32_t rows)
{
    uint32_t first = shape_vertex_count(model) - cols * rows;
    const uint32_t corners[] = {0, 1, cols + 1, 0, cols + 1, cols};
    for (uint32_t row = 0; row + 1 < rows; row++)
        for (uint32_t col = 0; col + 1 < cols; col++)
            for (uint32_t i = 0; i < GEN_COUNT(corners); i++)
                gen_append_u16(&model->indices, first + row * cols + col + corners[i]);
}

void shape_rings(shape *model, uint32_t cols, uint32_t rows)
{
    gen_vertex *grid = shape_vertex_at(model, shape_vertex_count(model) - cols * rows);
    uint32_t sides = cols - 1; /* the last column lies on the first */
    for (uint32_t i = 0; i < cols * rows; i++) {
        uint32_t row = i / cols;
        uint32_t col = i % cols;
        gen_vertex *ring = grid + i - col;
        vec3 round;
        vec3 along;
        vec3 normal;
        glm_vec3_sub(ring[(col + 1) % sides].position, ring[(col + sides - 1) % sides].position, round);
        glm_vec3_sub(grid[row + 1 < rows ? i + cols : i].position, grid[row ? i - cols : i].position, along);
        glm_vec3_cross(round, along, normal);
        if (glm_vec3_norm(normal) > 1e-6F) /* a closed end keeps the normal that it was given */
            glm_vec3_normalize_to(normal, grid[i].normal);
    }
    shape_grid(model, cols, rows);
}

/* On the Catmull-Rom spline through the knots, where knot i is at `place` i. */
static knot tube_at(const tube *form, float place)
{
    int last = (int)form->knots.count - 1;
    place = glm_clamp(place, 0, (float)last);
    float t = place - floorf(place);
    const float weights[] = {t * ((2 - t) * t - 1), t * t * (3 * t - 5) + 2, t * ((4 - 3 * t) * t + 1),
                             t * t * (t - 1)};
    knot sum = {0};
    for (int i = 0; i < 4; i++) {
        int index = (int)glm_clamp(floorf(place) + (float)i - 1, 0, (float)last);
        sum.at = moved(sum.at, form->knots.items[index].at, weights[i] / 2);
        sum.radius += form->knots.items[index].radius * weights[i] / 2;
    }
    sum.radius = fmaxf(sum.radius, 0);
    return sum;
}

void shape_tube(shape *model, tube form)
{
    uint32_t rings = form.rings ? form.rings : 1;
    uint32_t rows = (form.knots.count - 1) * rings + 1;
    vec3s previous = form.knots.items[0].at;
    vec3s across = XYZ(0.31F, 0.95F, 0.04F); /* along no tube; carried from ring to ring, so none twists */
    float length = 0;
    for (uint32_t row = 0; row < rows; row++) {
        float place = (float)row / (float)rings;
        knot center = tube_at(&form, place);
        vec3s ahead = glms_vec3_sub(tube_at(&form, place + 0.1F).at, tube_at(&form, place - 0.1F).at);
        ahead = glms_vec3_normalize(ahead);
        across = glms_vec3_normalize(moved(across, ahead, -glms_vec3_dot(across, ahead)));
        vec3s beside = glms_vec3_cross(ahead, across);
        length += hypotf(glms_vec3_distance(center.at, previous),
                         center.radius - tube_at(&form, place - 1 / (float)rings).radius);
        previous = center.at;
        for (uint32_t side = 0; side <= form.sides; side++) {
            vec3s turn = compass(TAU * (float)(side % form.sides) / (float)form.sides);
            vec3s out = moved(glms_vec3_scale(across, turn.x), beside, turn.y);
            shape_vertex(model, moved(center.at, out, center.radius), moved(out, ahead, row ? 2 : -2),
                         (float)side / (float)form.sides, -length / PICTURE_YARDS);
        }
    }
    shape_rings(model, form.sides + 1, rows);
}

void shape_ribbon(shape *model, ribbon form)
{
    uint32_t rows = (form.segments ? form.segments : 1) + 1;
    uint32_t cols = form.fold != 0 ? 3 : 2;
    for (uint32_t row = 0; row < rows; row++) {
        float along = (float)row / (float)(rows - 1);
        vec3s middle = moved(moved(form.base, form.reach, along), UP, -form.droop * along * along);
        for (uint32_t col = 0; col < cols; col++) {
            float u = (float)col / (float)(cols - 1);
            vec3s at = moved(moved(middle, form.half_width, 2 * u - 1), UP, -form.fold * fabsf(2 * u - 1));
            shape_vertex(model, at, form.normal, u, 1 - along);
        }
    }
    /* The front is the side that the normal is on, for renderers that turn it round on back faces. */
    if (glms_vec3_dot(glms_vec3_cross(form.half_width, form.reach), form.normal) < 0) {
        gen_vertex *row = shape_vertex_at(model, shape_vertex_count(model) - cols * rows);
        for (uint32_t i = 0; i < rows; i++, row += cols) {
            gen_vertex first = row[0];
            row[0] = row[cols - 1];
            row[cols - 1] = first;
        }
    }
    shape_grid(model, cols, rows);
}

static uint8_t add_bone(shape *model, swing motion, bool spins)
{
    model->bone = (uint8_t)++model->last_bone;
    gen_key *keys = model->keys[model->bone];
    for (uint32_t i = 0; i < SHAPE_SWING_KEYS; i++) {
        float share = (float)i / (SHAPE_SWING_KEYS - 1);
        float half = spins ? copysignf(TAU, motion.radians) * (share - motion.lag) / 2
                           : motion.radians * sinf(TAU * (share - motion.lag)) / 2;
        vec3s axis = glms_vec3_scale(motion.axis, sinf(half));
        keys[i] =
            (gen_key){.time = (uint32_t)(share * LOOP_MS), .value = {axis.x, axis.y, axis.z, cosf(half)}};
    }
    model->bones[model->bone] =
        (gen_bone){.parent = GEN_REF(motion.parent),
                   .pivot = {motion.pivot.x, motion.pivot.y, motion.pivot.z},
                   .rotation = {.keys = {keys, SHAPE_SWING_KEYS}, .interpolation = 1}};
    return model->bone;
}

uint8_t shape_swing(shape *model, swing motion)
{
    return add_bone(model, motion, false);
}

uint8_t shape_spin(shape *model, swing motion)
{
    return add_bone(model, motion, true);
}

static gen_material material_of(paint which)
{
    if (which == PAINT_GLOW)
        return (gen_material){UNLIT | TWO_SIDED | NO_DEPTH_WRITE, BLEND_ADD};
    if (which == PAINT_FLAME)
        return (gen_material){UNLIT | TWO_SIDED | NO_DEPTH_WRITE, BLEND_ALPHA};
    return which >= PAINT_FIRST_CUTOUT ? (gen_material){TWO_SIDED, BLEND_ALPHA_KEY} : (gen_material){0};
}

/* Adds as many submeshes as the part's indices need, each with its batch. */
static void add_draws(const shape *model, uint16_t part, gen_bytes *submeshes, gen_bytes *batches)
{
    uint32_t end = part + 1U < model->part_count ? model->parts[part + 1].first_index : index_count(model);
    for (uint32_t at = model->parts[part].first_index; at < end; at += MOST_SUBMESH_INDICES) {
        uint32_t count = end - at < MOST_SUBMESH_INDICES ? end - at : MOST_SUBMESH_INDICES;
        gen_batch batch = {.submesh = (uint16_t)(submeshes->size / sizeof(gen_submesh)),
                           .material = part,
                           .weight = GEN_REF(0),
                           .textures = {{.texture = part}}};
        if (model->parts[part].paint == PAINT_FLAME)
            batch.textures[0].transform = GEN_REF(0);
        gen_append(batches, &batch, sizeof batch);
        gen_append(submeshes, &(gen_submesh){0, at, (uint16_t)count}, sizeof(gen_submesh));
    }
}

bool shape_save(shape *model, const char *const *textures, const char *folder, const char *path)
{
    gen_texture named[SHAPE_MAX_PARTS];
    gen_material materials[SHAPE_MAX_PARTS];
    gen_bytes submeshes = {0};
    gen_bytes batches = {0};
    bool scrolls = false;
    for (uint32_t i = 0; i < model->part_count; i++) {
        paint which = model->parts[i].paint;
        named[i] =
            (gen_texture){.path = textures[i], .flags = which < PAINT_FIRST_CUTOUT ? REPEAT_BOTH_WAYS : 0};
        materials[i] = material_of(which);
        scrolls |= which == PAINT_FLAME;
        add_draws(model, (uint16_t)i, &submeshes, &batches);
    }
    const gen_uv_transform scroll = {
        .translation = {.keys = GEN_KEYS({.time = 0}, {.time = SCROLL_MS, .value = {0, 1, 0}}),
                        .interpolation = 1,
                        .global_sequence = GEN_REF(0)}};
    uint32_t draw_count = (uint32_t)(batches.size / sizeof(gen_batch));
    const gen_model description = {
        .name = strrchr(path, '\\') + 1,
        .bounds_margin = model->last_bone ? 1.5F : 0,
        .vertices = {shape_vertex_at(model, 0), shape_vertex_count(model)},
        .indices = {(const uint16_t *)model->indices.data, index_count(model)},
        .submeshes = {(const gen_submesh *)submeshes.data, draw_count},
        .batches = {(const gen_batch *)batches.data, draw_count},
        .materials = {materials, model->part_count},
        .textures = {named, model->part_count},
        .global_sequences = {(const uint32_t[]){SCROLL_MS}, scrolls},
        .sequences = GEN_ITEMS(gen_sequence, {.duration = LOOP_MS}),
        .bones = {model->bones, model->last_bone + 1},
        .weights = GEN_ITEMS(gen_track, GEN_CONSTANT(1)),
        .uv_transforms = {&scroll, scrolls},
        .lights = {model->lights.items, model->lights.count},
        .particles = {model->particles.items, model->particles.count},
        .ribbons = {model->trails.items, model->trails.count},
    };
    bool saved = gen_m2_save(&description, folder, path);
    gen_bytes_free(&submeshes);
    gen_bytes_free(&batches);
    return saved;
}

void shape_free(shape *model)
{
    gen_bytes_free(&model->vertices);
    gen_bytes_free(&model->indices);
}
