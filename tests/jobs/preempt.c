#include "preempt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <ucontext.h>

#define TRAP_FLAG 0x100

static atomic_uint instructions_left;
static void (*intruder)(void);

static void set_stepping(ucontext_t *context, bool is_on)
{
#if CAN_PREEMPT
    greg_t *flags = &context->uc_mcontext.gregs[REG_EFL];
    *flags = is_on ? *flags | TRAP_FLAG : *flags & ~TRAP_FLAG;
#else
    (void)context;
    (void)is_on;
#endif
}

static void on_step(int signal, siginfo_t *info, void *context)
{
    (void)signal;
    (void)info;
    if (instructions_left && --instructions_left == 0)
        intruder();
    set_stepping(context, instructions_left > 0);
}

void preempt_after(unsigned instructions, void (*other_thread)(void))
{
    intruder = other_thread;
    instructions_left = instructions;
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_step, .sa_flags = SA_SIGINFO}, NULL);
    (void)raise(SIGTRAP);
}

bool was_preempted(void)
{
    return atomic_exchange(&instructions_left, 0) == 0;
}
