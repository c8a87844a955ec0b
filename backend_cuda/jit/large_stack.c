#include "backend_cuda/jit/large_stack.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>

enum { STACK_BYTES = 32 << 20, ADEQUATE_STACK_BYTES = 2 << 20 };

static bool start(pthread_t *thread, void *(*work)(void *), void *argument) {
    pthread_attr_t attributes;
    sigset_t all, own;
    sigfillset(&all);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_sigmask(SIG_SETMASK, &all, &own);
    bool started = pthread_create(thread, &attributes, work, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &own, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

void par_run_on_large_stack(void *(*work)(void *), void *argument) {
    pthread_t thread;
    int cancellable;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellable);
    if (start(&thread, work, argument))
        pthread_join(thread, NULL);
    else
        work(argument);
    pthread_setcancelstate(cancellable, NULL);
}

/* Work for whichever of two threads claims it first. The other one frees this. */
typedef struct {
    void *(*work)(void *);
    void *argument;
    atomic_bool claimed;
} offer;

static void *claim_once_the_loader_is_free(void *argument) {
    offer *o = argument;
    Dl_info info;
    (void)dladdr(o, &info); /* waits for the loader's lock */
    if (!atomic_exchange(&o->claimed, true)) return o->work(o->argument);
    free(o);
    return NULL;
}

static bool has_adequate_stack(void) {
    pthread_attr_t attributes;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return false;
    pthread_attr_getstacksize(&attributes, &size);
    pthread_attr_destroy(&attributes);
    return size >= ADEQUATE_STACK_BYTES;
}

/* Returns false if the caller is to do the work. */
static bool offer_to_a_thread(offer *o) {
    pthread_t thread;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    bool started = start(&thread, claim_once_the_loader_is_free, o);
    if (started && pthread_timedjoin_np(thread, NULL, &deadline) != 0) {
        if (has_adequate_stack() && !atomic_exchange(&o->claimed, true)) {
            pthread_detach(thread);
            return false;
        }
        pthread_join(thread, NULL);
    }
    free(o);
    return started;
}

void par_run_loader_work_on_large_stack(void *(*work)(void *), void *argument) {
    int cancellable;
    offer *o = malloc(sizeof *o);
    if (o) *o = (offer){work, argument, false};
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellable);
    if (!o || !offer_to_a_thread(o)) work(argument);
    pthread_setcancelstate(cancellable, NULL);
}
