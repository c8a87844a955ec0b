/* The driver, the CUDA runtime and NVRTC register exit handlers as they start, and would be destroyed under an errand
 * that is still starting them. Exit runs handlers newest first, so none of ours is sure to come before those. The
 * exiting thread's own destructors do come first, so the main thread gets one that waits for the errand, and so does
 * each thread that sends one. An ordinary handler does what it can for other threads. */
#include "dispatch/fastest/errand.h"

#include "dispatch/fastest/clock.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* How glibc registers the destructor of a C++ thread_local. */
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *argument, void *library);
extern void *__dso_handle;

/* An errand may need the loader's lock, and a thread may end or exit while that is held for it. */
enum { LONGEST_WAIT_MILLISECONDS = 10000 };

static atomic_bool under_way, closed;

/* It belongs to whoever set `under_way`. */
static struct {
    par_errand *errand;
    par_errand_report *report;
    uint64_t kind;
} order;

bool par_errand_is_under_way(void) { return under_way; }

static void wait_for_errand(void) {
    for (int k = 0; under_way && k < LONGEST_WAIT_MILLISECONDS; k++)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

static void before_exit(void) {
    closed = true;
    wait_for_errand();
}

static bool is_main_thread(void) { return gettid() == getpid(); }

static void before_thread_ends(void *unused) {
    (void)unused;
    if (is_main_thread()) closed = true;
    wait_for_errand();
}

static void watch_this_thread(void) {
    static _Thread_local bool watched;
    if (!watched) __cxa_thread_atexit_impl(before_thread_ends, NULL, (void *)&__dso_handle);
    watched = true;
}

/* A child has the errand's locks and half its work, but not its thread. */
static void after_fork(void) {
    if (atomic_exchange(&under_way, false)) closed = true;
}

__attribute__((constructor(101))) static void watch_the_process(void) {
    pthread_atfork(NULL, NULL, after_fork);
    if (is_main_thread()) watch_this_thread();
}

static void *run_errand(void *unused) {
    double start = par_seconds();
    par_status status = order.errand->run(order.errand);
    order.report(order.kind, status, par_seconds() - start);
    under_way = false;
    return unused;
}

/* The thread takes none of the program's signals. */
static bool start_thread(void) {
    pthread_t thread;
    sigset_t all, own;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &own);
    bool started = pthread_create(&thread, NULL, run_errand, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &own, NULL);
    if (started) pthread_detach(thread);
    return started;
}

bool par_send_errand(par_errand *errand, par_errand_report *report, uint64_t kind) {
    static bool has_exit_handler;
    if (!closed) watch_this_thread();
    /* Exit sets `closed` and then looks at `under_way`, so doing the reverse lets no errand slip past it. */
    if (!atomic_exchange(&under_way, true)) {
        order.errand = errand, order.report = report, order.kind = kind;
        if (!closed && !has_exit_handler) has_exit_handler = atexit(before_exit) == 0;
        if (!closed && start_thread()) return true;
        under_way = false;
    }
    errand->drop(errand);
    return false;
}
