#include "source.h"

#include "support/require.h"

#include <pthread.h>
#include <string.h>

#define MOST_FILES 512
#define KEPT_OPENS 2048

static host_file files[MOST_FILES];
static unsigned file_count;
static pthread_t main_thread;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t unblocked = PTHREAD_COND_INITIALIZER;
static char opened[KEPT_OPENS][64];
static unsigned open_count, main_thread_opens, open_files, blocked_readers;

bool is_main_thread(void)
{
    return pthread_equal(pthread_self(), main_thread);
}

static host_file *find(const char *path)
{
    for (unsigned i = 0; i < file_count; i++)
        if (strcmp(files[i].path, path) == 0)
            return &files[i];
    return NULL;
}

host_file *file_at(const char *path)
{
    host_file *file = find(path);
    REQUIRE(file);
    return file;
}

static roost_code open_file(void *user, const char *path, void **handle, uint64_t *size, roost_error *error)
{
    (void)user;
    (void)error;
    host_file *file = *handle = find(path);
    pthread_mutex_lock(&mutex);
    if (open_count < KEPT_OPENS)
        (void)snprintf(opened[open_count++], sizeof *opened, "%s", path);
    main_thread_opens += is_main_thread();
    open_files += file != NULL;
    blocked_readers++;
    while (file && file->is_blocked)
        pthread_cond_wait(&unblocked, &mutex);
    blocked_readers--;
    pthread_mutex_unlock(&mutex);
    *size = file ? file->bytes.size : 0;
    return file ? ROOST_OK : ROOST_NOT_FOUND;
}

static roost_code read_file(void *user, void *handle, uint64_t offset, void *buffer, size_t size,
                            roost_error *error)
{
    (void)user;
    (void)error;
    host_file *file = handle;
    if (file->passing_failures) {
        file->passing_failures--;
        return ROOST_IO_ERROR;
    }
    REQUIRE(offset + size <= file->bytes.size);
    memcpy(buffer, file->bytes.data + offset, size);
    return file->failure;
}

static void close_file(void *user, void *handle)
{
    (void)user;
    (void)handle;
    pthread_mutex_lock(&mutex);
    open_files--;
    pthread_mutex_unlock(&mutex);
}

static void list_files(void *user, const char *folder, roost_path_visitor visit, void *visitor_user)
{
    (void)user;
    for (unsigned i = 0; i < file_count; i++)
        if (strncmp(files[i].path, folder, strlen(folder)) == 0 && !visit(visitor_user, files[i].path))
            return;
}

roost_source source_set_up(void)
{
    main_thread = pthread_self();
    put_file(BARK, gen_blp(&(gen_image){.encoding = GEN_DXT1, .width = 16}));
    put_model(TREE, gen_static_model(264, BARK, 1));
    put_model(BIRD, gen_animated_model(264, BARK, 1));
    return (roost_source){sizeof(roost_source), NULL, open_file, read_file, close_file, list_files};
}

void source_tear_down(void)
{
    REQUIRE(open_files == 0);
    while (file_count)
        gen_bytes_free(&files[--file_count].bytes);
}

void put_file(const char *path, gen_bytes bytes)
{
    host_file *file = find(path);
    REQUIRE(file_count < MOST_FILES && strlen(path) < sizeof files->path);
    file = file ? file : &files[file_count++];
    gen_bytes_free(&file->bytes);
    *file = (host_file){.bytes = bytes};
    memcpy(file->path, path, strlen(path));
}

static bool put_copy(void *user, const char *path, const gen_bytes *bytes)
{
    (void)user;
    gen_bytes copy = {0};
    gen_append(&copy, bytes->data, bytes->size);
    put_file(path, copy);
    return true;
}

void put_model(const char *path, gen_model model)
{
    gen_m2_visit(&model, path, put_copy, NULL);
}

void put_tile(gen_tile tile)
{
    char path[64];
    (void)snprintf(path, sizeof path, "world/maps/" MAP "/" MAP "_%u_%u.adt", tile.col, tile.row);
    put_file(path, gen_adt(&tile));
}

void put_raw_texture(const char *path, uint32_t side)
{
    put_file(path, gen_blp(&(gen_image){.encoding = GEN_RAW, .width = side, .level_count = 1}));
}

void put_large_model(const char *path, uint32_t vertex_count)
{
    gen_vertex *vertices = calloc(vertex_count, sizeof *vertices);
    REQUIRE(vertices);
    for (uint32_t i = 0; i < vertex_count; i++)
        vertices[i] = (gen_vertex){.position = {(float)i, (float)(i % 2), 0}, .normal = {0, 0, 1}};
    put_model(path, (gen_model){.vertices = {vertices, vertex_count},
                                .indices = GEN_ITEMS(uint16_t, 0, 1, (uint16_t)(vertex_count - 1)),
                                .texture = BARK});
    free(vertices);
}

unsigned opens_of(const char *path)
{
    unsigned count = 0;
    pthread_mutex_lock(&mutex);
    REQUIRE(open_count < KEPT_OPENS);
    for (unsigned i = 0; i < open_count; i++)
        count += strcmp(opened[i], path) == 0;
    pthread_mutex_unlock(&mutex);
    return count;
}

unsigned opens_on_main_thread(void)
{
    pthread_mutex_lock(&mutex);
    unsigned count = main_thread_opens;
    pthread_mutex_unlock(&mutex);
    return count;
}

bool is_reader_blocked(void)
{
    pthread_mutex_lock(&mutex);
    bool is_blocked = blocked_readers > 0;
    pthread_mutex_unlock(&mutex);
    return is_blocked;
}

void unblock_files(void)
{
    pthread_mutex_lock(&mutex);
    for (unsigned i = 0; i < file_count; i++)
        files[i].is_blocked = false;
    pthread_cond_broadcast(&unblocked);
    pthread_mutex_unlock(&mutex);
}
