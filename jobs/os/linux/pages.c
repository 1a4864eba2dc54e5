#include "os/pages.h"

#include <sys/mman.h>
#include <unistd.h>

size_t rst_os_page_bytes(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

void *rst_os_pages_map(size_t bytes)
{
    void *start =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    /* Otherwise the kernel may fill in discarded pages again, to make a huge one. */
    madvise(start, bytes, MADV_NOHUGEPAGE);
    return start;
}

void rst_os_pages_unmap(void *start, size_t bytes)
{
    munmap(start, bytes);
}

/* Touching them is enough. */
bool rst_os_pages_commit(void *start, size_t bytes)
{
    (void)start, (void)bytes;
    return true;
}

void rst_os_pages_discard(void *start, size_t bytes)
{
    madvise(start, bytes, MADV_DONTNEED);
}
