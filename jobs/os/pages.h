/* Memory straight from the system, in whole pages. */
#ifndef RST_OS_PAGES_H
#define RST_OS_PAGES_H

#include <stddef.h>

size_t rst_os_page_bytes(void);
/* Returns zeroes that take no memory until they are touched, or NULL. */
void *rst_os_pages_map(size_t bytes);
void rst_os_pages_unmap(void *start, size_t bytes);
/* Gives the memory back and keeps the addresses. */
void rst_os_pages_discard(void *start, size_t bytes);

#endif
