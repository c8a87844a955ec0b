#include "algorithms/scan.h"

#include "dispatch/arguments/argument.h"
#include "dispatch/arguments/functor.h"
#include "dispatch/primitive.h"

par_scan_job par_read_scan(par_frame *f, par_scan_mode mode, int64_t n, par_expr *value, par_expr *out,
                           const par_arg *init, const par_arg *op) {
    par_type type = out ? out->type : value->type;
    par_scan_job job = {{0, n}, mode, .op = par_combiner(f, op, type), .out = out};
    job.value = par_convert(f, value, type, "the output");
    if (init) job.init = par_convert(f, par_value(f, init, "init"), type, "init");
    return job;
}

static void scan(par_frame *f, par_scan_mode mode, const par_arg *init) {
    f->facts.element_wise = true;
    int64_t n = par_length(f, f->args);
    par_expr *x = par_input(f, &f->args[0], n, "the input"), *out = par_output(f, &f->args[2], n, "the output");
    par_scan_job job = par_read_scan(f, mode, n, x, out, init, par_from_end(f, 0));
    if (out) par_run_scan(f, job, NULL);
}

PAR_ALGORITHM(inclusive_scan) { scan(f, PAR_INCLUSIVE, NULL); }
PAR_ALGORITHM(exclusive_scan) { scan(f, PAR_EXCLUSIVE, &f->args[3]); }
