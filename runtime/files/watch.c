#include "watch.h"

#include "base/table.h"
#include "watch_folders.h"

#include <roost/m2/context.h>

#include <string.h>

/* Editors write in bursts, and save by way of other names. A file is reported when it has been quiet so long.
 */
#define QUIET_MS 80U
/* With more changes at once, all files are reported as one. */
#define MOST_CHANGES 64U
#define ANY_FILE 0U

typedef enum command_kind {
    WATCH_FOLDER,
    WATCH_ARCHIVE,
    WATCH_FILE,
    STOP
} command_kind;

/* What another thread waits for the loop to do. libuv's handles belong to the loop's thread. */
typedef struct command {
    command_kind kind;
    const char *path;
} command;

typedef struct change {
    uint64_t key, quiet_at_ms;
} change;

enum {
    NO_WARNING,
    WARNING_READY,
    WARNING_TAKEN
};

struct rst_watch {
    rst_pool *pool;
    uv_thread_t thread;
    uv_loop_t loop;
    uv_async_t command_signal;
    uv_timer_t timer;
    rst_watched_folders folders;
    change recent[MOST_CHANGES];
    uint32_t recent_count;

    uv_mutex_t command_lock; /* held from before a command until it is done */
    uv_sem_t command_done;
    _Atomic(const command *) command;

    /* From the loop to the main thread. */
    uint64_t keys[MOST_CHANGES];
    atomic_uint keys_written, keys_taken;
    atomic_bool has_any_changed;
    atomic_int warning_state;
    roost_error warning;
};

static void report(rst_watch *self, uint64_t key)
{
    unsigned written = self->keys_written;
    if (key == ANY_FILE || written - self->keys_taken == MOST_CHANGES) {
        self->has_any_changed = true;
    } else {
        self->keys[written % MOST_CHANGES] = key;
        self->keys_written = written + 1;
    }
}

static void report_quiet_files(uv_timer_t *timer)
{
    rst_watch *self = timer->data;
    uint64_t now_ms = uv_now(&self->loop);
    uint64_t wait_ms = QUIET_MS;
    uint32_t kept = 0;
    for (const change *each = self->recent; each < self->recent + self->recent_count; each++) {
        if (each->quiet_at_ms <= now_ms) {
            report(self, each->key);
            continue;
        }
        wait_ms = each->quiet_at_ms - now_ms < wait_ms ? each->quiet_at_ms - now_ms : wait_ms;
        self->recent[kept++] = *each;
    }
    if (kept < self->recent_count)
        rst_pool_wake_host(self->pool);
    if ((self->recent_count = kept))
        uv_timer_start(timer, report_quiet_files, wait_ms, 0);
}

static void on_change(void *user, const char *path)
{
    rst_watch *self = user;
    uint64_t key = path ? rst_hash(path, strlen(path), self->folders.seed) : ANY_FILE;
    uint32_t at = 0;
    /* Each waits for its own quiet, or a log that is always being written would hold up the report of all. */
    while (at < self->recent_count && self->recent[at].key != key)
        at++;
    if (at == MOST_CHANGES) {
        at = self->recent_count = 0;
        key = ANY_FILE;
    }
    if (at == self->recent_count)
        self->recent[self->recent_count++].key = key;
    self->recent[at].quiet_at_ms = uv_now(&self->loop) + QUIET_MS;
    if (!uv_is_active((uv_handle_t *)&self->timer))
        uv_timer_start(&self->timer, report_quiet_files, QUIET_MS, 0);
}

static void on_failure(void *user, const char *disk_path, int failure)
{
    rst_watch *self = user;
    char words[128];
    if (self->warning_state != NO_WARNING)
        return;
    rst_fail(&self->warning, failure == UV_ENOSPC ? ROOST_OVER_LIMIT : ROOST_IO_ERROR,
             "%.600s: watch: %s, so changes here and in further folders may go unnoticed", disk_path,
             failure == UV_ENOSPC ? "the system is out of watches (fs.inotify.max_user_watches on Linux)"
             : failure == UV_EMFILE
                 ? "the system is out of watchers (fs.inotify.max_user_instances on Linux) "
                   "or of open files"
                 : uv_strerror_r(failure, words, sizeof words));
    self->warning_state = WARNING_READY;
    rst_pool_wake_host(self->pool);
}

