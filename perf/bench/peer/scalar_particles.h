/* The simulator's two loops in plain C, one particle at a time: the baseline of bench_effects, and a second
 * opinion for the tests. It has every shortcut of the vector loops, such as the merged curves and a
 * polynomial for the sine, and the compiler may do with it what it can. It writes no extras. */
#ifndef BENCH_SCALAR_PARTICLES_H
#define BENCH_SCALAR_PARTICLES_H

#include "../../../m2/effects/simulate/instance.h"

typedef struct point {
    float x, y, z;
} point;

static inline point point_at(const float lanes[3][4], size_t lane)
{
    return (point){lanes[0][lane], lanes[1][lane], lanes[2][lane]};
}

static inline point point_of(const float *values)
{
    return (point){values[0], values[1], values[2]};
}

static inline point scaled(point a, float factor)
{
    return (point){a.x * factor, a.y * factor, a.z * factor};
}

static inline point plus(point a, point b)
{
    return (point){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline point minus(point a, point b)
{
    return (point){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline float dot(point a, point b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline uint32_t scalar_move(const rst_particle_move *given, rst_particle_block *blocks, size_t count)
{
    const rst_particle_move move = *given;
    uint32_t live = 0;
    for (rst_particle_block *block = blocks; block < blocks + count; block++) {
        for (size_t lane = 0; lane < 4; lane++) {
            float age = block->age[lane] += move.seconds;
            if (!(age < block->life[lane]))
                continue;
            const rst_particle_block *old = block;
            point p = point_at(old->position, lane);
            point v = point_at(old->velocity, lane);
            if (move.follows && age > 2 * move.seconds)
                p = plus(p, point_of(move.follow));
            p = plus(p, plus(scaled(v, move.seconds), point_of(move.shift)));
            v = plus(scaled(v, move.retention), point_of(move.gain));
            block->position[0][lane] = p.x;
            block->position[1][lane] = p.y;
            block->position[2][lane] = p.z;
            block->velocity[0][lane] = v.x;
            block->velocity[1][lane] = v.y;
            block->velocity[2][lane] = v.z;
            if (dot(p, p) < RST_TAME_LIMIT * RST_TAME_LIMIT && !(move.dies_outward && dot(p, v) > 0))
                live++;
            else
                block->life[lane] = 0;
        }
    }
    return live;
}

static inline float sine_of_turns(float turns)
{
    float x = turns - ((turns + 12582912.0F) - 12582912.0F);
    float s = x * x;
    return x * (6.2830541F + s * (-41.331123F + s * (81.365499F + s * (-74.470978F + s * 32.768903F))));
}

/* What is the same for all of an emitter's particles. */
typedef struct scalar_setup {
    rst_quad_setup given;
    point origin, rows[3], head_right, head_up;
    float scale, cell_width, cell_height;
    uint32_t flags, columns, cells;
    bool twinkles, spins;
} scalar_setup;

typedef struct scalar_look {
    point center;
    float width, height, head_cell, tail_cell;
    uint8_t color[4];
} scalar_look;

static inline point in_world(const scalar_setup *all, point own)
{
    if (!(all->flags & ROOST_PARTICLES_LOCAL))
        return own;
    return (point){dot(all->rows[0], own), dot(all->rows[1], own), dot(all->rows[2], own)};
}

RST_INLINE void put_corner(roost_effect_vertex *to, point at, const scalar_look *look, float u, float v)
{
    to->position[0] = at.x;
    to->position[1] = at.y;
    to->position[2] = at.z;
    memcpy(to->color, look->color, sizeof to->color);
    to->uv[0] = u;
    to->uv[1] = v;
}

RST_INLINE void put_quad(const scalar_setup *all, const scalar_look *look, point center, point x, point y,
                         float cell, roost_effect_vertex *to)
{
    float left = 0;
    float top = 0;
    if (all->cells > 1) {
        uint32_t number = (uint32_t)(int32_t)(cell + all->given.cell_offset);
        number = number < all->cells ? number : number % all->cells;
        uint32_t row = number / all->columns;
        left = (float)(int32_t)(number % all->columns) * all->cell_width;
        top = (float)(int32_t)row * all->cell_height;
    }
    put_corner(to, plus(minus(center, x), y), look, left, top);
    put_corner(to + 1, minus(minus(center, x), y), look, left, top + all->cell_height);
    put_corner(to + 2, plus(plus(center, x), y), look, left + all->cell_width, top);
    put_corner(to + 3, minus(plus(center, x), y), look, left + all->cell_width, top + all->cell_height);
}

RST_INLINE void put_head(const scalar_setup *all, const rst_particle_block *block, size_t lane,
                         const scalar_look *look, roost_effect_vertex *to)
{
    float cosine = 1;
    float sine = 0;
    if (all->spins) {
        float turns = block->angle[lane] + block->age[lane] * block->spin[lane];
        sine = sine_of_turns(turns);
        cosine = sine_of_turns(turns + 0.25F);
    }
    if (all->flags & ROOST_PARTICLES_ALONG_VELOCITY) {
        point v = in_world(all, point_at(block->velocity, lane));
        float rightward = dot(v, all->head_right);
        float upward = dot(v, all->head_up);
        float speed =
            sqrtf(all->flags & ROOST_PARTICLES_FLAT ? rightward * rightward + upward * upward : dot(v, v));
        cosine = speed > RST_LEAST_SPEED ? -rightward / speed : cosine;
        sine = speed > RST_LEAST_SPEED ? -upward / speed : sine;
    }
    point x = plus(scaled(all->head_right, cosine * look->width), scaled(all->head_up, sine * look->width));
    point y =
        minus(scaled(all->head_up, cosine * look->height), scaled(all->head_right, sine * look->height));
    float cell = all->flags & ROOST_PARTICLES_RANDOM_CELL ? block->seed[lane] * (float)(int32_t)all->cells
                                                          : look->head_cell;
    put_quad(all, look, look->center, x, y, cell, to);
}

RST_INLINE void put_tail(const scalar_setup *all, const rst_particle_block *block, size_t lane,
                         const scalar_look *look, roost_effect_vertex *to)
{
    float seconds = all->given.emitter->tail_seconds;
    if (all->flags & ROOST_PARTICLES_GROWING_TAIL && block->age[lane] < seconds)
        seconds = block->age[lane];
    point half = scaled(in_world(all, point_at(block->velocity, lane)), seconds / -2);
    point right = point_of(all->given.right);
    point up = point_of(all->given.up);
    float rightward = dot(half, right);
    float upward = dot(half, up);
    float span = sqrtf(rightward * rightward + upward * upward);
    if (span > RST_LEAST_TAIL / 2)
        put_quad(all, look, plus(look->center, half), half,
                 scaled(minus(scaled(up, rightward), scaled(right, upward)), look->height / span),
                 look->tail_cell, to);
    else
        put_quad(all, look, look->center, scaled(right, look->width), scaled(up, look->height),
                 look->tail_cell, to);
}

static inline uint8_t to_byte(float value)
{
    int32_t whole = (int32_t)(value + 0.5F);
    return (uint8_t)(whole < 0 ? 0 : whole > 255 ? 255 : whole);
}

/* False for one that is dead or hidden. */
RST_INLINE bool find_look(const scalar_setup *all, const rst_particle_block *block, size_t lane,
                          scalar_look *look)
{
    const roost_particle_emitter *emitter = all->given.emitter;
    float age = block->age[lane];
    if (!(age < block->life[lane]))
        return false;
    float scale = all->scale;
    if (all->twinkles) {
        float share = rst_particle_share(block->seed[lane], (uint32_t)(int32_t)(age * emitter->twinkle_rate));
        if (share > emitter->twinkle_share)
            return false;
        scale *=
            emitter->twinkle_factors[0] + share * (emitter->twinkle_factors[1] - emitter->twinkle_factors[0]);
    }
    float time = age / block->life[lane];
    const rst_life_segment *segment = &all->given.tables->segments[rst_find_segment(all->given.tables, time)];
    look->color[0] = to_byte(segment->color[0] + segment->color_slope[0] * time);
    look->color[1] = to_byte(segment->color[1] + segment->color_slope[1] * time);
    look->color[2] = to_byte(segment->color[2] + segment->color_slope[2] * time);
    look->color[3] = to_byte((segment->color[3] + segment->color_slope[3] * time) * all->given.opacity);
    look->width = (segment->shape[0] + segment->shape_slope[0] * time) * block->size[0][lane] * scale;
    look->height = (segment->shape[1] + segment->shape_slope[1] * time) * block->size[1][lane] * scale;
    look->head_cell = segment->shape[2] + segment->shape_slope[2] * time;
    look->tail_cell = segment->shape[3] + segment->shape_slope[3] * time;
    look->center = plus(all->origin, in_world(all, point_at(block->position, lane)));
    return true;
}

static inline uint32_t scalar_write(const rst_quad_setup *setup, const rst_particle_block *blocks,
                                    size_t count, rst_quad_output output)
{
    const roost_particle_emitter *emitter = setup->emitter;
    const float *m = setup->to_world->m;
    const scalar_setup all = {
        .given = *setup,
        .origin = {m[3], m[7], m[11]},
        .rows = {point_of(m), point_of(m + 4), point_of(m + 8)},
        .head_right = point_of(setup->head_right),
        .head_up = point_of(setup->head_up),
        .scale = setup->scale * (rst_twinkles(emitter) ? 1 : emitter->twinkle_factors[0]),
        .cell_width = 1 / (float)emitter->columns,
        .cell_height = 1 / (float)emitter->rows,
        .flags = emitter->flags,
        .columns = emitter->columns,
        .cells = emitter->rows * emitter->columns,
        .twinkles = rst_twinkles(emitter),
        .spins = rst_spins(emitter),
    };
    roost_effect_vertex *next = output.vertices;
    for (const rst_particle_block *block = blocks; block < blocks + count; block++) {
        /* A block's heads come before its tails. */
        for (uint32_t part = ROOST_PARTICLES_HEADS; part <= ROOST_PARTICLES_TAILS; part *= 2) {
            for (size_t lane = 0; all.flags & part && lane < 4; lane++) {
                scalar_look look;
                if (!find_look(&all, block, lane, &look))
                    continue;
                if (part == ROOST_PARTICLES_HEADS)
                    put_head(&all, block, lane, &look, next);
                else
                    put_tail(&all, block, lane, &look, next);
                next += 4;
            }
        }
    }
    return (uint32_t)(next - output.vertices);
}

static inline void use_scalar_loops(roost_effects *effects)
{
    static const rst_particle_loops loops = {scalar_move, scalar_write};
    effects->loops = &loops;
}

#endif
