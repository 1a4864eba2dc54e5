#include "os/pages.h"

#include <windows.h>

size_t rst_os_page_bytes(void)
{
    return 4096; /* on every processor that Windows now runs on */
}

void *rst_os_pages_map(size_t bytes)
{
    return VirtualAlloc(NULL, bytes, MEM_RESERVE, PAGE_NOACCESS);
}

void rst_os_pages_unmap(void *start, size_t bytes)
{
    (void)bytes;
    VirtualFree(start, 0, MEM_RELEASE);
}

bool rst_os_pages_commit(void *start, size_t bytes)
{
    return VirtualAlloc(start, bytes, MEM_COMMIT, PAGE_READWRITE) != NULL;
}

void rst_os_pages_discard(void *start, size_t bytes)
{
    VirtualFree(start, bytes, MEM_DECOMMIT);
}
