#include "group_calls.h"

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define DEFINE_CALLS(T)                                                                                               \
    par_status sum_by_key_##T(const T *x, size_t n, const uint32_t *keys, T *sums, size_t slots, par_backend on) {    \
        return scatter_reduce_p(x, n, keys, sums, slots, par_plus, on);                                               \
    }                                                                                                                 \
    par_status sum_##T(const T *x, size_t n, T *sum, par_backend on) { return reduce_p(x, n, 0, par_plus, sum, on); } \
    par_status largest_##T(const T *x, size_t n, size_t k, T *values, uint32_t *positions, par_backend on) {          \
        return top_k_p(x, n, k, values, positions, par_greater, on);                                                  \
    }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_CALLS(float)
DEFINE_CALLS(double)
DEFINE_CALLS(int32_t)

PAR_FUNCTION(float, add, (float a, float b), { return a + b; });

par_status sum_by_key_with_function(const float *x, size_t n, const uint32_t *keys, float *sums, size_t slots,
                                    par_backend on) {
    return scatter_reduce_p(x, n, keys, sums, slots, add, on);
}

par_status sum_by_key_repeatably(const float *x, size_t n, const uint32_t *keys, float *sums, size_t slots,
                                 par_backend on) {
    par_queue *queue;
    par_status status = par_queue_create(&queue, .backend = on, .repeatable = true);
    if (status != PAR_OK) return status;
    status = scatter_reduce_p(x, n, keys, sums, slots, par_plus, queue);
    par_queue_destroy(queue);
    return status;
}
