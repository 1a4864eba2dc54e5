/* Ages and moves particles, four at a time. */
#include "loops.h"

/* Returns the new position. */
RST_INLINE rst_f4 move_along(rst_particle_block *block, size_t axis, rst_f4 seconds, rst_f4 shift,
                             rst_f4 retention, rst_f4 gain)
{
    rst_f4 velocity = rst_load4(block->velocity[axis]);
    rst_f4 position = rst_add4(rst_load4(block->position[axis]), rst_mul_add4(velocity, seconds, shift));
    rst_store4(block->position[axis], position);
    rst_store4(block->velocity[axis], rst_mul_add4(velocity, retention, gain));
    return position;
}

RST_INLINE rst_f4 dot_with(rst_f4 x, rst_f4 y, rst_f4 z, float other[3][4])
{
    return rst_mul_add4(z, rst_load4(other[2]),
                        rst_sum_of_products(x, rst_load4(other[0]), y, rst_load4(other[1])));
}

uint32_t rst_move_particles(const rst_particle_move *move, rst_particle_block *blocks, size_t count)
{
    const rst_f4 seconds = rst_splat4(move->seconds);
    const rst_f4 retention = rst_splat4(move->retention);
    const rst_f4 shift[3] = {rst_splat4(move->shift[0]), rst_splat4(move->shift[1]),
                             rst_splat4(move->shift[2])};
    const rst_f4 gain[3] = {rst_splat4(move->gain[0]), rst_splat4(move->gain[1]), rst_splat4(move->gain[2])};
    uint32_t live = 0;
    for (rst_particle_block *block = blocks; block < blocks + count; block++) {
        rst_f4 age = rst_add4(rst_load4(block->age), seconds);
        rst_store4(block->age, age);
        if (RST_RARELY(move->follows)) {
            rst_f4 is_old = rst_less4(rst_add4(seconds, seconds), age);
            for (size_t axis = 0; axis < 3; axis++)
                rst_store4(block->position[axis], rst_add4(rst_load4(block->position[axis]),
                                                           rst_and4(is_old, rst_splat4(move->follow[axis]))));
        }
        rst_f4 x = move_along(block, 0, seconds, shift[0], retention, gain[0]);
        rst_f4 y = move_along(block, 1, seconds, shift[1], retention, gain[1]);
        rst_f4 z = move_along(block, 2, seconds, shift[2], retention, gain[2]);

        rst_f4 is_tame = rst_less4(rst_mul_add4(z, z, rst_sum_of_products(x, x, y, y)),
                                   rst_splat4(RST_TAME_LIMIT * RST_TAME_LIMIT));
        rst_f4 life = rst_and4(is_tame, rst_load4(block->life));
        if (RST_RARELY(move->dies_outward))
            life = rst_select4(rst_less4(rst_splat4(0), dot_with(x, y, z, block->velocity)), rst_splat4(0),
                               life);
        rst_store4(block->life, life);
        live += rst_count_lanes(rst_mask_bits4(rst_less4(age, life)));
    }
    return live;
}
