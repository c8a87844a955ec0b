#include "replay_calls.h"

PAR_FUNCTION(float, add, (float x, float more), { return x + more; });
PAR_FUNCTION(double, descend, (double p, double q, double *x, double *r, double rr, double pq), {
    *x += rr / pq * p;
    *r -= rr / pq * q;
    return *r * *r;
});
PAR_FUNCTION(double, turn, (double r, double p, double rr, double next), { return r + next / rr * p; });

par_status solver_start(const solver *s, par_queue *queue) {
    return fill_p(par_zip(s->x, s->r, s->p), s->rows, par_zip(0, 1, 1), queue) | fill_p(s->rr, 1, s->rows, queue);
}

par_status solver_step(const solver *s, par_queue *queue) {
    const size_t n = s->rows;
    const par_view rr = par_scalar(s->rr);
    par_status status = segmented_reduce_p(par_map(par_multiplies, s->value, par_gather(s->p, n, s->column)),
                                           s->entries, s->offsets, n, s->q, 0, par_plus, queue);
    status |= inner_product_p(s->p, n, s->q, 0, s->pq, queue);
    status |= reduce_p(par_map(descend, s->p, s->q, par_each(s->x), par_each(s->r), rr, par_scalar(s->pq)), n, 0,
                       par_plus, s->next, queue);
    status |= transform_p(s->r, n, s->p, s->p, par_bind(turn, rr, par_scalar(s->next)), queue);
    return status | copy_p(s->next, 1, s->rr, queue);
}

par_status count_up(float *x, size_t n, int calls, par_queue *queue) {
    par_status status = PAR_OK;
    for (int k = 0; k < calls && status == PAR_OK; k++) status = transform_p(x, n, x, par_bind(add, 1), queue);
    return status;
}
