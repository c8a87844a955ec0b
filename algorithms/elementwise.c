#include "algorithms/algorithm.h"
#include "algorithms/ranks/ranks.h"

static const par_grid *begin(par_frame *f, const par_arg *first, const par_arg *last) {
    f->facts.element_wise = f->facts.may_write = f->facts.may_look_around = true;
    return par_read_grid(f, first, last);
}

/* Converts and stores, once the types have been checked even for an empty range. */
static void store(par_frame *f, par_expr *out, par_expr *value, const par_grid *grid) {
    if (out && (grid->count || (out->kind == PAR_ARRAY && out->layout.base)))
        value = par_convert(f, value, out->type, "the output");
    par_assign(f, out, value, grid->count);
}

PAR_ALGORITHM(fill) {
    const par_grid *grid = begin(f, a.first, a.last);
    par_expr *out = par_read_output(f, a.first, grid, "the range");
    store(f, out, par_read_value(f, a.value, "the value"), grid);
}

PAR_ALGORITHM(transform) {
    const par_grid *grid = begin(f, a.first, a.last);
    par_expr *x = par_read_nested_input(f, a.first, grid, "the input", 0);
    par_expr *y = a.first2 ? par_read_second_input(f, a.first2, (par_sequence){grid, grid->count, x}) : NULL;
    par_expr *out = par_read_output(f, a.out, grid, "the output");
    store(f, out, par_apply(f, a.fn, grid, x, y), grid);
}

static bool writes_its_element(const par_definition *function) {
    return function->arity && (function->parameters[0] & (PAR_POINTER_ | PAR_CONST_)) == PAR_POINTER_;
}

PAR_ALGORITHM(for_each) {
    const par_grid *grid = begin(f, a.first, a.last);
    par_callee callee;
    par_read_callee(f, a.fn, &callee);
    if (callee.function && callee.function->result != PAR_CLASS_VOID_)
        par_throw(f, PAR_ERROR_TYPE, "%s returns a value, which for_each_p would drop; use transform_p, or return void",
                  callee.function->name);
    bool writes = !callee.function || writes_its_element(callee.function);
    par_expr *x = writes ? par_read_in_place(f, a.first, grid, "the range")
                         : par_read_nested_input(f, a.first, grid, "the range", 0);
    store(f, callee.function ? NULL : x, par_apply_in_place(f, &callee, grid, x), grid);
}

PAR_ALGORITHM(generate) {
    const par_grid *grid = begin(f, a.first, a.last);
    par_expr *out = par_read_output(f, a.first, grid, "the range");
    par_callee callee;
    par_read_callee(f, a.fn, &callee);
    store(f, out, par_apply_to_positions(f, &callee, grid), grid);
}

PAR_ALGORITHM(for_each_index) {
    if (par_is_pointer(a.last))
        par_throw(f, PAR_ERROR_ARGUMENT, "the first argument is a pointer; pass a count or a par_shape");
    const par_grid *grid = begin(f, NULL, a.last);
    par_callee callee;
    par_read_callee(f, a.fn, &callee);
    if (!callee.function || callee.function->result != PAR_CLASS_VOID_)
        par_throw(f, PAR_ERROR_TYPE,
                  "the functor returns a value, which for_each_index_p would drop; use generate_p, or return void");
    store(f, NULL, par_apply_to_positions(f, &callee, grid), grid);
}

PAR_ALGORITHM(iota) {
    const par_grid *grid = begin(f, a.first, a.last);
    par_expr *out = par_read_output(f, a.first, grid, "the range");
    par_add_positions(f, out, par_read_value(f, a.start, "the start"), par_position_in(f, grid), grid->count);
}

static bool is_plain_copy(const par_arg *from, const par_arg *to) {
    par_type a = par_decode(from->type), b = par_decode(to->type);
    return (from->type & to->type & PAR_POINTER_) && par_same_type(a, b) &&
           (a.parts == PAR_HALF_PARTS) == (b.parts == PAR_HALF_PARTS);
}

static void move_like_memmove(par_frame *f, par_expr *to, par_expr *from, int64_t n) {
    par_require_writable(f, to, n, "the output");
    if (to->layout.base == from->layout.base) return;
    if (par_shares_bytes(from, to, n))
        par_assign_by_pieces(f, to, from, (par_range){0, n}, to->layout.base > from->layout.base);
    else
        par_assign(f, to, from, n);
}

PAR_ALGORITHM(copy) {
    const par_grid *grid = begin(f, a.first, a.last);
    if (is_plain_copy(a.first, a.out)) {
        par_expr *from = par_read_storage(f, a.first, grid, "the input");
        move_like_memmove(f, par_read_storage(f, a.out, grid, "the output"), from, grid->count);
        return;
    }
    par_expr *from = par_read_input(f, a.first, grid, "the input");
    store(f, par_read_output(f, a.out, grid, "the output"), from, grid);
}

PAR_ALGORITHM(swap_ranges) {
    const par_grid *grid = begin(f, a.first, a.last);
    par_expr *x = par_read_in_place(f, a.first, grid, "the first range");
    par_expr *y = par_read_in_place(f, a.first2, grid, "the second range");
    if (!grid->count) return;
    par_store to_x = {x, par_convert(f, y, x->type, "the first range")};
    par_store to_y = {y, par_convert(f, x, y->type, "the second range")};
    par_add_map(f, (par_range){0, grid->count}, PAR_STORES(f, to_x, to_y));
}

static void replace_where(par_frame *f, par_expr *x, par_expr *test, const par_arg *new_value, const par_grid *grid) {
    par_expr *value = par_convert(f, par_read_value(f, new_value, "the new value"), x->type, "the range");
    par_assign(f, x, par_choose(f, test, value, x), grid->count);
}

PAR_ALGORITHM(replace) {
    const par_grid *grid = begin(f, a.first, a.last);
    par_expr *x = par_read_in_place(f, a.first, grid, "the range");
    replace_where(f, x, par_equals_value(f, x, a.old_value), a.new_value, grid);
}

PAR_ALGORITHM(replace_if) {
    const par_grid *grid = begin(f, a.first, a.last);
    par_expr *x = par_read_in_place(f, a.first, grid, "the range");
    replace_where(f, x, par_predicate(f, a.pred, grid, x), a.new_value, grid);
}

PAR_ALGORITHM(adjacent_difference) {
    const par_grid *grid = begin(f, a.first, a.last);
    f->facts.may_write = false; /* each element of the input is evaluated twice */
    par_expr *x = par_read_input(f, a.first, grid, "the input");
    f->facts.may_write = true;
    par_expr *out = par_read_output(f, a.out, grid, "the output");
    par_expr *difference = par_apply(f, a.op, PAR_NO_WALKING, x, par_previous(f, x));
    if (!par_whole_count(grid)) return;
    if (f->facts.has_around) { /* the backends look around at i alone */
        x = par_stored_beside(f, x, grid->count);
        difference = par_apply(f, a.op, PAR_NO_WALKING, x, par_previous(f, x));
    }
    if (out) difference = par_convert(f, difference, out->type, "the output");
    par_expr *across = f->ranks ? par_across_ranks(f, difference) : NULL;
    if (!grid->count) return;
    par_range rest = {1, grid->count - 1};
    if (out && par_shares_bytes(x, out, grid->count))
        par_assign_by_pieces(f, out, difference, rest, true);
    else
        par_add_map(f, rest, PAR_STORES(f, {out, difference}));
    par_assign(f, out, across ? across : x, 1);
}
