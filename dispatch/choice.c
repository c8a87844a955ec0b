#include "dispatch/choice.h"

#include "core/error.h"
#include "core/settings.h"
#include "core/tuning.h"
#include "dispatch/check.h"
#include "dispatch/fastest/fastest.h"
#include "dispatch/node.h"
#include "dispatch/queue.h"

#include <stdatomic.h>
#include <stdio.h>

static const par_backend_table *const tables[] = {
    [USING_SERIAL] = &par_serial_backend, [USING_MULTI_CORE] = &par_omp_backend, [USING_CUDA] = &par_cuda_backend};

static atomic_int fallback_choice = -1; /* until par_set_fallback is called */
static _Thread_local par_backend last_backend;

static bool is_backend(int64_t value) { return value >= USING_AUTO && value <= USING_FASTEST; }

const char *par_version(void) { return PAR_VERSION_STRING; }

par_status par_backend_parse(const char *name, par_backend *backend) {
    if (name && backend && par_parse_backend(name, backend)) return PAR_OK;
    const par_call call = {.algorithm = "par_backend_parse"};
    if (!name || !backend)
        return par_report(par_fail(&call, PAR_ERROR_ARGUMENT, "an argument is NULL; pass a name and &backend"));
    return par_report(
        par_fail(&call, PAR_ERROR_ARGUMENT, "no backend is called \"%.60s\"; use " PAR_BACKEND_NAMES, name));
}

const char *par_backend_name(par_backend backend) {
    static const char *const names[] = {"auto", "serial", "multi_core", "cuda", "fastest"};
    return is_backend(backend) ? names[backend] : "unknown";
}

bool par_backend_available(par_backend backend) {
    return backend == USING_AUTO || backend == USING_FASTEST || (is_backend(backend) && !tables[backend]->absence());
}

par_backend par_last_backend(void) { return last_backend; }

void par_set_fallback(bool allowed) { fallback_choice = allowed; }

const par_backend_table *par_host_backend(void) {
    return par_omp_backend.absence() ? &par_serial_backend : &par_omp_backend;
}

void par_read_backend(par_frame *f, const par_arg *arg) {
    const par_settings *settings = par_get_settings();
    if (*settings->problem) par_throw(f, PAR_ERROR_ARGUMENT, "%s", settings->problem);
    if (settings->check) par_begin_checks(f);

    int64_t wanted = -1;
    par_type type = par_decode(arg->type);
    if (par_class_of(arg->type) == PAR_CLASS_QUEUE_) {
        f->queue = *(par_queue *const *)arg->value;
        if (!f->queue) par_throw(f, PAR_ERROR_ARGUMENT, "the queue is NULL; make one with par_queue_create");
        wanted = f->queue->options.backend;
        f->call.threads = f->queue->options.threads;
    } else if (!(arg->type & PAR_POINTER_) && par_is_integer(type)) {
        wanted = par_load_number(arg->value, type).i;
    }
    if (!is_backend(wanted))
        par_throw(f, PAR_ERROR_ARGUMENT,
                  "the last argument is no backend; pass USING_AUTO, USING_SERIAL, USING_MULTI_CORE, USING_CUDA, "
                  "USING_FASTEST or a queue");
    f->wanted = wanted == USING_AUTO ? settings->backend : (par_backend)wanted;
    if (f->wanted == USING_FASTEST) f->wanted = USING_AUTO, f->facts.fastest = true;
}

static bool may_fall_back(const par_frame *f) {
    if (f->queue && f->queue->options.no_fallback) return false;
    int choice = fallback_choice;
    return choice < 0 ? par_get_settings()->fallback : choice;
}

static void announce_fallback(par_backend absent, const char *why) {
    static atomic_bool said;
    if (atomic_exchange(&said, true)) return;
    fprintf(stderr, "libparallel: using %s in place of %s: %s\n", par_backend_name(par_host_backend()->id),
            par_backend_name(absent), why);
}

bool par_is_sure_to_pay(const par_frame *f) {
    return f->facts.gpu_pays && !f->facts.has_struct && par_device() && par_device()->in_use();
}

const par_backend_table *par_choose_backend(par_frame *f) {
    if (f->facts.fastest && !f->facts.device_data && !f->recording) return par_choose_fastest(f);
    if (f->cuda_failed) return par_host_backend();
    if (f->wanted == USING_AUTO) {
        bool gpu = f->facts.device_data || par_is_sure_to_pay(f);
        return gpu && !par_cuda_backend.absence() ? &par_cuda_backend : par_host_backend();
    }
    const char *why = tables[f->wanted]->absence();
    if (!why) return tables[f->wanted];
    if (!may_fall_back(f))
        par_throw(f, PAR_ERROR_UNAVAILABLE, "the %s backend is absent, and fallback is off: %s",
                  par_backend_name(f->wanted), why);
    announce_fallback(f->wanted, why);
    return par_host_backend();
}

static bool retreat_to_cpu(par_frame *f, par_status status) {
    if (f->call.backend != &par_cuda_backend) return false;
    if (f->facts.timed) {
        if (!par_retreat_from_gpu(f, status)) return false;
    } else if (f->wanted == USING_AUTO) {
        static atomic_bool said;
        if (status != PAR_ERROR_UNAVAILABLE && status != PAR_ERROR_COMPILE && status != PAR_ERROR_MEMORY) return false;
        if (!f->facts.fastest && !atomic_exchange(&said, true))
            fprintf(stderr, "libparallel: USING_AUTO moved a call to the CPU: %s\n", par_last_error());
    } else {
        if (status != PAR_ERROR_UNAVAILABLE || !may_fall_back(f)) return false;
        announce_fallback(USING_CUDA, par_last_cause());
    }
    f->cuda_failed = true;
    return true;
}

bool par_should_try_again(par_frame *f, par_status status) {
    if (status == PAR_ERROR_MEMORY && !f->reclaimed && par_device() && par_device()->wait_for_all_queues())
        return f->reclaimed = true;
    if (status == PAR_ERROR_MEMORY && f->facts.can_shrink && f->shrunk < PAR_MOST_SHRINKS) return ++f->shrunk;
    if (retreat_to_cpu(f, status)) return true;
    return f->facts.timed = false; /* the time of a failure says nothing */
}

void par_note_backend(const par_frame *f) {
    par_backend went = f->facts.timed && par_end_contest(f) ? USING_CUDA : f->call.backend->id;
    /* The multi-core backend knows when threads pay, so USING_AUTO leaves that choice to it. */
    if (f->wanted == USING_AUTO && went == USING_MULTI_CORE && !f->call.spread) went = USING_SERIAL;
    last_backend = went;
    if (par_get_settings()->log)
        par_log("%s:%u: %s ran on %s", f->call.site.file, f->call.site.line, f->call.algorithm, par_backend_name(went));
}
