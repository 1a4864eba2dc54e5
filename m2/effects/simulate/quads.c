/* Turns particles into quads, four at a time. */
#include "loops.h"

#define MOST_SEGMENTS_COMPARED 12U /* with more, each particle searches by itself */

/* One vector for each of four particles. */
typedef struct vectors {
    rst_f4 x, y, z;
} vectors;

/* The setup, with each number in every lane. */
typedef struct constants {
    vectors origin, head_right, head_up;
    rst_f4 scale;
    rst_f4 tint; /* RGBA */
    rst_f4 columns, rows, cell_width, cell_height;
    uint32_t flags;
    bool has_cells, twinkles, spins;
} constants;

/* Four particles as they look now. */
typedef struct looks {
    unsigned shown; /* a bit for each */
    rst_f4 age;     /* 0 for the dead */
    vectors center;
    rst_f4 colors; /* four bytes in each lane */
    rst_f4 width, height, head_cell, tail_cell;
} looks;

RST_INLINE vectors splat3(const float *vector, size_t stride)
{
    return (vectors){rst_splat4(vector[0]), rst_splat4(vector[stride]), rst_splat4(vector[2 * stride])};
}

RST_INLINE vectors load3(const float lanes[3][4])
{
    return (vectors){rst_load4(lanes[0]), rst_load4(lanes[1]), rst_load4(lanes[2])};
}

RST_INLINE vectors add3(vectors a, vectors b)
{
    return (vectors){rst_add4(a.x, b.x), rst_add4(a.y, b.y), rst_add4(a.z, b.z)};
}

RST_INLINE vectors sub3(vectors a, vectors b)
{
    return (vectors){rst_sub4(a.x, b.x), rst_sub4(a.y, b.y), rst_sub4(a.z, b.z)};
}

RST_INLINE vectors scale3(vectors a, rst_f4 factor)
{
    return (vectors){rst_mul4(a.x, factor), rst_mul4(a.y, factor), rst_mul4(a.z, factor)};
}

RST_INLINE vectors select3(rst_f4 mask, vectors a, vectors b)
{
    return (vectors){rst_select4(mask, a.x, b.x), rst_select4(mask, a.y, b.y), rst_select4(mask, a.z, b.z)};
}

RST_INLINE rst_f4 dot3(vectors a, vectors b)
{
    return rst_mul_add4(a.z, b.z, rst_sum_of_products(a.x, b.x, a.y, b.y));
}

RST_INLINE vectors in_plane(vectors right, rst_f4 rightward, vectors up, rst_f4 upward)
{
    return add3(scale3(right, rightward), scale3(up, upward));
}

RST_INLINE vectors along_world_axes(const rst_quad_setup *setup, uint32_t flags, const float lanes[3][4])
{
    vectors own = load3(lanes);
    if (!(flags & ROOST_PARTICLES_LOCAL))
        return own;
    const float *m = setup->to_world->m;
    return (vectors){dot3(splat3(m, 1), own), dot3(splat3(m + 4, 1), own), dot3(splat3(m + 8, 1), own)};
}

RST_INLINE void find_segments(const rst_particle_tables *tables, rst_f4 time, int32_t found[4])
{
    if (RST_RARELY(tables->segment_count > MOST_SEGMENTS_COMPARED)) {
        for (size_t lane = 0; lane < 4; lane++)
            found[lane] = (int32_t)rst_find_segment(tables, rst_lane(time, lane));
        return;
    }
    /* A lane of a mask that is set is -1. */
    rst_bits index = rst_splat32(tables->segment_count - 1);
    for (size_t i = 1; i < tables->segment_count; i++)
        index = rst_add32(index, rst_bits_of(rst_less4(time, rst_splat4(tables->segment_starts[i]))));
    rst_store_bits(found, index);
}

RST_INLINE void follow_segment(const rst_life_segment *segment, rst_f4 time, rst_f4 tint, rst_f4 *color,
                               rst_f4 *shape)
{
    rst_f4 plain = rst_mul_add4(rst_load4(segment->color_slope), time, rst_load4(segment->color));
    *color = rst_mul_add4(plain, tint, rst_splat4(0.5F));
    *shape = rst_mul_add4(rst_load4(segment->shape_slope), time, rst_load4(segment->shape));
}

