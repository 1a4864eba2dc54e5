/* Loads roost.dll as an engine loads a plugin, and checks that the process is left as it was. */
#include "support/require.h"

#include <roost/roost.h>

#include <malloc.h>
#include <windows.h>

#define FIND(library, name) ((__typeof__(name) *)(void (*)(void))GetProcAddress(library, #name))

static bool is_in_a_heap_of_the_system(const void *block)
{
    return block && HeapValidate((HANDLE)_get_heap_handle(), 0, block);
}

/* The thread ends after FreeLibrary, with what the allocator has left on it. */
static DWORD WINAPI use_and_unload(void *unused)
{
    (void)unused;
    HMODULE library = LoadLibraryW(L"roost.dll");
    REQUIRE(library && !GetProcAddress(library, "malloc") && !GetProcAddress(library, "mi_malloc"));
    roost_streamer *streamer;
    REQUIRE(FIND(library, roost_create)(&(roost_desc){.size = sizeof(roost_desc)}, &streamer, NULL) ==
            ROOST_OK);
    FIND(library, roost_frame)(streamer);
    void *block = malloc(100);
    REQUIRE(is_in_a_heap_of_the_system(block));
    free(block);
    REQUIRE(FIND(library, roost_destroy)(streamer) == 0 && FreeLibrary(library));
    return 0;
}

int main(void)
{
    SetErrorMode(0);
    HANDLE thread = CreateThread(NULL, 0, use_and_unload, NULL, 0, NULL);
    REQUIRE(thread && WaitForSingleObject(thread, INFINITE) == WAIT_OBJECT_0);
    REQUIRE(GetErrorMode() == 0 && GetModuleHandleW(L"roost.dll"));
    puts("The DLL leaves its host's allocator and error mode alone.");
    return 0;
}
