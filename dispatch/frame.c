#include "dispatch/frame.h"

#include "core/error.h"
#include "core/version.h"
#include "dispatch/arguments/around.h"
#include "dispatch/arguments/overlap.h"
#include "dispatch/check.h"
#include "dispatch/choice.h"
#include "dispatch/queue.h"
#include "dispatch/range_check.h"
#include "dispatch/ranks/halo.h"
#include "dispatch/ranks/queue.h"
#include "dispatch/recordings/recording.h"
#include "dispatch/segments.h"

void par_rethrow(par_frame *f, par_status status) {
    f->status = status;
    _longjmp(f->exit, 1);
}

void par_throw(par_frame *f, par_status status, const char *format, ...) {
    va_list args;
    va_start(args, format);
    par_set_error(&f->call, format, args);
    va_end(args);
    par_rethrow(f, status);
}

void *par_take(par_frame *f, par_place place, int64_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX) bytes = PTRDIFF_MAX;
    void *memory = par_scratch(&f->call, place, bytes);
    if (!memory) par_rethrow(f, PAR_ERROR_MEMORY);
    return memory;
}

void *par_take_apart(par_frame *f, par_place place, size_t bytes) {
    par_block *spare = f->call.spare;
    f->call.spare = NULL;
    void *memory = par_scratch(&f->call, place, bytes);
    f->call.spare = spare;
    if (!memory) par_rethrow(f, PAR_ERROR_MEMORY);
    par_block *block = f->call.held;
    f->call.held = block->next;
    block->next = f->apart;
    f->apart = block;
    return memory;
}

void par_catch_up(par_frame *f) {
    if (f->recording)
        par_throw(f, PAR_ERROR_ARGUMENT,
                  "the call needs a value from its data at once, so it cannot be recorded or captured; pass counts, "
                  "radii and bounds as plain values, and give outputs room for the whole range");
    for (; f->pending; f->pending = f->pending->next) {
        unsigned enqueued = f->call.enqueued;
        par_status status = f->pending->step->run(&f->call, f->pending->step);
        f->wrote |= f->pending->writes && (status == PAR_OK || f->call.enqueued != enqueued);
        par_try(f, status);
    }
    f->last_pending = &f->pending;
}

void par_reach_gpu(par_frame *f) {
    if (!f->call.lane) {
        par_device_queue *queue = NULL;
        f->call.device = par_device();
        if (f->queue) par_try(f, par_queue_on_gpu(&f->call, f->queue, f->facts.home, &queue));
        par_try(f, f->recording ? f->call.device->open_graph(&f->call, queue, &f->recording->graph)
                                : f->call.device->open(&f->call, queue, f->facts.home));
    }
    int device = f->call.device->ordinal(&f->call);
    if (f->facts.home.device >= 0 && f->facts.home.device != device)
        par_throw(f, PAR_ERROR_ARGUMENT,
                  "the data is on GPU %d, but the call runs on GPU %d; use a queue with .device = %d",
                  f->facts.home.device, device, f->facts.home.device);
}

/* Whether a call on the CPU needs the GPU to reach its data, or must come after work there. */
static bool involves_gpu(const par_frame *f) {
    bool may_have_work = f->facts.cuda_memory || (f->queue && par_queue_has_stream(f->queue));
    return f->facts.device_data || (may_have_work && !par_cuda_backend.absence());
}

void par_settle_backend(par_frame *f) {
    if (f->facts.has_neighbour_step) par_check_neighbour_steps(f);
    par_check_overlaps(f);
    f->call.backend = par_choose_backend(f);
    if (f->call.backend->id == USING_CUDA) {
        par_reach_gpu(f);
    } else if (!f->recording && involves_gpu(f)) {
        par_reach_gpu(f);
        par_try(f, par_wait(&f->call));
    }
    if (f->facts.flag_users) par_settle_range_flag(f);
    if (f->facts.segment_views) par_settle_segment_views(f);
    if (f->facts.checks && f->call.backend->id != USING_CUDA) par_run_checks(f);
    if (f->ranks) par_settle_halos(f);
}

