/* Empty jobs, submitted one by one to one worker, through to their results on the main thread.
 * The contenders take turns, and each one's median round counts. */
#include "tbb_peer.h"

#include <roost/jobs/pool.h>
#include <roost/roost.h>

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#define JOBS_IN_A_WAVE 4096U /* are in flight together */
#define WAVES_IN_A_ROUND 50U
#define LOOK_AWAY_NS 10000U
#define ROUNDS 15U

static rst_pool *pool;
static roost_streamer *streamer;
static uint32_t answered;

/* A main thread that finds no result has other things to do. Asking again at once would only pull the
 * worker's cache lines away, whichever the contender. */
static void look_away(void)
{
    for (uint64_t began = uv_hrtime(); uv_hrtime() - began < LOOK_AWAY_NS;) {
    }
}

static void tbb_wave(uint32_t count)
{
    tbb_peer_run_wave(count, look_away);
}

static void do_nothing(rst_job *job, rst_worker *worker)
{
    (void)job;
    (void)worker;
}

static void run_on_pool(uint32_t count, bool flushes_each)
{
    /* A real job lies inside a larger record, and shares no cache line with another; nor does libuv's. */
    static struct {
        _Alignas(64) rst_job job;
    } records[JOBS_IN_A_WAVE];
    for (uint32_t i = 0; i < count; i++) {
        records[i].job.run = do_nothing;
        rst_pool_submit(pool, &records[i].job, (uint8_t)(i % 8));
        if (flushes_each)
            rst_pool_flush(pool);
    }
    rst_pool_flush(pool);
    while (rst_pool_pending(pool))
        if (!rst_pool_take_result(pool))
            look_away();
}

static void pool_wave(uint32_t count)
{
    run_on_pool(count, false);
}

static void eager_pool_wave(uint32_t count)
{
    run_on_pool(count, true);
}

static roost_code do_nothing_for_host(void *user, roost_job *job, roost_error *error)
{
    (void)user;
    (void)job;
    (void)error;
    return ROOST_OK;
}

static void release_answered(void *user, const roost_event *event)
{
    (void)user;
    answered += event->type == ROOST_EVENT_COMPLETE;
    roost_release(streamer, event->request);
}

static void request_wave(uint32_t count)
{
    answered = 0;
    for (uint32_t i = 0; i < count; i++) {
        roost_job_desc desc = {.size = sizeof desc, .run = do_nothing_for_host, .priority = (int32_t)(i % 8)};
        roost_request_job(streamer, &desc, NULL, NULL);
    }
    while (!roost_frame(streamer)->is_settled)
        look_away();
    if (answered != count)
        errx(1, "%u of %u jobs were answered", answered, count);
}

static void do_nothing_for_libuv(uv_work_t *work)
{
    (void)work;
}

static void count_for_libuv(uv_work_t *work, int status)
{
    (void)work;
    answered += status == 0;
}

static void libuv_wave(uint32_t count)
{
    static uv_work_t works[JOBS_IN_A_WAVE];
    answered = 0;
    for (uint32_t i = 0; i < count; i++)
        uv_queue_work(uv_default_loop(), &works[i], do_nothing_for_libuv, count_for_libuv);
    uv_run(uv_default_loop(), UV_RUN_DEFAULT);
    if (answered != count)
        errx(1, "libuv answered %u of %u jobs", answered, count);
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static struct {
    const char *name;
    void (*run_wave)(uint32_t count);
    double rates[ROUNDS]; /* millions a second */
} contenders[] = {
    {.name = "`uv_queue_work`", .run_wave = libuv_wave},
    {.name = "oneTBB", .run_wave = tbb_wave},
    {.name = "Roost's pool, woken once a wave, as a frame does", .run_wave = pool_wave},
    {.name = "Roost's pool, woken for every job", .run_wave = eager_pool_wave},
    {.name = "`roost_request_job`, with its handle, budgeted steps, event and release",
     .run_wave = request_wave},
};

#define CONTENDERS (sizeof contenders / sizeof *contenders)

int main(void)
{
    setenv("UV_THREADPOOL_SIZE", "1", 1);
    int cause;
    rst_memory *memory = rst_memory_open(NULL, SIZE_MAX);
    pool = memory ? rst_pool_create(memory, &(rst_pool_options){.workers = 1, .priority = RST_PRIORITY_LOW},
                                    &cause)
                  : NULL;
    roost_settings settings;
    roost_settings_init(&settings, sizeof settings);
    settings.workers = 1;
    roost_desc desc = {.size = sizeof desc, .settings = &settings, .on_event = release_answered};
    if (!pool || roost_create(&desc, &streamer, NULL) != ROOST_OK)
        errx(1, "could not start the workers");

    for (unsigned round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < CONTENDERS; i++) {
            uint64_t began = uv_hrtime();
            for (unsigned wave = 0; wave < WAVES_IN_A_ROUND; wave++)
                contenders[i].run_wave(JOBS_IN_A_WAVE);
            contenders[i].rates[round] =
                1e3 * JOBS_IN_A_WAVE * WAVES_IN_A_ROUND / (double)(uv_hrtime() - began);
        }
    }
    puts("| Empty jobs | Millions a second | Over `uv_queue_work` | Over oneTBB |\n|---|---|---|---|");
    for (size_t i = 0; i < CONTENDERS; i++)
        qsort(contenders[i].rates, ROUNDS, sizeof(double), by_value);
    for (size_t i = 0; i < CONTENDERS; i++) {
        double rate = contenders[i].rates[ROUNDS / 2];
        printf("| %s | %.1f | %.2f | %.2f |\n", contenders[i].name, rate,
               rate / contenders[0].rates[ROUNDS / 2], rate / contenders[1].rates[ROUNDS / 2]);
    }
    roost_destroy(streamer);
    rst_pool_destroy(pool);
    rst_memory_close(memory);
    return 0;
}
