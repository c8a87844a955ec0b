/* Recording one call. */
#include "dispatch/arguments/argument.h"
#include "dispatch/arguments/functor.h"
#include "dispatch/choice.h"
#include "dispatch/queue.h"
#include "dispatch/recordings/recording.h"

#include <string.h>

/* ---- What can be recorded ---- */

/* The steps of these do not depend on the data. */
// clang-format off
static const char *const recordable[] = {
    "fill_p", "transform_p", "for_each_p", "for_each_index_p", "generate_p", "iota_p", "copy_p", "swap_ranges_p",
    "replace_p", "replace_if_p", "adjacent_difference_p", "stencil_p",
    "reduce_p", "transform_reduce_p", "inner_product_p", "count_p", "count_if_p", "min_element_p", "max_element_p",
    "minmax_element_p", "histogram_p", "reduce_along_p", "min_element_along_p", "max_element_along_p",
    "inclusive_scan_p", "exclusive_scan_p", "inclusive_scan_along_p", "exclusive_scan_along_p",
    "segmented_reduce_p", "scatter_reduce_p", "copy_if_p", NULL};
// clang-format on
static const char *const recordable_in_built_in_order[] = {
    "sort_p", "stable_sort_p", "sort_by_key_p", "sort_on_p", "argsort_p", "sort_along_p", NULL};

static bool is_listed(const char *const *names, const char *name) {
    while (*names && strcmp(*names, name) != 0) names++;
    return *names;
}

static bool is_function(par_frame *f, const par_arg *arg) {
    int class = par_class_of(par_unwrap(arg)->type);
    if (class != PAR_CLASS_FUNCTION_ && class != PAR_CLASS_BINDING_ && class != PAR_CLASS_OBJECT_) return false;
    par_callee callee;
    par_read_callee(f, arg, &callee);
    return callee.function;
}

static const char *remedy(const par_frame *f) {
    return f->recording->capture ? "make it before or after the stream is captured" : "make it between replays";
}

static void require_recordable(par_frame *f) {
    if (is_listed(recordable, f->call.algorithm)) return;
    if (!is_listed(recordable_in_built_in_order, f->call.algorithm))
        par_throw(f, PAR_ERROR_ARGUMENT, "this algorithm cannot be recorded, since it may wait for its data; %s",
                  remedy(f));
    for (size_t k = 0; k < f->count; k++)
        if (is_function(f, &f->args[k]))
            par_throw(f, PAR_ERROR_ARGUMENT,
                      "a sort with a comparator cannot be recorded; use sort_on_p with a key, or %s", remedy(f));
}

void par_require_in_place(par_frame *f, const par_expr *array, const char *role) {
    bool on_gpu = f->recording->on_gpu;
    if (!par_reaches(on_gpu, array->place))
        par_throw(f, PAR_ERROR_ARGUMENT,
                  "%s is in %s memory, and a call that is %s for the %s cannot copy it; get it from par_alloc(bytes, "
                  "queue)",
                  role, on_gpu ? "host" : "device", f->recording->capture ? "captured" : "recorded",
                  on_gpu ? "GPU" : "CPU");
}

/* ---- The frame ---- */

void par_follow_recording(par_frame *f, const par_recording *r) {
    bool follows_the_data = f->queue->options.backend != USING_CUDA && f->wanted != USING_SERIAL;
    if (r->on_gpu)
        f->wanted = USING_CUDA;
    else if (follows_the_data && f->wanted != USING_MULTI_CORE)
        f->wanted = par_host_backend()->id;
    f->call.threads = r->threads;
}

void par_enter_recording(par_frame *f, par_recording *r) {
    if (par_came_through_fork(r))
        par_throw(f, PAR_ERROR_ARGUMENT, "the recording began before a fork; end it, and record again");
    pthread_mutex_lock(&r->in_use);
    f->recording = r;
    f->call.arena = r->arena;
    f->call.spare = r->shared;
    par_follow_recording(f, r);
}

void par_join_recording(par_frame *f) {
    par_recording *r = f->call.capture ? par_recording_for_capture(f) : par_open_recording(f->queue);
    if (!r) return;
    par_enter_recording(f, r);
    f->args = par_copy_arguments(f, f->args, f->count + 1);
    require_recordable(f);
}

void par_hand_over_steps(par_frame *f) {
    par_recording *r = f->recording;
    par_recorded_call *call = PAR_NEW(f, (par_recorded_call){NULL, f->call.site, f->call.algorithm, f->pending});
    if (r->on_gpu) {
        /* A step that no graph can hold is found now, where it spoils nothing. */
        par_playback once = par_playback_of(call, 1);
        par_try(f, f->call.device->capture(&f->call, &once.step, PAR_AS_TRIAL));
        if (r->capture) par_try(f, f->call.device->capture(&f->call, &once.step, PAR_INTO_QUEUES_CAPTURE));
    }
    *r->last_call = call;
    r->last_call = &call->next;
    r->cuda_memory |= f->facts.cuda_memory;
}

void par_leave_recording(par_frame *f, par_status status) {
    par_recording *r = f->recording;
    r->shared = f->call.spare;
    r->arena = f->call.arena;
    par_block **end = &r->apart;
    while (*end) end = &(*end)->next;
    *end = f->apart;
    f->apart = f->call.spare = NULL;
    f->call.arena = (par_arena){0};
    if (status != PAR_OK && r->status == PAR_OK) {
        r->status = status;
        r->message = strdup(par_last_error());
    }
    pthread_mutex_unlock(&r->in_use);
}

/* ---- Values that each replay reads ---- */

par_expr *par_as_late_constant(par_frame *f, par_expr *e) {
    if (e->kind == PAR_CONSTANT || !f->recording || f->recording->on_gpu) return e;
    void *cell = par_new(f, e->type.size, e->type.align);
    par_store *store = PAR_NEW(f, (par_store){par_array(f, e->type, par_dense_layout(cell, e->type), PAR_HOST), e});
    par_step *step;
    par_try(f, par_serial_backend.map(&f->call, PAR_NEW(f, (par_map_job){{0, 1}, {1, store}, false}), &step));
    par_add_step(f, step, false);
    par_expr *constant = par_constant(f, e->type, cell);
    constant->late = true;
    return constant;
}
