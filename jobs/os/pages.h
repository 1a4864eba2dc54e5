/* Memory straight from the system, in whole pages. */
#ifndef RST_OS_PAGES_H
#define RST_OS_PAGES_H

#include <stdbool.h>
#include <stddef.h>

size_t rst_os_page_bytes(void);
/* Returns addresses that take no memory yet, or NULL. */
void *rst_os_pages_map(size_t bytes);
void rst_os_pages_unmap(void *start, size_t bytes);
/* Must precede the use of pages that are new, which are then zeroes, or were discarded. */
bool rst_os_pages_commit(void *start, size_t bytes);
/* Gives the memory back and keeps the addresses. */
void rst_os_pages_discard(void *start, size_t bytes);

#endif