static void close_handles(rst_watch *self)
{
    rst_watched_close(&self->folders);
    uv_close((uv_handle_t *)&self->timer, NULL);
    uv_close((uv_handle_t *)&self->command_signal, NULL);
}

static void run_command(uv_async_t *signal)
{
    rst_watch *self = signal->data;
    const command *given = atomic_exchange(&self->command, NULL);
    if (!given)
        return;
    if (given->kind == STOP)
        close_handles(self);
    else if (given->kind == WATCH_FILE)
        rst_watched_add_file(&self->folders, given->path);
    else
        rst_watched_add_source(&self->folders, given->path, given->kind == WATCH_FOLDER);
    uv_sem_post(&self->command_done);
}

static void await_command(rst_watch *self, const command *wanted)
{
    uv_mutex_lock(&self->command_lock);
    if (wanted->kind != WATCH_FILE || !rst_watched_covers(&self->folders, wanted->path)) {
        self->command = wanted;
        uv_async_send(&self->command_signal);
        uv_sem_wait(&self->command_done);
    }
    uv_mutex_unlock(&self->command_lock);
}

static void run_loop(void *user)
{
    uv_run(&((rst_watch *)user)->loop, UV_RUN_DEFAULT);
}

/* This and the next leave nothing to undo when they fail. */
static int start_thread(rst_watch *self)
{
    int failure = uv_loop_init(&self->loop);
    if (failure)
        return failure;
    if (!(failure = uv_async_init(&self->loop, &self->command_signal, run_command))) {
        uv_timer_init(&self->loop, &self->timer);
        self->command_signal.data = self->timer.data = self;
        if (!(failure = uv_thread_create(&self->thread, run_loop, self)))
            return 0;
        close_handles(self);
        run_loop(self);
    }
    uv_loop_close(&self->loop);
    return failure;
}

static int start_with_locks(rst_watch *self)
{
    int failure = uv_mutex_init(&self->command_lock);
    if (failure)
        return failure;
    if (!(failure = uv_sem_init(&self->command_done, 0)) && (failure = start_thread(self)))
        uv_sem_destroy(&self->command_done);
    if (failure)
        uv_mutex_destroy(&self->command_lock);
    return failure;
}

rst_watch *rst_watch_start(rst_memory *memory, rst_pool *pool, uint64_t seed, int *failure)
{
    rst_watch *self = rst_alloc_zeroed(memory, sizeof *self, RST_FOR_MAIN);
    *failure = UV_ENOMEM;
    if (!self)
        return NULL;
    self->pool = pool;
    self->folders = (rst_watched_folders){.memory = memory,
                                          .loop = &self->loop,
                                          .seed = seed,
                                          .user = self,
                                          .on_change = on_change,
                                          .on_failure = on_failure};
    if (!(*failure = start_with_locks(self)))
        return self;
    rst_free(self);
    return NULL;
}

void rst_watch_stop(rst_watch *watch)
{
    if (!watch)
        return;
    await_command(watch, &(command){STOP, NULL});
    uv_thread_join(&watch->thread);
    uv_loop_close(&watch->loop);
    uv_sem_destroy(&watch->command_done);
    uv_mutex_destroy(&watch->command_lock);
    rst_free(watch);
}

void rst_watch_source(rst_watch *watch, const char *disk_path, bool is_folder)
{
    await_command(watch, &(command){is_folder ? WATCH_FOLDER : WATCH_ARCHIVE, disk_path});
}

void rst_watch_file(rst_watch *watch, const char *path)
{
    await_command(watch, &(command){WATCH_FILE, path});
}

bool rst_watch_has_news(const rst_watch *watch)
{
    return watch->keys_written != watch->keys_taken || watch->has_any_changed ||
           watch->warning_state == WARNING_READY;
}

bool rst_watch_take_change(rst_watch *watch, uint64_t *key)
{
    unsigned taken = watch->keys_taken;
    *key = ANY_FILE;
    if (taken == watch->keys_written)
        return atomic_exchange(&watch->has_any_changed, false);
    *key = watch->keys[taken % MOST_CHANGES];
    watch->keys_taken = taken + 1;
    return true;
}

bool rst_watch_take_warning(rst_watch *watch, roost_error *warning)
{
    if (watch->warning_state != WARNING_READY)
        return false;
    *warning = watch->warning;
    watch->warning_state = WARNING_TAKEN;
    return true;
}
