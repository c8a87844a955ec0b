#include "core/tuning.h"
#include "dispatch/arguments/argument.h"
#include "dispatch/arguments/functor.h"
#include "dispatch/arguments/overlap.h"
#include "dispatch/primitive.h"
#include "dispatch/temporary.h"

static int64_t begin(par_frame *f) {
    f->facts.element_wise = f->facts.may_write = true;
    return par_length(f, f->args);
}

/* Converts and stores, once the types have been checked even for an empty range. */
static void store(par_frame *f, par_expr *out, par_expr *value, int64_t n) {
    if (out && (n || out->layout.base)) value = par_convert(f, value, out->type, "the output");
    par_assign(f, out, value, n);
}

/* out[i] = value[i] through scratch, a piece at a time, for a value that reads `out` on one side of i. */
static void detour(par_frame *f, par_expr *out, par_expr *value, par_range range, bool backwards) {
    int64_t piece = par_min64(par_ceil_div(PAR_DETOUR_BYTES, out->type.size), par_room_for(f, out->type.size, 4));
    piece = par_min64(piece, range.count);
    par_expr *buffer = par_temporary(f, out->type, piece);
    const par_layout start = buffer->layout;
    for (int64_t done = 0; done < range.count && !(done && f->call.rehearsal); done += piece) {
        int64_t count = par_min64(piece, range.count - done);
        par_range part = {range.first + (backwards ? range.count - done - count : done), count};
        buffer->layout = par_advance(start, -part.first);
        par_run_map(f, (par_map_job){part, .store = {{buffer, value}}});
        par_run_map(f, (par_map_job){part, .store = {{out, buffer}}});
    }
}

PAR_ALGORITHM(fill) {
    int64_t n = begin(f);
    par_expr *out = par_output(f, &f->args[0], n, "the range");
    store(f, out, par_value(f, &f->args[2], "the value"), n);
}

PAR_ALGORITHM(transform) {
    int64_t n = begin(f);
    const par_arg *second = par_optional(f, 2, 5);
    par_expr *a = par_input(f, &f->args[0], n, "the input");
    par_expr *b = second ? par_second_input(f, second, n, a) : NULL;
    par_expr *out = par_output(f, par_from_end(f, 1), n, "the output");
    store(f, out, par_apply(f, par_from_end(f, 0), n, a, b), n);
}

static bool writes_its_element(const par_definition *function) {
    return function->arity && (function->parameters[0] & (PAR_POINTER_ | PAR_CONST_)) == PAR_POINTER_;
}

PAR_ALGORITHM(for_each) {
    int64_t n = begin(f);
    par_callee callee;
    par_read_callee(f, &f->args[2], &callee);
    if (callee.function && callee.function->result != PAR_CLASS_VOID_)
        par_throw(f, PAR_ERROR_TYPE, "%s returns a value, which for_each_p would drop; use transform_p, or return void",
                  callee.function->name);
    bool writes = !callee.function || writes_its_element(callee.function);
    par_expr *x = (writes ? par_in_place : par_input)(f, &f->args[0], n, "the range");
    store(f, callee.function ? NULL : x, par_apply_in_place(f, &callee, n, x), n);
}

PAR_ALGORITHM(generate) {
    int64_t n = begin(f);
    par_expr *out = par_output(f, &f->args[0], n, "the range");
    store(f, out, par_apply(f, &f->args[2], n, par_position(f), NULL), n);
}

PAR_ALGORITHM(iota) {
    int64_t n = begin(f);
    par_expr *out = par_output(f, &f->args[0], n, "the range");
    par_number_from(f, out, par_value(f, &f->args[2], "the start"), n);
}

static bool is_plain_copy(const par_arg *from, const par_arg *to) {
    return (from->type & to->type & PAR_POINTER_) && par_same_type(par_decode(from->type), par_decode(to->type));
}

static void move_like_memmove(par_frame *f, int64_t n) {
    par_expr *from = par_storage(f, &f->args[0], n, "the input"), *to = par_storage(f, &f->args[2], n, "the output");
    par_require_writable(f, to, n, "the output");
    if (to->layout.base == from->layout.base) return;
    if (!par_shares_bytes(from, to, n))
        par_assign(f, to, from, n);
    else
        PAR_ALL_OR_NOTHING(f) detour(f, to, from, (par_range){0, n}, to->layout.base > from->layout.base);
}

PAR_ALGORITHM(copy) {
    int64_t n = begin(f);
    if (is_plain_copy(&f->args[0], &f->args[2])) {
        move_like_memmove(f, n);
        return;
    }
    par_expr *from = par_input(f, &f->args[0], n, "the input");
    store(f, par_output(f, &f->args[2], n, "the output"), from, n);
}

PAR_ALGORITHM(swap_ranges) {
    int64_t n = begin(f);
    par_expr *a = par_in_place(f, &f->args[0], n, "the first range"),
             *b = par_in_place(f, &f->args[2], n, "the second range");
    if (!n) return;
    par_run_map(f, (par_map_job){{0, n},
                                 .store = {{a, par_convert(f, b, a->type, "the first range")},
                                           {b, par_convert(f, a, b->type, "the second range")}}});
}

static void replace_where(par_frame *f, par_expr *x, par_expr *test, int64_t n) {
    par_expr *value = par_convert(f, par_value(f, &f->args[3], "the new value"), x->type, "the range");
    par_assign(f, x, par_choose(f, test, value, x), n);
}

PAR_ALGORITHM(replace) {
    int64_t n = begin(f);
    par_expr *x = par_in_place(f, &f->args[0], n, "the range");
    replace_where(f, x, par_equals_value(f, x, &f->args[2]), n);
}

PAR_ALGORITHM(replace_if) {
    int64_t n = begin(f);
    par_expr *x = par_in_place(f, &f->args[0], n, "the range");
    replace_where(f, x, par_predicate(f, &f->args[2], n, x), n);
}

PAR_ALGORITHM(adjacent_difference) {
    int64_t n = begin(f);
    f->facts.may_write = false; /* each element of the input is evaluated twice */
    par_expr *x = par_input(f, &f->args[0], n, "the input");
    f->facts.may_write = true;
    par_expr *out = par_output(f, &f->args[2], n, "the output");
    par_expr *difference = par_apply(f, &f->args[3], PAR_NO_WALKING, x, par_previous(f, x));
    if (!n) return;
    if (out) difference = par_convert(f, difference, out->type, "the output");
    PAR_ALL_OR_NOTHING(f) {
        if (out && par_shares_bytes(x, out, n))
            detour(f, out, difference, (par_range){1, n - 1}, true);
        else
            par_run_map(f, (par_map_job){{1, n - 1}, .store = {{out, difference}}});
        par_assign(f, out, x, 1);
    }
}