RST_INLINE void read_curves(const rst_particle_tables *tables, rst_f4 time, rst_f4 tint, looks *now)
{
    int32_t found[4];
    find_segments(tables, time, found);
    rst_f4 colors[4];
    rst_f4 shapes[4];
    follow_segment(&tables->segments[found[0]], RST_LANE(time, 0), tint, &colors[0], &shapes[0]);
    follow_segment(&tables->segments[found[1]], RST_LANE(time, 1), tint, &colors[1], &shapes[1]);
    follow_segment(&tables->segments[found[2]], RST_LANE(time, 2), tint, &colors[2], &shapes[2]);
    follow_segment(&tables->segments[found[3]], RST_LANE(time, 3), tint, &colors[3], &shapes[3]);
    now->colors = rst_pack_bytes4(colors[0], colors[1], colors[2], colors[3]);
    rst_transpose4(shapes);
    now->width = shapes[0];
    now->height = shapes[1];
    now->head_cell = shapes[2];
    now->tail_cell = shapes[3];
}

/* Returns the factors of the sizes, and clears the bits of those that it hides. */
RST_INLINE rst_f4 twinkle(const roost_particle_emitter *emitter, const rst_particle_block *block, looks *now)
{
    int32_t ticks[4];
    rst_store_i32x4(ticks, rst_scale4(now->age, emitter->twinkle_rate));
    rst_f4 share = rst_set4(rst_particle_share(block->seed[0], (uint32_t)ticks[0]),
                            rst_particle_share(block->seed[1], (uint32_t)ticks[1]),
                            rst_particle_share(block->seed[2], (uint32_t)ticks[2]),
                            rst_particle_share(block->seed[3], (uint32_t)ticks[3]));
    now->shown &= ~rst_mask_bits4(rst_less4(rst_splat4(emitter->twinkle_share), share));
    const float *factors = emitter->twinkle_factors;
    return rst_mul_add4(share, rst_splat4(factors[1] - factors[0]), rst_splat4(factors[0]));
}

/* Of whole numbers. The half keeps the reciprocal's rounding from landing just below a whole quotient. */
RST_INLINE rst_f4 quotient(rst_f4 dividend, rst_f4 reciprocal)
{
    return rst_truncate4(rst_mul4(rst_add4(dividend, rst_splat4(0.5F)), reciprocal));
}

/* Writes 16 bytes of each of four quads. */
RST_INLINE void store_part(char *const quads[4], size_t part, rst_f4 a, rst_f4 b, rst_f4 c, rst_f4 d)
{
    rst_f4 rows[4] = {a, b, c, d};
    rst_transpose4(rows);
    rst_store4(quads[0] + 16 * part, rows[0]);
    rst_store4(quads[1] + 16 * part, rows[1]);
    rst_store4(quads[2] + 16 * part, rows[2]);
    rst_store4(quads[3] + 16 * part, rows[3]);
}

RST_INLINE char *claim_quad(unsigned is_shown, roost_effect_vertex **next, roost_effect_vertex *spare)
{
    roost_effect_vertex *quad = is_shown ? *next : spare;
    *next += (size_t)4 * is_shown;
    return (char *)quad;
}

/* Writes the corners center -+ x +- y, and returns the end of what it wrote. */
RST_INLINE roost_effect_vertex *store_quads(const constants *all, const looks *now, vectors center, vectors x,
                                            vectors y, rst_f4 cell, roost_effect_vertex *next)
{
    _Static_assert(sizeof(roost_effect_vertex) == 24, "two vertices are three vectors");
    rst_f4 left = rst_splat4(0);
    rst_f4 top = rst_splat4(0);
    if (all->has_cells) {
        cell = rst_truncate4(cell);
        rst_f4 row = quotient(cell, all->cell_width);
        left = rst_mul4(rst_sub4(cell, rst_mul4(row, all->columns)), all->cell_width);
        top = rst_mul4(rst_sub4(row, rst_mul4(quotient(row, all->cell_height), all->rows)), all->cell_height);
    }
    rst_f4 right = rst_add4(left, all->cell_width);
    rst_f4 bottom = rst_add4(top, all->cell_height);

    roost_effect_vertex spare[4]; /* takes the hidden ones, without a branch to mispredict */
    char *quads[4];
    quads[0] = claim_quad(now->shown & 1, &next, spare);
    quads[1] = claim_quad(now->shown >> 1 & 1, &next, spare);
    quads[2] = claim_quad(now->shown >> 2 & 1, &next, spare);
    quads[3] = claim_quad(now->shown >> 3 & 1, &next, spare);

    vectors side = sub3(center, x);
    vectors upper = add3(side, y);
    vectors lower = sub3(side, y);
    store_part(quads, 0, upper.x, upper.y, upper.z, now->colors);
    store_part(quads, 1, left, top, lower.x, lower.y);
    store_part(quads, 2, lower.z, now->colors, left, bottom);
    side = add3(center, x);
    upper = add3(side, y);
    lower = sub3(side, y);
    store_part(quads, 3, upper.x, upper.y, upper.z, now->colors);
    store_part(quads, 4, right, top, lower.x, lower.y);
    store_part(quads, 5, lower.z, now->colors, right, bottom);
    return next;
}

