/* dlopen_host local|global|deep LIBRARY LIBRARY: a C host that loads Roost, in that way, and a C++ library,
 * in the order given. It fails if either could come by an allocator that the other does not use. */
#include <support/require.h>

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

static bool is_from(void *scope, const char *symbol, const char *library)
{
    Dl_info found;
    void *address = dlsym(scope, symbol);
    return !address || (dladdr(address, &found) && strstr(found.dli_fname, library));
}

static void check_allocators(void *scope)
{
    REQUIRE(is_from(scope, "malloc", "/libc.so") && is_from(scope, "free", "/libc.so"));
    REQUIRE(is_from(scope, "_Znwm", "/libstdc++.so") && is_from(scope, "_ZdlPv", "/libstdc++.so"));
}

int main(int argc, char **argv)
{
    REQUIRE(argc == 4);
    int mode = strcmp(argv[1], "global") == 0 ? RTLD_GLOBAL : RTLD_LOCAL;
    if (strcmp(argv[1], "deep") == 0)
        mode |= RTLD_DEEPBIND;

    void *roost = NULL;
    void *cxx = NULL;
    for (int i = 2; i < argc; i++) {
        if (strcmp(argv[i], CXX_LIBRARY) == 0)
            cxx = dlopen(argv[i], RTLD_LAZY | RTLD_LOCAL);
        else
            roost = dlopen(argv[i], RTLD_NOW | mode);
    }
    REQUIRE(roost && cxx);
    bool (*works)(void) = (bool (*)(void))dlsym(cxx, "cxx_library_works");
    REQUIRE(works && works());
    check_allocators(RTLD_DEFAULT);
    check_allocators(roost);
    return EXIT_SUCCESS;
}