bool par_may_detach(const par_frame *f) {
    return f->queue && f->queue->options.async && !f->cuda_failed &&
           (f->wanted == USING_AUTO || f->wanted == USING_CUDA);
}

static void begin(par_frame *f) {
    f->call.backend = NULL;
    f->call.spread = false;
    f->call.workspace = (par_workspace){0};
    f->call.arena = (par_arena){f->first_page, f->first_page + sizeof f->first_page, NULL};
    f->facts = (par_facts){.home.device = -1};
    f->recording = NULL;
    f->apart = NULL;
    f->pending = NULL;
    f->last_pending = &f->pending;
    f->staged = f->wrote = false;
}

static par_status attempt(par_frame *f, par_body *body) {
    if (_setjmp(f->exit)) return f->status;
    par_try(f, par_check_version(&f->call));
    par_read_backend(f, &f->args[f->count]);
    if (f->queue && !f->answer && (f->queue->recorders || f->call.capture)) par_join_recording(f);
    if (f->ranks) par_require_splitting(f);
    body(f);
    if (!f->answer) par_backend_of(f); /* a call on an empty range has added no step */
    if (f->facts.range_flag) par_add_range_check(f);
    if (f->ranks) par_agree_to_run(f);
    if (!f->recording)
        par_catch_up(f);
    else if (!f->answer)
        par_hand_over_steps(f);
    return PAR_OK;
}

static par_status end(par_frame *f, par_status status) {
    par_release_since(f, NULL);
    if (!f->recording) f->call.held = f->apart;
    par_release_since(f, NULL);
    if (f->call.lane) {
        bool detach = status == PAR_OK && par_may_detach(f) && !f->facts.host_data && !f->staged;
        par_status closed = f->call.device->close(&f->call, detach);
        if (closed != PAR_OK) status = closed;
    }
    if (f->facts.checks) par_end_checks(f);
    if (f->recording) par_leave_recording(f, status);
    if (f->call.arena.pages) par_arena_free(&f->call.arena);
    if (f->call.spare) par_pool_return(f->call.spare);
    f->call.spare = NULL;

    /* Every other error promises that the outputs are untouched, and some would have the call run again. */
    if (!f->wrote || status == PAR_OK || status == PAR_ERROR_RANGE || status == PAR_ERROR_DEVICE) return status;
    par_extend_error("; the call had begun to write, so restore its outputs before making it again");
    return PAR_ERROR_DEVICE;
}

par_status par_run_once(par_frame *f, par_body *body) {
    begin(f);
    return end(f, attempt(f, body));
}

/* A call that has met a capture runs again as a recorded one, and a recorded one stays on its backend. */
static bool runs_again(par_frame *f, par_status status) {
    if (status == PAR_OK || f->recording) return false;
    if (!f->call.capture) return par_should_try_again(f, status);
    return status == PAR_ERROR_ARGUMENT && !f->answer && par_may_detach(f);
}

par_status par_run(par_site site, const char *name, par_body *body, const par_arg *args, size_t count, void *answer) {
    par_frame f;
    f.call = (par_call){.site = site, .algorithm = name};
    f.args = args;
    f.count = count - 1;
    f.wanted = USING_AUTO;
    f.queue = NULL;
    f.ranks = answer ? NULL : par_ranks_of(&args[f.count]);
    f.cuda_failed = f.reclaimed = false;
    f.shrunk = 0;
    f.ask_the_gpu = par_device() && par_device()->memory_exists();
    f.answer = answer;

    par_status status;
    do {
        begin(&f);
        status = end(&f, attempt(&f, body));
    } while (f.ranks ? par_conclude_attempt(&f, &status) : runs_again(&f, status));
    if (f.call.backend && !answer) par_note_backend(&f);
    return par_report(status);
}
