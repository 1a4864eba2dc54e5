/* Stands in for a thread that is preempted at a chosen instruction while another thread acts. A test tries
 * each instruction in turn, so it meets every such interleaving on every run. */
#ifndef TEST_JOBS_PREEMPT_H
#define TEST_JOBS_PREEMPT_H

#include <stdbool.h>

/* It single-steps the processor. A sanitizer's runtime cannot be entered twice. */
#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define CAN_PREEMPT 1
#else
#define CAN_PREEMPT 0
#endif
#ifdef __has_feature
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#undef CAN_PREEMPT
#define CAN_PREEMPT 0
#endif
#endif

/* Calls `other_thread` once the calling thread has run that many more instructions, from 1. */
void preempt_after(unsigned instructions, void (*other_thread)(void));
/* Calls it off, from any thread. Returns whether it had happened. */
bool was_preempted(void);

#endif
