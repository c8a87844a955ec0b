/* The translator and NVRTC both recurse deeply, and the caller's stack may be small. */
#ifndef PAR_JIT_LARGE_STACK_H
#define PAR_JIT_LARGE_STACK_H

/* Calls work(argument) on a new thread that has a large stack and takes no signals, and waits for it. If the process
 * may start no thread, the caller's does the work. */
void par_run_on_large_stack(void *(*work)(void *), void *argument);

/* Likewise, for work that calls the dynamic loader. In a constructor that dlopen runs, the caller holds the loader's
 * lock, and a new thread would wait for it forever. So if that thread has not got the lock in a second, a caller that
 * has a stack of some megabytes does the work. */
void par_run_loader_work_on_large_stack(void *(*work)(void *), void *argument);

#endif
