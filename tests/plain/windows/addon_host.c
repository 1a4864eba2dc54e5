/* Loads the Godot add-on's DLL as Godot does, with only its own folder to find roost.dll in. */
#include "support/require.h"

#include <windows.h>

int main(int argc, char **argv)
{
    REQUIRE(argc == 2);
    HMODULE addon =
        LoadLibraryExA(argv[1], NULL, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_SYSTEM32);
    REQUIRE(addon && GetProcAddress(addon, "roost_godot_init"));
    puts("The Godot add-on's DLL loads.");
    return 0;
}