/* Turns X against the velocity, for those that move. Unless heads lie flat it keeps its foreshortening. */
RST_INLINE void turn_against_velocity(const rst_quad_setup *setup, const constants *all,
                                      const rst_particle_block *block, rst_f4 *cosine, rst_f4 *sine)
{
    vectors velocity = along_world_axes(setup, all->flags, block->velocity);
    rst_f4 rightward = dot3(velocity, all->head_right);
    rst_f4 upward = dot3(velocity, all->head_up);
    rst_f4 speed = rst_sqrt4(all->flags & ROOST_PARTICLES_FLAT
                                 ? rst_sum_of_products(rightward, rightward, upward, upward)
                                 : dot3(velocity, velocity));
    rst_f4 moves = rst_less4(rst_splat4(RST_LEAST_SPEED), speed);
    rst_f4 factor = rst_div4(rst_splat4(-1), rst_max4(speed, rst_splat4(RST_LEAST_SPEED)));
    *cosine = rst_select4(moves, rst_mul4(rightward, factor), *cosine);
    *sine = rst_select4(moves, rst_mul4(upward, factor), *sine);
}

RST_INLINE roost_effect_vertex *write_heads(const rst_quad_setup *setup, const constants *all,
                                            const rst_particle_block *block, const looks *now,
                                            roost_effect_vertex *next)
{
    rst_f4 cosine = rst_splat4(1);
    rst_f4 sine = rst_splat4(0);
    if (all->spins) {
        rst_f4 turns = rst_mul_add4(now->age, rst_load4(block->spin), rst_load4(block->angle));
        sine = rst_sin_turns4(turns);
        cosine = rst_sin_turns4(rst_add4(turns, rst_splat4(0.25F)));
    }
    if (RST_RARELY(all->flags & ROOST_PARTICLES_ALONG_VELOCITY))
        turn_against_velocity(setup, all, block, &cosine, &sine);
    rst_f4 cell = now->head_cell;
    if (all->flags & ROOST_PARTICLES_RANDOM_CELL)
        cell = rst_mul4(rst_load4(block->seed), rst_mul4(all->rows, all->columns));
    vectors x =
        in_plane(all->head_right, rst_mul4(cosine, now->width), all->head_up, rst_mul4(sine, now->width));
    vectors y = sub3(scale3(all->head_up, rst_mul4(cosine, now->height)),
                     scale3(all->head_right, rst_mul4(sine, now->height)));
    return store_quads(all, now, now->center, x, y, rst_add4(cell, rst_splat4(setup->cell_offset)), next);
}

RST_INLINE roost_effect_vertex *write_tails(const rst_quad_setup *setup, const constants *all,
                                            const rst_particle_block *block, const looks *now,
                                            roost_effect_vertex *next)
{
    rst_f4 seconds = rst_splat4(setup->emitter->tail_seconds);
    if (all->flags & ROOST_PARTICLES_GROWING_TAIL)
        seconds = rst_min4(seconds, now->age);
    vectors half = scale3(along_world_axes(setup, all->flags, block->velocity), rst_scale4(seconds, -0.5F));
    vectors right = splat3(setup->right, 1);
    vectors up = splat3(setup->up, 1);
    rst_f4 rightward = dot3(half, right);
    rst_f4 upward = dot3(half, up);
    rst_f4 span = rst_sqrt4(rst_sum_of_products(rightward, rightward, upward, upward));
    rst_f4 least = rst_splat4(RST_LEAST_TAIL / 2);
    rst_f4 is_long = rst_less4(least, span);
    rst_f4 factor = rst_div4(now->height, rst_max4(span, least));
    vectors across = sub3(scale3(up, rst_mul4(rightward, factor)), scale3(right, rst_mul4(upward, factor)));
    return store_quads(all, now, select3(is_long, add3(now->center, half), now->center),
                       select3(is_long, half, scale3(right, now->width)),
                       select3(is_long, across, scale3(up, now->height)),
                       rst_add4(now->tail_cell, rst_splat4(setup->cell_offset)), next);
}

