/* NVRTC registers static destructors as it loads, and more during its first compilation. Exit runs handlers newest
 * first, so one that is registered after that compilation can wait for NVRTC's users before anything is destroyed.
 * During the first compilation no handler is new enough. Only a thread-local destructor runs earlier, so the main
 * thread gets one. */
#include "backend_cuda/jit/nvrtc_guard.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* How glibc registers the destructor of a C++ thread_local. */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *argument, void *library);
extern void *__dso_handle;
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static atomic_int users;
static atomic_bool has_exit_handler, exit_has_begun, destroyed, lost_to_fork;
static _Thread_local bool is_user, is_exiting;

/* The exiting thread is itself a user if a signal handler called exit in mid-compilation. */
static void wait_for_other_users(void) {
    while (users > is_user) nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

static void before_nvrtc_is_destroyed(void) {
    destroyed = true;
    wait_for_other_users();
}

static void before_any_exit_handler(void *unused) {
    (void)unused;
    is_exiting = true;
    exit_has_begun = true;
    if (!has_exit_handler) wait_for_other_users();
}

/* A fork copies NVRTC's locks as they are, but not the threads that hold them. */
static void after_fork(void) {
    if (atomic_exchange(&users, 0)) lost_to_fork = true;
}

__attribute__((constructor(101))) static void watch_the_process(void) {
    pthread_atfork(NULL, NULL, after_fork);
    if (gettid() == getpid()) __cxa_thread_atexit_impl(before_any_exit_handler, NULL, (void *)&__dso_handle);
}

const char *par_enter_nvrtc(void) {
    if (lost_to_fork) return "NVRTC was lost to a fork while another thread was compiling; fork earlier, or call exec";
    users++;
    /* Once exit has begun, only the exiting thread can start NVRTC without racing the handlers. */
    if (destroyed || (exit_has_begun && !has_exit_handler && !is_exiting)) {
        users--;
        return "the process is exiting, and NVRTC is shutting down; make the call before exit";
    }
    is_user = true;
    return NULL;
}

void par_leave_nvrtc(void) {
    if (!has_exit_handler) has_exit_handler = atexit(before_nvrtc_is_destroyed) == 0;
    is_user = false;
    users--;
}
