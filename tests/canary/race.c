/* A planted race, in a test whose assertions hold. */
#include <criterion/criterion.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

static volatile int contested;
static atomic_bool has_written;

static void *write_first(void *unused)
{
    contested = 1;
    atomic_store_explicit(&has_written, true, memory_order_relaxed);
    return unused;
}

Test(canary, races, .timeout = 60)
{
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, NULL, write_first, NULL), 0);
    /* A relaxed flag keeps the writes apart in time, so that neither is missed, without ordering them. */
    while (!atomic_load_explicit(&has_written, memory_order_relaxed))
        sched_yield();
    contested = 2;
    cr_assert_eq(pthread_join(thread, NULL), 0);
}
