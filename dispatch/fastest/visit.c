#include "dispatch/fastest/visit.h"

#include "dispatch/fastest/clock.h"
#include "dispatch/queue.h"

#include <math.h>
#include <stdlib.h>

static int device_of(const par_frame *f) { return f->queue ? f->queue->options.device : -1; }

void par_visit_gpu(par_frame *f, par_errand **postponed) {
    f->call.backend = &par_cuda_backend;
    f->call.postponed = postponed;
    f->facts.host_data = true; /* even without arrays, the call has finished when it returns */
    /* A queue is given no stream for this, since all its later calls on the CPU would have to wait for that. */
    if (!f->call.lane && !(f->queue && par_queue_has_stream(f->queue))) {
        par_home home = f->facts.home;
        if (home.device < 0 && device_of(f) >= 0) home = (par_home){.device = device_of(f)};
        f->call.device = par_device();
        par_try(f, f->call.device->open(&f->call, NULL, home));
    }
    par_reach_gpu(f);
    /* An earlier fault shows here, while the call can still go to the CPU. */
    par_try(f, par_wait(&f->call));
}

/* A frame is large, and the caller's stack may not have room for a second one. */
static par_status run_aside(par_call call, par_body *body, void *answer, bool *wrote) {
    par_frame *f = calloc(1, sizeof *f);
    if (!f) return par_fail(&call, PAR_ERROR_MEMORY, "there is no host memory left for a call on the GPU; free some");
    f->call = call;
    f->args = &PAR_ARG_(USING_CUDA);
    f->answer = answer;
    par_status status = par_run_once(f, body);
    *wrote = f->wrote;
    free(f);
    return status;
}

typedef struct {
    par_frame *host;
    par_body *body;
    void *context;
} visit;

static void begin_visit(par_frame *f) {
    const visit *v = f->answer;
    f->answer = v->context;
    f->queue = v->host->queue;
    f->call.threads = v->host->call.threads;
    f->facts.home = v->host->facts.home;
    f->facts.tuples = v->host->facts.tuples;
    f->facts.functor_writes = v->host->facts.functor_writes;
    f->facts.watched_length = v->host->facts.watched_length;
    par_visit_gpu(f, &v->host->contest.postponed);
    v->body(f);
}

par_status par_run_visit(par_frame *f, par_body *body, void *context, bool *wrote) {
    *wrote = false;
    return run_aside((par_call){.site = f->call.site, .algorithm = f->call.algorithm}, begin_visit,
                     &(visit){f, body, context}, wrote);
}

/* ---- The bus ---- */

/* The best of a few times to copy so many bytes to the GPU, and then back. */
static double time_round_trip(par_frame *f, char *pinned, char *device, size_t bytes) {
    double best = INFINITY;
    for (int k = 0; k < PAR_SAMPLES; k++) {
        double start = par_seconds();
        par_try(f, f->call.device->copy(&f->call, PAR_COMPUTE, device, pinned, bytes));
        par_try(f, f->call.device->copy(&f->call, PAR_COMPUTE, pinned, device, bytes));
        par_try(f, par_wait(&f->call));
        best = fmin(best, par_seconds() - start);
    }
    return best;
}

static void measure_bus(par_frame *f) {
    enum { MOST_BYTES = 4 << 20 };
    par_bus *bus = f->answer;
    int64_t bytes = par_min64(MOST_BYTES, (int64_t)f->call.device->capacity(&f->call) / 2 + 1);
    char *pinned = par_take(f, PAR_PINNED, bytes, 1), *device = par_take(f, PAR_DEVICE, bytes, 1);
    double large = time_round_trip(f, pinned, device, (size_t)bytes);
    /* A small copy that was held up must not make every later call look too brief. */
    bus->round_trip = fmin(time_round_trip(f, pinned, device, 1), large / 2);
    bus->bytes_per_second = 2 * (double)bytes / fmax(large - bus->round_trip, 1e-9);
}

par_status par_measure_bus(par_frame *f, par_bus *bus) { return par_run_visit(f, measure_bus, bus, &(bool){false}); }

/* ---- Starting ---- */

typedef struct {
    par_errand errand;
    int device;
} starting;

static void open_gpu(par_frame *f) {
    f->facts.home.device = ((const starting *)f->answer)->device;
    par_visit_gpu(f, NULL);
}

static void drop_start(par_errand *errand) { free(errand); }

static par_status run_start(par_errand *errand) {
    par_status status = run_aside((par_call){.algorithm = "starting CUDA"}, open_gpu, errand, &(bool){false});
    drop_start(errand);
    return status;
}

par_errand *par_starting_errand(const par_frame *f) {
    starting *s = malloc(sizeof *s);
    if (!s) return NULL;
    *s = (starting){{run_start, drop_start}, device_of(f)};
    return &s->errand;
}
