/* A host with a libuv loop and no frames, such as a server. Roost starts no threads: its jobs run on
 * libuv's pool, and it wakes the loop when there are results.
 *
 *     roost generate world && example_libuv_loop world */
#include <roost/roost.h>

#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

/* Windows has no descriptor to poll. Elsewhere polling is better, since a loop spins for as long as a thread
 * is preempted in uv_async_send. */
#ifdef _WIN32
#define POLLS false
#else
#define POLLS true
#endif

typedef struct host {
    uv_loop_t loop;
    uv_poll_t poll;
    uv_async_t async;
    uv_handle_t *wake; /* the one of those two that is in use */
    roost_streamer *streamer;
    unsigned jobs;
    int status;
} host;

static void run_job(uv_work_t *work)
{
    roost_run_jobs(work->data, 1);
}

static void free_work(uv_work_t *work, int status)
{
    free(work);
}

static void on_jobs(void *user, uint32_t count)
{
    host *self = user;
    self->jobs += count;
    for (uint32_t i = 0; i < count; i++) {
        uv_work_t *work = malloc(sizeof *work);
        if (!work)
            abort();
        work->data = self->streamer;
        uv_queue_work(&self->loop, work, run_job, free_work);
    }
}

static void on_event(void *user, const roost_event *event)
{
    host *self = user;
    if (event->type == ROOST_EVENT_COMPLETE) {
        printf("%llu instances from %u jobs\n", (unsigned long long)event->report->placements.materialized,
               self->jobs);
        self->status = EXIT_SUCCESS;
    } else {
        fprintf(stderr, "%s\n", event->message);
    }
    uv_unref(self->wake);
}

static void on_poll(uv_poll_t *poll, int status, int events)
{
    roost_frame(((host *)poll->data)->streamer);
}

static void on_async(uv_async_t *async)
{
    roost_frame(((host *)async->data)->streamer);
}

static void on_wake(void *user)
{
    uv_async_send(&((host *)user)->async);
}

int main(int argc, char **argv)
{
    const char *data = argc > 1 ? argv[1] : "world";
    host self = {.poll.data = &self, .async.data = &self, .status = EXIT_FAILURE};
    self.wake = POLLS ? (uv_handle_t *)&self.poll : (uv_handle_t *)&self.async;
    if (uv_loop_init(&self.loop) || (!POLLS && uv_async_init(&self.loop, &self.async, on_async)))
        abort();
    roost_settings settings;
    roost_settings_init(&settings, sizeof settings);
    settings.workers = 0;
    roost_desc desc = {.size = sizeof desc,
                       .data_paths = &data,
                       .data_path_count = 1,
                       .settings = &settings,
                       .user = &self,
                       .on_event = on_event,
                       .on_wake = POLLS ? NULL : on_wake,
                       .on_jobs = on_jobs};
    roost_tile_desc tile = {.size = sizeof tile, .map = "storm", .col = 32, .row = 32};
    roost_error error;
    if (roost_create(&desc, &self.streamer, &error) ||
        roost_request_tile(self.streamer, &tile, NULL, &error)) {
        fprintf(stderr, "%s\n", error.message);
        roost_destroy(self.streamer);
        return EXIT_FAILURE;
    }
    if (POLLS && (uv_poll_init(&self.loop, &self.poll, roost_wake_fd(self.streamer)) ||
                  uv_poll_start(&self.poll, UV_READABLE, on_poll)))
        abort();

    /* It returns once the tile has settled and every job has run, which is what roost_destroy needs. */
    uv_run(&self.loop, UV_RUN_DEFAULT);
    if (POLLS)
        uv_poll_stop(&self.poll);
    roost_destroy(self.streamer);
    uv_close(self.wake, NULL);
    uv_run(&self.loop, UV_RUN_DEFAULT);
    uv_loop_close(&self.loop);
    return self.status;
}
