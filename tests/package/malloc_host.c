/* Streams a tile, with Roost linked in or loaded and unloaded as a PLUGIN, on threads that then end. It
 * fails if malloc is not the C library's, and crashes if an ending thread runs code that is gone. */
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROUNDS 3
#define PROBE_BYTES 50000U

typedef int guest_function(int argc, char **argv);

static void require(bool holds, const char *complaint)
{
    if (!holds) {
        fprintf(stderr, "%s\n", complaint);
        exit(EXIT_FAILURE);
    }
}

static void check_malloc(void)
{
    Dl_info found;
    require(dladdr(dlsym(RTLD_DEFAULT, "malloc"), &found) && strstr(found.dli_fname, "/libc.so"),
            "malloc is not the C library's");
    size_t before = mallinfo2().uordblks;
    void *volatile probe = malloc(PROBE_BYTES);
    require(mallinfo2().uordblks >= before + PROBE_BYTES, "the C library did not serve a malloc");
    free(probe);
}

#ifdef PLUGIN
static void *run_guest(void *argv)
{
    void *plugin = dlopen(PLUGIN, RTLD_NOW | RTLD_GLOBAL);
    const char *cause = dlerror();
    require(plugin != NULL, cause ? cause : "no plugin");
    guest_function *guest_main = (guest_function *)dlsym(plugin, "guest_main");
    require(guest_main(2, argv) == 0, "the plugin streamed nothing");
    check_malloc();
    require(dlclose(plugin) == 0 && !dlopen(PLUGIN, RTLD_NOW | RTLD_NOLOAD), "the plugin stayed loaded");
    return NULL;
}
#else
guest_function guest_main;

static void *run_guest(void *argv)
{
    require(guest_main(2, argv) == 0, "the guest streamed nothing");
    return NULL;
}
#endif

int main(int argc, char **argv)
{
    require(argc == 2, "give the folder of a generated world");
    for (int round = 0; round < ROUNDS; round++) {
        pthread_t thread;
        require(pthread_create(&thread, NULL, run_guest, argv) == 0 && pthread_join(thread, NULL) == 0,
                "no thread");
        check_malloc();
    }
    return EXIT_SUCCESS;
}
