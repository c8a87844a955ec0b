#include "algorithms/algorithm.h"

#include <inttypes.h>

static int64_t area(par_frame *f, int64_t width, int64_t height) {
    int64_t n;
    if (__builtin_mul_overflow(width, height, &n) || n > INT64_MAX / 2)
        par_throw(f, PAR_ERROR_ARGUMENT, "width * height overflows; check both");
    return n;
}

/* The input's window together with its real neighbours. */
static par_expr *with_border(par_frame *f, const par_arg *in, const par_stencil_job *job) {
    const par_view *rect = par_view_in(in);
    if (!rect || (rect->kind_ != PAR_VIEW_RECT_ && rect->kind_ != PAR_VIEW_RECT_BYTES_) || rect->a_ != job->width)
        par_throw(f, PAR_ERROR_ARGUMENT,
                  "PAR_EDGE_NONE reads a window's real neighbours; pass the input as par_rect(p, %" PRId64
                  ", pitch), or choose another edge mode",
                  job->width);
    uintptr_t size = par_read_storage(f, in, par_line(f, job->range.count), "the input")->type.size;
    uintptr_t pitch = (uintptr_t)rect->b_ * (rect->kind_ == PAR_VIEW_RECT_ ? size : 1);
    int64_t across = job->radius, down = job->height > 1 ? job->radius : 0;
    par_view larger = *rect;
    larger.data_ = (const void *)((uintptr_t)rect->data_ - (uintptr_t)across * size - (uintptr_t)down * pitch);
    larger.a_ += 2 * across;
    return par_read_input(f, &(par_arg){&larger, PAR_CLASS_VIEW_},
                          par_line(f, area(f, larger.a_, job->height + 2 * down)), "the input");
}

static par_expr *stencil_call(par_frame *f, const par_arg *functor, par_type type, const par_grid *grid) {
    par_callee callee;
    par_read_callee(f, functor, &callee);
    const par_definition *fn = callee.function;
    if (!fn || fn->arity < 2 || !(fn->parameters[0] & PAR_POINTER_) || (fn->parameters[1] & PAR_POINTER_) ||
        par_decode(fn->parameters[1]).id != PAR_I64)
        par_throw(f, PAR_ERROR_TYPE,
                  "the functor is no stencil; pass a PAR_FUNCTION that starts (const T *at, ptrdiff_t row, ...)");
    return par_apply(f, functor, grid, par_operand(f, type, 0), par_operand(f, par_number(PAR_I64), 1));
}

PAR_ALGORITHM(stencil) {
    par_stencil_job job = {.width = par_read_count(f, a.width, "the width")};
    job.height = par_read_count(f, a.height, "the height");
    int64_t n = job.range.count = area(f, job.width, job.height);
    int64_t radius = par_read_count(f, a.radius, "the radius"), edge = par_read_count(f, a.edge, "the edge mode");
    if (radius > PAR_MAX_RADIUS)
        par_throw(f, PAR_ERROR_ARGUMENT,
                  "the radius is %" PRId64 ", and the limit is %d; use generate_p with a par_table", radius,
                  PAR_MAX_RADIUS);
    if (edge > PAR_EDGE_NONE)
        par_throw(f, PAR_ERROR_ARGUMENT, "the edge mode is %" PRId64 "; use one of the PAR_EDGE_* names", edge);
    job.radius = (int)radius;
    job.edge = (par_edge)edge;

    const par_grid *grid = par_line(f, n);
    job.in = edge == PAR_EDGE_NONE && n ? with_border(f, a.in, &job) : par_read_input(f, a.in, grid, "the input");
    job.store.out = par_read_output(f, a.out, grid, "the output");
    if (!n) return;
    job.store.value = stencil_call(f, a.fn, job.in->type, grid);
    if (!job.store.out) return;
    job.store.value = par_convert(f, job.store.value, job.store.out->type, "the output");
    par_add_stencil(f, job);
}
