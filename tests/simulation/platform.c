/* Files, memory and the animation provider, each with its faults. */
#include "simulation.h"

#include <stdlib.h>
#include <string.h>

#define DEEPEST_INTERRUPTION 3

/* A job that takes long: frames go by, and other jobs overtake it. */
static void interrupt(simulation *sim)
{
    if (sim->is_in_roost || sim->is_calm || sim->depth == DEEPEST_INTERRUPTION || !happens(sim, 100))
        return;
    sim->depth++;
    for (uint32_t turns = 1 + roll(sim, 3); turns--;)
        take_turn(sim);
    sim->depth--;
}

static bool read_fails(simulation *sim)
{
    return happens(sim, sim->faults.read_error) &&
           atomic_fetch_sub_explicit(&sim->faults.read_errors_left, 1, memory_order_relaxed) > 0;
}

static roost_code open_file(void *user, const char *path, void **file, uint64_t *size, roost_error *error)
{
    (void)error;
    simulation *sim = user;
    const gen_bytes *bytes = find_saved(sim, path, size);
    if (read_fails(sim))
        return ROOST_IO_ERROR;
    if (!bytes)
        return ROOST_NOT_FOUND;
    atomic_fetch_add_explicit(&sim->open_files, 1, memory_order_relaxed);
    *file = (void *)bytes;
    return ROOST_OK;
}

static roost_code read_file(void *user, void *file, uint64_t offset, void *buffer, size_t size,
                            roost_error *error)
{
    (void)error;
    simulation *sim = user;
    const gen_bytes *bytes = file;
    CHECK(sim, offset + size <= bytes->size);
    if (!sim->workers)
        interrupt(sim);
    if (read_fails(sim))
        return ROOST_IO_ERROR;
    memcpy(buffer, bytes->data + offset, size);
    return ROOST_OK;
}

static void close_file(void *user, void *file)
{
    (void)file;
    atomic_fetch_sub_explicit(&((simulation *)user)->open_files, 1, memory_order_relaxed);
}

static void list_files(void *user, const char *folder, roost_path_visitor visit, void *visitor_user)
{
    const world *w = ((simulation *)user)->world;
    for (uint32_t i = 0; i < w->file_count; i++)
        if (strncmp(w->files[i].path, folder, strlen(folder)) == 0 && !visit(visitor_user, w->files[i].path))
            return;
}

roost_source simulated_source(simulation *sim)
{
    return (roost_source){sizeof(roost_source), sim, open_file, read_file, close_file, list_files};
}

static void *allocate(void *user, size_t size)
{
    simulation *sim = user;
    if (happens(sim, sim->faults.no_memory)) {
        atomic_store_explicit(&sim->was_refused, true, memory_order_relaxed);
        return NULL;
    }
    size_t total = atomic_fetch_add_explicit(&sim->allocated, size, memory_order_relaxed) + size;
    CHECK(sim, total <= atomic_load_explicit(&sim->allowed, memory_order_relaxed));
    return malloc(size);
}

static void deallocate(void *user, void *block, size_t size)
{
    atomic_fetch_sub_explicit(&((simulation *)user)->allocated, size, memory_order_relaxed);
    /* Without a sanitizer, a use after this must still go wrong. */
    volatile unsigned char *bytes = block;
    for (size_t i = 0; i < size && i < 512; i++)
        bytes[i] = 0xDD;
    free(block);
}

roost_allocator simulated_allocator(simulation *sim)
{
    return (roost_allocator){sizeof(roost_allocator), sim, allocate, deallocate};
}

static uint32_t model_number(simulation *sim, const char *path)
{
    CHECK(sim, strcmp(path, "imported.m2") == 0 || strcmp(path, "flag.m2") == 0);
    return path[0] == 'i' ? 5 : 6;
}

static roost_code poll_prototype(void *user, const char *path, roost_object *prototype)
{
    simulation *sim = user;
    uint32_t model = model_number(sim, path);
    CHECK(sim, sim->is_asked[model]);
    maybe_call_back(sim);
    if (!sim->is_calm && happens(sim, 600))
        return ROOST_NOT_NOW;
    sim->is_asked[model] = false;
    if (happens(sim, 300))
        return ROOST_NOT_FOUND;
    object *made = object_make(sim, PROTOTYPE, 0);
    made->is_complete = true;
    *prototype = (uintptr_t)made;
    return ROOST_OK;
}

static roost_code request_prototype(void *user, const char *path, roost_object *prototype)
{
    simulation *sim = user;
    CHECK(sim, !sim->is_asked[model_number(sim, path)] && !sim->is_destroying);
    sim->is_asked[model_number(sim, path)] = true;
    return poll_prototype(user, path, prototype);
}

static void release_prototype(void *user, roost_object prototype)
{
    object_destroy(user, prototype, PROTOTYPE);
}

roost_animation_provider simulated_provider(simulation *sim)
{
    return (roost_animation_provider){.size = sizeof(roost_animation_provider),
                                      .user = sim,
                                      .allow = "Imported, flag, fence",
                                      .deny = "fence",
                                      .request = request_prototype,
                                      .poll = poll_prototype,
                                      .release = release_prototype,
                                      .notifies = sim->is_notifying};
}
