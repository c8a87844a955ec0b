#include "dispatch/arguments/argument.h"
#include "dispatch/arguments/builtin.h"
#include "dispatch/arguments/functor.h"
#include "dispatch/arguments/overlap.h"
#include "dispatch/primitive.h"
#include "dispatch/result.h"

static void reduce(par_frame *f, int64_t n, par_expr *value, const par_arg *init, const par_arg *op) {
    par_expr *result = par_result(f, par_from_end(f, 0));
    par_type type = result ? result->type : value->type;
    if (type.id == PAR_VOID)
        par_throw(f, PAR_ERROR_TYPE, "the function returns void; return a value, or use for_each_p");
    par_reduce_job job = {{0, n}, .op = par_combiner(f, op, type)};
    job.value = n ? par_convert(f, value, type, "the result") : NULL;
    job.init = par_convert(f, par_value(f, init, "init"), type, "init");
    par_run_reduce(f, job, result);
}

PAR_ALGORITHM(reduce) {
    f->facts.may_write = f->facts.element_wise = true;
    int64_t n = par_length(f, f->args);
    reduce(f, n, par_input(f, &f->args[0], n, "the input"), &f->args[2], &f->args[3]);
}

PAR_ALGORITHM(transform_reduce) {
    f->facts.may_write = f->facts.element_wise = true;
    int64_t n = par_length(f, f->args);
    par_expr *x = par_input(f, &f->args[0], n, "the input");
    reduce(f, n, par_apply(f, &f->args[4], n, x, NULL), &f->args[2], &f->args[3]);
}

/* a * b in the common type of both and of `sum`, so that neither loses anything before it is multiplied. */
static par_expr *product_for(par_frame *f, par_type sum, par_expr *a, par_expr *b) {
    par_expr *plain = par_builtin(f, PAR_OP_MULTIPLIES_, a, b);
    par_type_id common = par_builtin(f, PAR_OP_MULTIPLIES_, plain, par_operand(f, sum, 0))->type.id;
    return par_arithmetic(f, PAR_OP_MULTIPLIES_, par_cast(f, a, common), par_cast(f, b, common));
}

PAR_ALGORITHM(inner_product) {
    int64_t n = par_length(f, f->args);
    par_expr *a = par_input(f, &f->args[0], n, "the input"), *b = par_input(f, &f->args[2], n, "the second input");
    const par_expr *result = par_result(f, &f->args[4]);
    reduce(f, n, product_for(f, result ? result->type : a->type, a, b), &f->args[3], &PAR_ARG_(par_plus));
}

static void count_where(par_frame *f, int64_t n, par_expr *test) {
    par_type type = par_number(PAR_U64);
    par_expr *sum = par_arithmetic(f, PAR_OP_PLUS_, par_operand(f, type, 0), par_operand(f, type, 1));
    par_expr *result = par_size_result(f, &f->args[3]);
    par_run_reduce(f, (par_reduce_job){{0, n}, par_cast(f, test, type.id), sum, .init = par_integer(f, type.id, 0)},
                   result);
}

PAR_ALGORITHM(count) {
    int64_t n = par_length(f, f->args);
    count_where(f, n, par_equals_value(f, par_input(f, &f->args[0], n, "the input"), &f->args[2]));
}

PAR_ALGORITHM(count_if) {
    int64_t n = par_length(f, f->args);
    count_where(f, n, par_predicate(f, &f->args[2], n, par_input(f, &f->args[0], n, "the input")));
}

static par_extreme_job smallest(par_frame *f, const par_arg *less) {
    int64_t n = par_length(f, f->args);
    par_expr *x = par_input(f, &f->args[0], n, "the input"), *order = par_order(f, less, x->type);
    return (par_extreme_job){{0, n}, par_convert(f, x, par_operand_type(order), "the comparator"), .order = order};
}

/* A built-in order turns round with its NaNs still last. */
static par_extreme_job opposite(par_frame *f, par_extreme_job job) {
    job.reversed = job.order->kind != PAR_COMPARE;
    job.order = par_clone(f, job.order);
    if (!job.reversed) job.order->relations ^= PAR_BELOW | PAR_ABOVE;
    return job;
}

PAR_ALGORITHM(min_element) {
    par_extreme_job job = smallest(f, par_optional(f, 2, 4));
    par_run_extreme(f, job, par_size_result(f, par_from_end(f, 0)));
}

PAR_ALGORITHM(max_element) {
    par_extreme_job job = opposite(f, smallest(f, par_optional(f, 2, 4)));
    par_run_extreme(f, job, par_size_result(f, par_from_end(f, 0)));
}

PAR_ALGORITHM(minmax_element) {
    par_extreme_job job = smallest(f, par_optional(f, 2, 5));
    par_expr *least = par_size_result(f, par_from_end(f, 1)), *most = par_size_result(f, par_from_end(f, 0));
    if (least) par_note_access(f, least, 1, true, "the first result"); /* it is stored before the second pass */
    PAR_ALL_OR_NOTHING(f) {
        par_run_extreme(f, job, least);
        par_run_extreme(f, opposite(f, job), most);
    }
}
