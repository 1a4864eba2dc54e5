#include "pool_state.h"

int rst_pool_bell_fd(const rst_pool *pool)
{
    return pool->bell_fd;
}

void rst_pool_ring_bell(rst_pool *pool)
{
    if (!atomic_load(&pool->is_armed) || !atomic_exchange(&pool->is_armed, false))
        return;
    rst_os_bell_ring(pool->bell_fd);
    if (pool->options.on_wake)
        pool->options.on_wake(pool->options.user);
}

/* A worker may have disarmed the bell and not rung it yet, so a ring stays owed until it is cleared. The
 * bell is disarmed while that is done, or a fresh ring could be cleared with the old ones, and be lost. */
static void rearm(rst_pool *pool)
{
    bool has_rung = !atomic_exchange(&pool->is_armed, false) && pool->was_armed;
    pool->rings_owed += has_rung;
    if (pool->rings_owed)
        pool->rings_owed -= rst_os_bell_clear(pool->bell_fd);
    pool->was_armed = true;
    atomic_store(&pool->is_armed, true);
}

void rst_pool_arm_bell(rst_pool *pool)
{
    if (pool->rings_owed || !atomic_load(&pool->is_armed))
        rearm(pool);
    if (rst_pool_has_result(pool))
        rst_pool_ring_bell(pool);
}

void rst_pool_await(rst_pool *pool, int timeout_ms)
{
    rst_pool_arm_bell(pool);
    rst_os_bell_await(pool->bell_fd, timeout_ms);
}
