#include "algorithms/reduce.h"

#include "algorithms/algorithm.h"
#include "algorithms/ranks/ranks.h"
#include "dispatch/arguments/builtin.h"
#include "dispatch/arguments/compound.h"

static void reduce(par_frame *f, int64_t n, par_expr *value, const par_arg *init, const par_arg *op, par_expr *result) {
    par_type type = par_accumulator(f, op, &result, value->type);
    if (type.id == PAR_VOID)
        par_throw(f, PAR_ERROR_TYPE, "the function returns void; return a value, or use for_each_p");
    par_reduce_job job = {{0, n}, .op = par_combiner(f, op, type)};
    job.value = n ? par_convert(f, value, type, "the result") : NULL;
    job.init = par_read_init(f, init, type);
    (f->ranks ? par_reduce_on_ranks : par_add_reduce)(f, job, result);
}

PAR_ALGORITHM(reduce) {
    f->facts.may_write = f->facts.element_wise = f->facts.may_look_around = true;
    par_sequence in = par_read_sequence(f, a.first, a.last, "the input");
    reduce(f, in.n, in.x, a.init, a.op, par_read_result(f, a.result));
}

PAR_ALGORITHM(transform_reduce) {
    f->facts.may_write = f->facts.element_wise = f->facts.may_look_around = true;
    const par_grid *grid = par_read_grid(f, a.first, a.last);
    par_expr *value = par_apply(f, a.fn, grid, par_read_nested_input(f, a.first, grid, "the input", 0), NULL);
    reduce(f, grid->count, value, a.init, a.op, par_read_result(f, a.result));
}

static par_expr *product_for(par_frame *f, par_type sum, par_expr *x, par_expr *y) {
    if (par_kind_of(f, x->type) == PAR_ZIPPED && y->type.id == PAR_STRUCT && !y->type.parts)
        y = par_convert(f, y, x->type, "the product");
    if (par_kind_of(f, y->type) == PAR_ZIPPED && x->type.id == PAR_STRUCT && !x->type.parts)
        x = par_convert(f, x, y->type, "the product");
    par_type common = par_product_type(f, sum, x->type, y->type);
    return par_builtin(f, PAR_OP_MULTIPLIES_, par_convert(f, x, common, "the product"),
                       par_convert(f, y, common, "the product"));
}

PAR_ALGORITHM(inner_product) {
    par_sequence in = par_read_sequence(f, a.first, a.last, "the input");
    par_expr *y = par_read_input(f, a.first2, in.grid, "the second input"), *result = par_read_result(f, a.result);
    reduce(f, in.n, product_for(f, (result ? result : in.x)->type, in.x, y), a.init, &PAR_ARG_(par_plus), result);
}

void par_count_where(par_frame *f, int64_t n, par_expr *test, par_expr *result) {
    par_type type = par_number(PAR_U64);
    par_expr *sum = par_arithmetic(f, PAR_OP_PLUS_, par_operand(f, type, 0), par_operand(f, type, 1));
    par_reduce_job job = {{0, n}, par_cast(f, test, type.id), sum, .init = par_integer(f, type.id, 0)};
    (f->ranks ? par_reduce_on_ranks : par_add_reduce)(f, job, result);
}

static void count_where(par_frame *f, int64_t n, par_expr *test, const par_arg *count) {
    par_count_where(f, n, test, par_read_size_result(f, count));
}

PAR_ALGORITHM(count) {
    par_sequence in = par_read_sequence(f, a.first, a.last, "the input");
    count_where(f, in.n, par_equals_value(f, in.x, a.value), a.count);
}

PAR_ALGORITHM(count_if) {
    f->facts.may_look_around = true;
    const par_grid *grid = par_read_grid(f, a.first, a.last);
    par_expr *x = par_read_nested_input(f, a.first, grid, "the input", 0);
    count_where(f, grid->count, par_predicate(f, a.pred, grid, x), a.count);
}

par_extreme_job par_extreme_of(par_frame *f, par_sequence in, const par_arg *less, bool largest) {
    par_expr *order = par_order_for(f, less, in.x->type, largest ? PAR_TURNED_ROUND : PAR_AS_GIVEN);
    par_type type = par_operand_type(order);
    bool built_in = order->kind == PAR_COMPARE || par_kind_of(f, type) == PAR_PACKED_KEY;
    return (par_extreme_job){
        {0, in.n}, par_convert(f, in.x, type, "the comparator"), order, .reversed = largest && !built_in};
}

static void find_extreme(par_frame *f, par_extreme_job job, par_expr *index) {
    if (f->ranks)
        par_set_size(f, index, par_extreme_on_ranks(f, job));
    else
        par_add_extreme(f, job, index);
}

PAR_ALGORITHM(min_element) {
    par_extreme_job job = par_extreme_of(f, par_read_sequence(f, a.first, a.last, "the input"), a.less, false);
    find_extreme(f, job, par_read_size_result(f, a.index));
}

PAR_ALGORITHM(max_element) {
    par_extreme_job job = par_extreme_of(f, par_read_sequence(f, a.first, a.last, "the input"), a.less, true);
    find_extreme(f, job, par_read_size_result(f, a.index));
}

PAR_ALGORITHM(minmax_element) {
    par_sequence in = par_read_sequence(f, a.first, a.last, "the input");
    par_extreme_job smallest = par_extreme_of(f, in, a.less, false), largest = par_extreme_of(f, in, a.less, true);
    par_expr *least = par_read_size_result(f, a.min_index), *most = par_read_size_result(f, a.max_index);
    if (least) par_note_access(f, least, 1, true, "the first result"); /* it may be stored before a second pass */
    if (f->ranks) { /* a search there runs the steps so far, so neither result may be among them */
        int64_t first = par_extreme_on_ranks(f, smallest), second = par_extreme_on_ranks(f, largest);
        par_set_size(f, least, first), par_set_size(f, most, second);
        return;
    }
    par_add_two_extremes(f, (par_extreme_job[]){smallest, largest}, (par_expr *[]){least, most});
}
