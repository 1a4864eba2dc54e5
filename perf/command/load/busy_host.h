/* Threads that spin at the process's own priority, as a game that keeps its cores busy. */
#ifndef LOAD_BUSY_HOST_H
#define LOAD_BUSY_HOST_H

#include <stdbool.h>
#include <stdint.h>

#define MOST_BUSY_THREADS 1024

/* The cores that this process may run on. */
uint32_t usable_cores(void);

/* Prints the cause and returns false if one cannot start. Either way, call busy_host_stop. */
bool busy_host_start(uint32_t count);
void busy_host_stop(void);

#endif
