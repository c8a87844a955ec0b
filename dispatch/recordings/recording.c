/* The life of a recording, from par_record until it is freed. Its queue lists it all that time. */
#include "dispatch/recordings/recording.h"

#include "core/error.h"
#include "core/lock.h"
#include "dispatch/queue.h"

#include <stdatomic.h>
#include <stdlib.h>

static atomic_uint forks;

static void count_fork(void) { forks++; }

__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(NULL, NULL, count_fork); }

bool par_came_through_fork(const par_recording *r) { return r->forks != forks; }

/* Unlike a pthread_t, it is never given to a later thread. */
static uint64_t this_thread(void) {
    static _Atomic uint64_t threads;
    static _Thread_local uint64_t number;
    if (!number) number = ++threads;
    return number;
}

/* The caller holds the lock. */
static par_recording *find(const par_queue *queue, uint64_t recorder, uint64_t capture) {
    par_recording *r = queue->recordings;
    while (r && (r->recorder != recorder || r->capture != capture)) r = r->next;
    return r;
}

static par_recording *find_or_add(par_frame *f, uint64_t recorder, uint64_t capture) {
    par_queue *queue = f->queue;
    bool on_gpu = capture || (queue->options.backend == USING_CUDA && !par_cuda_backend.absence());
    int threads = f->call.threads || on_gpu ? f->call.threads : par_default_threads();
    par_lock();
    par_recording *r = find(queue, recorder, capture);
    if (!r && (r = malloc(sizeof *r))) {
        *r = (par_recording){queue,
                             queue->recordings,
                             recorder,
                             capture,
                             forks,
                             PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP,
                             .on_gpu = on_gpu,
                             .threads = threads,
                             .last_call = &r->calls};
        queue->recordings = r;
    }
    par_unlock();
    if (!r) par_throw(f, PAR_ERROR_MEMORY, "there is no host memory left for a recording; free some");
    return r;
}

par_recording *par_open_recording(par_queue *queue) {
    if (!queue->recorders) return NULL;
    par_lock();
    par_recording *r = find(queue, this_thread(), 0);
    par_unlock();
    return r;
}

par_recording *par_recording_for_capture(par_frame *f) { return find_or_add(f, 0, f->call.capture); }

/* ---- Freeing ---- */

static void empty(par_recording *r) {
    if (r->graph) par_device()->destroy_graph(r->graph);
    par_pool_return(r->shared);
    par_pool_return(r->apart);
    par_arena_free(&r->arena);
    free(r->message);
}

void par_recording_free(par_recording *r) {
    if (r && r->queue) {
        par_lock();
        par_recording **link = &r->queue->recordings;
        while (*link != r) link = &(*link)->next;
        *link = r->next;
        par_unlock();
        empty(r);
    }
    free(r);
}

void par_drop_recordings(par_queue *queue) {
    for (par_recording *r = queue->recordings, *next; r; r = next) {
        next = r->next;
        empty(r);
        r->queue = NULL;
        if (r->recorder || r->capture) free(r);
    }
}

/* ---- Beginning and ending ---- */

static par_status run_on(par_queue *queue, par_site site, const char *name, par_body *body, void *answer) {
    return par_run(site, name, body, &PAR_ARG_(queue), 1, answer);
}

static void begin(par_frame *f) {
    if (f->queue->ranks)
        par_throw(f, PAR_ERROR_ARGUMENT, "a recording does not run across ranks; make the calls directly");
    if (par_open_recording(f->queue))
        par_throw(f, PAR_ERROR_ARGUMENT, "this thread is recording on the queue already; call par_record_end first");
    find_or_add(f, this_thread(), 0);
    f->queue->recorders++;
}

int par_call_record(par_site site, par_queue *queue) { return run_on(queue, site, "par_record", begin, &queue); }

typedef struct {
    par_recording **out;
    par_recording *ended;
} ending;

static void end(par_frame *f) {
    ending *e = f->answer;
    if (!e->out) par_throw(f, PAR_ERROR_ARGUMENT, "the last argument is NULL; pass the address of a par_recording *");
    if (!e->ended) e->ended = par_open_recording(f->queue);
    par_recording *r = e->ended;
    if (!r) par_throw(f, PAR_ERROR_ARGUMENT, "this thread is not recording on the queue; call par_record first");
    if (r->status != PAR_OK)
        par_throw(f, r->status, "a recorded call failed: %s", r->message ? r->message : "its message is lost");
    if (!r->graph) return;
    par_enter_recording(f, r);
    par_backend_of(f);
    par_playback once = par_playback_of(r->calls, 1);
    par_try(f, f->call.device->capture(&f->call, &once.step, PAR_AS_OWN_GRAPH));
}

int par_call_record_end(par_site site, par_queue *queue, par_recording **recording) {
    ending e = {recording, NULL};
    if (recording) *recording = NULL;
    par_status status = run_on(queue, site, "par_record_end", end, &e);
    if (!recording || !e.ended) return status;
    par_lock();
    e.ended->recorder = 0;
    queue->recorders--;
    par_unlock();
    if (status == PAR_OK)
        *recording = e.ended;
    else
        par_recording_free(e.ended);
    return status;
}