static roost_effect_extra *write_extras(const roost_particle_emitter *emitter,
                                        const rst_particle_block *block, size_t lane,
                                        roost_effect_extra *next)
{
    roost_effect_extra first;
    roost_curve_sample(&emitter->alpha_cutoff, block->age[lane] / block->life[lane], &first.alpha_cutoff);
    first.alpha_cutoff = rst_clamp(first.alpha_cutoff, emitter->material.alpha_cutoff, 1);
    for (uint32_t i = 0; i < 4; i++) {
        /* The salts count down, since twinkling takes those that count up. */
        float variation = 2 * rst_particle_share(block->seed[lane], ~(4 + i)) - 1;
        float speed =
            emitter->uv_scroll[i / 2][i % 2] + variation * emitter->uv_scroll_variation[i / 2][i % 2];
        first.uv[i / 2][i % 2] = rst_particle_share(block->seed[lane], ~i) + block->age[lane] * speed;
    }
    for (uint32_t corner = 0; corner < 4; corner++) {
        roost_effect_extra extra = first;
        for (size_t i = 0; i < 2; i++) {
            extra.uv[i][0] += corner & 2 ? emitter->uv_scale[i] : 0;
            extra.uv[i][1] += corner & 1 ? emitter->uv_scale[i] : 0;
        }
        *next++ = extra;
    }
    return next;
}

/* Until it reaches `end`: once for heads or tails, and twice for both. */
static void catch_up_extras(const roost_particle_emitter *emitter, const rst_particle_block *block,
                            unsigned shown, roost_effect_extra *next, const roost_effect_extra *end)
{
    for (size_t lane = 0; next < end; lane = (lane + 1) % 4)
        if (shown >> lane & 1)
            next = write_extras(emitter, block, lane, next);
}

RST_INLINE constants make_constants(const rst_quad_setup *setup)
{
    const roost_particle_emitter *emitter = setup->emitter;
    bool twinkles = rst_twinkles(emitter);
    rst_f4 columns = rst_splat4((float)(int32_t)emitter->columns);
    rst_f4 rows = rst_splat4((float)(int32_t)emitter->rows);
    return (constants){
        .origin = splat3(setup->to_world->m + 3, 4),
        .head_right = splat3(setup->head_right, 1),
        .head_up = splat3(setup->head_up, 1),
        .scale = rst_splat4(setup->scale * (twinkles ? 1 : emitter->twinkle_factors[0])),
        .tint = rst_set4(1, 1, 1, setup->opacity),
        .columns = columns,
        .rows = rows,
        .cell_width = rst_div4(rst_splat4(1), columns),
        .cell_height = rst_div4(rst_splat4(1), rows),
        .flags = emitter->flags,
        .has_cells = emitter->rows * emitter->columns > 1,
        .twinkles = twinkles,
        .spins = rst_spins(emitter),
    };
}

uint32_t rst_write_quads(const rst_quad_setup *setup, const rst_particle_block *blocks, size_t count,
                         rst_quad_output output)
{
    const constants all = make_constants(setup);
    roost_effect_vertex *next = output.vertices;
    for (const rst_particle_block *block = blocks; block < blocks + count; block++) {
        rst_f4 life = rst_load4(block->life);
        rst_f4 is_alive = rst_less4(rst_load4(block->age), life);
        looks now = {.shown = rst_mask_bits4(is_alive), .age = rst_and4(is_alive, rst_load4(block->age))};
        rst_f4 scale = all.twinkles ? rst_mul4(all.scale, twinkle(setup->emitter, block, &now)) : all.scale;
        if (!now.shown)
            continue;
        read_curves(setup->tables, rst_and4(is_alive, rst_div4(now.age, life)), all.tint, &now);
        now.width = rst_mul4(now.width, rst_mul4(rst_load4(block->size[0]), scale));
        now.height = rst_mul4(now.height, rst_mul4(rst_load4(block->size[1]), scale));
        now.center = add3(all.origin, along_world_axes(setup, all.flags, block->position));

        const roost_effect_vertex *start = next;
        if (all.flags & ROOST_PARTICLES_HEADS)
            next = write_heads(setup, &all, block, &now, next);
        if (RST_RARELY(all.flags & ROOST_PARTICLES_TAILS))
            next = write_tails(setup, &all, block, &now, next);
        if (RST_RARELY(output.extras))
            catch_up_extras(setup->emitter, block, now.shown, output.extras + (start - output.vertices),
                            output.extras + (next - output.vertices));
    }
    return (uint32_t)(next - output.vertices);
}
