#include "host.h"

#include <stdatomic.h>

#define LARGE_BYTES (8U << 20)

typedef struct job_notes {
    int priority;
    void *block;
} job_notes;

static bool is_committed(const void *address)
{
    MEMORY_BASIC_INFORMATION region;
    return VirtualQuery(address, &region, sizeof region) && region.State == MEM_COMMIT;
}

static roost_code take_notes(void *user, roost_job *job, roost_error *error)
{
    (void)error;
    job_notes *notes = user;
    notes->priority = GetThreadPriority(GetCurrentThread());
    notes->block = roost_job_alloc(job, LARGE_BYTES);
    REQUIRE(notes->block);
    memset(notes->block, 1, LARGE_BYTES);
    roost_job_free(job, notes->block);
    return ROOST_OK;
}

static job_notes run_job(host *self)
{
    job_notes notes = {0};
    roost_job_desc job = {.size = sizeof job, .run = take_notes, .user = &notes};
    REQUIRE(roost_request_job(self->streamer, &job, NULL, NULL) == ROOST_OK);
    host_await(self, ROOST_EVENT_COMPLETE);
    return notes;
}

static void workers_have_their_priority(void)
{
    static const int priorities[][2] = {{ROOST_WORKERS_LOW, THREAD_PRIORITY_LOWEST},
                                        {ROOST_WORKERS_NORMAL, THREAD_PRIORITY_NORMAL}};
    for (size_t i = 0; i < GEN_COUNT(priorities); i++) {
        host self;
        host_init(&self);
        self.settings.worker_priority = (roost_worker_priority)priorities[i][0];
        host_start(&self, NULL);
        REQUIRE(run_job(&self).priority == priorities[i][1]);
        REQUIRE(GetThreadPriority(GetCurrentThread()) == THREAD_PRIORITY_NORMAL);
        REQUIRE(roost_destroy(self.streamer) == 0);
    }
}

static DWORD WINAPI keep_core_busy(void *has_ended)
{
    while (!atomic_load((atomic_bool *)has_ended)) {
    }
    return 0;
}

/* Wine ignores priorities, so it takes many threads on the job's one core to starve it. */
static roost_code starve_until_raised(void *user, roost_job *job, roost_error *error)
{
    (void)user, (void)job, (void)error;
    atomic_bool has_ended = false;
    HANDLE threads[8];
    DWORD_PTR cores, all;
    REQUIRE(GetProcessAffinityMask(GetCurrentProcess(), &cores, &all));
    DWORD_PTR core = cores & ~(cores - 1);
    REQUIRE(SetThreadAffinityMask(GetCurrentThread(), core));
    for (size_t i = 0; i < GEN_COUNT(threads); i++) {
        threads[i] = CreateThread(NULL, 0, keep_core_busy, &has_ended, 0, NULL);
        REQUIRE(threads[i] && SetThreadAffinityMask(threads[i], core));
    }
    while (GetThreadPriority(GetCurrentThread()) != THREAD_PRIORITY_NORMAL) {
    }
    atomic_store(&has_ended, true);
    for (size_t i = 0; i < GEN_COUNT(threads); i++)
        REQUIRE(WaitForSingleObject(threads[i], INFINITE) == WAIT_OBJECT_0 && CloseHandle(threads[i]));
    return ROOST_OK;
}

/* It hangs if the worker is not raised, or stays raised. */
static void a_starved_worker_is_raised_in_the_middle_of_its_job(void)
{
    host self;
    host_init(&self);
    self.settings.workers = 1;
    host_start(&self, NULL);
    roost_job_desc job = {.size = sizeof job, .run = starve_until_raised};
    REQUIRE(roost_request_job(self.streamer, &job, NULL, NULL) == ROOST_OK);
    host_await(&self, ROOST_EVENT_COMPLETE);
    while (run_job(&self).priority != THREAD_PRIORITY_LOWEST)
        roost_await_work(self.streamer, 50);
    REQUIRE(roost_destroy(self.streamer) == 0);
}

/* It hangs if the memory never comes back. */
static void an_idle_worker_gives_memory_back(void)
{
    host self;
    host_init(&self);
    host_start(&self, NULL);
    for (unsigned i = 0; i < 2; i++)
        for (const char *block = run_job(&self).block; is_committed(block + LARGE_BYTES / 2);)
            if (roost_await_work(self.streamer, 50))
                roost_frame(self.streamer);
    REQUIRE(roost_destroy(self.streamer) == 0);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the callback's type */
static roost_code fail_twice(void *user, const char *path, void **file, uint64_t *size, roost_error *error)
{
    (void)path, (void)file, (void)size, (void)error;
    return ++*(unsigned *)user <= 2 ? ROOST_IO_ERROR : ROOST_NOT_FOUND;
}

static roost_code never_read(void *user, void *file, uint64_t offset, void *buffer, size_t size,
                             roost_error *error)
{
    (void)user, (void)file, (void)offset, (void)buffer, (void)size, (void)error;
    abort();
}

/* Without workers only the system's timer can wake it. A host that is never let sleep makes thousands of
 * frames. */
static void a_sleeping_host_is_woken_for_a_retry(void)
{
    save_texture("retry", "a.blp", 8);
    unsigned opens = 0;
    const roost_source source = {
        .size = sizeof source, .user = &opens, .open = fail_twice, .read = never_read};
    host self;
    host_init(&self);
    self.settings.workers = 0;
    self.desc.source = &source;
    host_start(&self, "retry");
    host_ask_texture(&self, "a.blp");
    REQUIRE(opens == 3 && self.frames < 50);
    REQUIRE(roost_finish(self.streamer, ROOST_OFF) == ROOST_OK);
    REQUIRE(WaitForSingleObject(roost_wake_handle(self.streamer), 0) == WAIT_TIMEOUT);
    REQUIRE(!roost_await_work(self.streamer, 0) && roost_wake_fd(self.streamer) == -1);
    REQUIRE(roost_destroy(self.streamer) == 0);
}

/* The library has the same clock. A coarse one takes steps of 1 or 16 ms. */
static void the_clock_counts_microseconds(void)
{
    uint64_t least_step_ns = UINT64_MAX;
    for (uint64_t steps = 0, then_ns = rst_os_now_ns(); steps < 1000;) {
        uint64_t step_ns = rst_os_now_ns() - then_ns;
        least_step_ns = step_ns && step_ns < least_step_ns ? step_ns : least_step_ns;
        steps += step_ns > 0;
        then_ns += step_ns;
    }
    REQUIRE(least_step_ns <= 10000);
}

void check_threads(void)
{
    workers_have_their_priority();
    a_starved_worker_is_raised_in_the_middle_of_its_job();
    an_idle_worker_gives_memory_back();
    a_sleeping_host_is_woken_for_a_retry();
    the_clock_counts_microseconds();
}
