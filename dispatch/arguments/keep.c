/* Deep copies of arguments, each in one allocation: for par_keep, and for a call that is recorded. */
#include "core/error.h"
#include "core/version.h"
#include "dispatch/arguments/argument.h"

#include <stdlib.h>
#include <string.h>

/* With no memory yet, it only measures. */
typedef struct {
    char *memory;
    size_t used, align;
    size_t arguments;
    bool uncopyable; /* a function object is not trivially copyable */
} heap;

static void *place(heap *h, size_t size, size_t align) {
    size_t at = par_round_up(h->used, align);
    h->used = at + size;
    if (align > h->align) h->align = align;
    return h->memory ? h->memory + at : NULL;
}

static bool too_many(const heap *h) { return h->arguments > (size_t)4 * PAR_MAX_ARGUMENTS; }

static void copy_arg(heap *h, par_arg *to, const par_arg *from) {
    from = par_unwrap(from);
    bool pointer = from->type & PAR_POINTER_;
    size_t size = pointer ? sizeof(void *) : from->type >> 32;
    size_t align = pointer ? alignof(void *) : (uint32_t)from->type >> 12;
    void *value = place(h, size, align ? align : 1);
    if (to) *to = (par_arg){memcpy(value, from->value, size), from->type};
    h->arguments++;

    int class = par_class_of(from->type);
    if (!pointer && class == PAR_CLASS_OBJECT_) {
        const par_object *object = from->value;
        if (object->function && !object->state.type) h->uncopyable = true;
        if (object->state.type) copy_arg(h, to ? &((par_object *)value)->state : NULL, &object->state);
    }
    if (pointer || (class != PAR_CLASS_MAP_ && class != PAR_CLASS_BINDING_)) return;
    const par_arg_list *list = from->value;
    par_arg *args = place(h, list->count * sizeof *args, alignof(par_arg));
    if (to) ((par_arg_list *)value)->args = args;
    for (size_t k = 0; k < list->count && !too_many(h); k++) copy_arg(h, to ? &args[k] : NULL, &list->args[k]);
}

static par_arg *copy_all(heap *h, const par_arg *args, size_t count) {
    par_arg *copies = place(h, count * sizeof *copies, alignof(par_arg));
    for (size_t k = 0; k < count; k++) copy_arg(h, copies ? &copies[k] : NULL, &args[k]);
    return copies;
}

static par_status measure(const par_call *call, heap *h, const par_arg *args, size_t count) {
    copy_all(h, args, count);
    if (too_many(h))
        return par_fail(call, PAR_ERROR_ARGUMENT, "the maps and bindings have more than %d arguments in all; keep less",
                        PAR_MAX_ARGUMENTS);
    if (!h->uncopyable) return PAR_OK;
    return par_fail(call, PAR_ERROR_ARGUMENT,
                    "the function object is not trivially copyable, so it cannot be kept or recorded; hold it in an "
                    "`auto` variable instead, or let it hold pointers to its containers");
}

const par_arg *par_copy_arguments(par_frame *f, const par_arg *args, size_t count) {
    heap h = {0};
    par_try(f, measure(&f->call, &h, args, count));
    return copy_all(&(heap){.memory = par_new(f, h.used, h.align)}, args, count);
}

static par_arg *keep(par_site site, const par_arg *arg) {
    const par_call call = {.site = site, .algorithm = "par_keep"};
    heap h = {0};
    void *memory;
    if (par_report(par_check_version(&call)) != PAR_OK || par_report(measure(&call, &h, arg, 1)) != PAR_OK) return NULL;
    if (!posix_memalign(&memory, h.align, h.used)) return copy_all(&(heap){.memory = memory}, arg, 1);
    par_report(par_fail(&call, PAR_ERROR_MEMORY, "there is no host memory left for the copy; free some"));
    return NULL;
}

/* After a failure these give an empty view or functor, which every call refuses and par_release ignores. */

par_view par_call_keep_view(par_site site, par_arg view) {
    const par_arg *kept = keep(site, &view);
    return par_make_view_(kept ? PAR_VIEW_KEPT_ : 0, 0, kept, 0, 0);
}

par_functor par_call_keep_functor(par_site site, par_arg functor) { return (par_functor){0, keep(site, &functor)}; }

void par_call_release(par_arg kept) {
    const par_arg *copy = par_unwrap(&kept);
    if (copy != &kept) free((void *)copy);
}
