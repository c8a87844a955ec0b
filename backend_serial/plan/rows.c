/* An operator or a call on several rows of a window or a box, which it reads and writes where they lie. */
#include "backend_serial/plan/calls.h"

bool par_can_compute_rows(const par_term *term) {
    return term->expr->kind == PAR_OPERATOR || (term->expr->kind == PAR_CALL && term->way == PAR_BY_BATCH);
}

static bool is_writable(const par_term *term, int k) { return term->expr->child[k]->writable && term->writes_back; }

/* Finds an argument's rows, without evaluating anything. False if they must be evaluated. */
static bool find_rows(const par_term *child, int64_t first, par_patch patch, par_box *box) {
    return child->expr->kind == PAR_ARRAY && par_find_dense_rows(child->expr, first, patch, box);
}

static par_box evaluate_rows(const par_term *child, const par_worker *w, int64_t first, par_patch patch, bool walks) {
    par_box box;
    if (find_rows(child, first, patch, &box)) return box;
    par_batch batch = par_batch_of(first, &patch);
    int64_t step = walks ? (int64_t)child->size : 0;
    return (par_box){(char *)par_evaluate(child, w, &batch, NULL), step, patch.width * step};
}

static void apply_to_rows(const par_term *op, const par_worker *w, int64_t first, par_patch patch, par_box out) {
    par_box a = evaluate_rows(op->child[0], w, first, patch, true);
    par_box b = op->expr->children > 1 ? evaluate_rows(op->child[1], w, first, patch, true) : a;
    for (int64_t y = 0; y < patch.height; y++)
        op->kernel((size_t)patch.width, out.start + y * out.pitch, a.start + y * a.pitch, b.start + y * b.pitch);
}

/* Whether the call needs no copy written back, and no output other than `out`. */
static bool needs_no_copies(const par_term *call, int64_t first, par_patch patch, par_box out) {
    for (int k = 0; k < call->expr->children && (call->writes_back || call->exclusive); k++) {
        par_box box;
        bool in_place = find_rows(call->child[k], first, patch, &box);
        if (in_place ? call->exclusive && box.start == out.start : is_writable(call, k) && PAR_WALKS_(call->walks, k))
            return false;
    }
    return true;
}

bool par_compute_rows(const par_term *term, const par_worker *w, int64_t first, par_patch patch, par_box out) {
    if (term->expr->kind == PAR_OPERATOR) {
        apply_to_rows(term, w, first, patch, out);
        return true;
    }
    if (!needs_no_copies(term, first, patch, out)) return false;
    par_arguments args = par_arguments_of(term, w);
    for (int k = 0; k < term->expr->children; k++) {
        par_box box = evaluate_rows(term->child[k], w, first, patch, PAR_WALKS_(term->walks, k));
        args.row[k] = box.start;
        args.pitch[k] = box.pitch;
    }
    par_call_on_rows(term, term->loops, &args, patch.width, patch.height, out.start, out.pitch);
    return true;
}
