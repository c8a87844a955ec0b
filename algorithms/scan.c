#include "algorithms/scan.h"

#include "algorithms/algorithm.h"
#include "algorithms/ranks/ranks.h"

par_scan_job par_read_scan(par_frame *f, par_scan_mode mode, int64_t n, par_expr *value, par_expr *out,
                           const par_arg *init, const par_arg *op) {
    par_type type = par_accumulator(f, op, &out, value->type);
    par_scan_job job = {{0, n}, mode, .op = par_combiner(f, op, type), .out = out};
    job.value = par_convert(f, value, type, "the output");
    if (init) job.init = par_read_init(f, init, type);
    return job;
}

static void scan(par_frame *f, par_scan_mode mode, par_sequence in, const par_arg *output, const par_arg *init,
                 const par_arg *op) {
    par_expr *out = par_read_output(f, output, in.grid, "the output");
    par_scan_job job = par_read_scan(f, mode, in.n, in.x, out, init, op);
    if (out) par_add_scan(f, f->ranks ? par_scan_on_ranks(f, job) : job, NULL);
}

PAR_ALGORITHM(inclusive_scan) {
    f->facts.element_wise = true;
    scan(f, PAR_INCLUSIVE, par_read_sequence(f, a.first, a.last, "the input"), a.out, a.init, a.op);
}

PAR_ALGORITHM(exclusive_scan) {
    f->facts.element_wise = true;
    scan(f, PAR_EXCLUSIVE, par_read_sequence(f, a.first, a.last, "the input"), a.out, a.init, a.op);
}
