/* Clocks, signals and the progress bar. */
#ifndef COMMAND_PROCESS_H
#define COMMAND_PROCESS_H

#include <stdbool.h>
#include <stddef.h>

#define MEGABYTE 1048576.0

double wall_ms(void);
double thread_cpu_ms(void);

/* Until wall_ms reaches `deadline`, or a signal comes. */
void sleep_until(double deadline);

/* From now on Ctrl-C, a hang-up or a termination only sets is_interrupted, so that there is time to clean
 * up. */
void catch_interrupts(void);
bool is_interrupted(void);

/* Ends the process by the signal that was caught, if one was. */
void pass_on_interrupt(void);

/* Draws a bar on standard error if that is a terminal, ten times a second at most. */
void progress_show(const char *label, double share);
void progress_clear(void);

#endif
