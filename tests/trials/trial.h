/* A trial calls one algorithm on random numbers, and compares what it did with a plain loop.
 *
 * The types, views and functor are its form, which is chosen at run time. Each family's program sweeps its own
 * algorithms over forms, and the differential test draws everything from a seed. */
#ifndef TESTS_TRIAL_H
#define TESTS_TRIAL_H

#include "support/harness.h"
#include "support/sequence.h"

// clang-format off
#ifdef __FLT16_MAX__
#define WITH_HALVES(trial) trial
#else
#define WITH_HALVES(trial)
#endif

/* These take host arrays of any size through the GPU, in chunks or portions. */
#define STREAMING_ALGORITHMS(X)                                                                                        \
    X(fill) X(transform) X(for_each) X(generate) X(iota) X(copy) X(swap_ranges) X(replace) X(replace_if)               \
    X(adjacent_difference)                                                                                             \
    X(reduce) X(transform_reduce) X(inner_product) X(count) X(count_if) X(min_element) X(max_element)                  \
    X(minmax_element) X(histogram)                                                                                     \
    X(find) X(find_if) X(find_if_not) X(adjacent_find) X(mismatch) X(equal) X(all_of) X(any_of) X(none_of)             \
    X(is_sorted) X(is_sorted_until) X(is_partitioned)                                                                  \
    X(inclusive_scan) X(exclusive_scan) X(inclusive_scan_by_key) X(exclusive_scan_by_key)                              \
    X(copy_if) X(remove) X(remove_if) X(unique) X(unique_copy) X(unique_by_key) X(partition) X(partition_copy)       \
    X(for_each_index) X(reduce_along) X(min_element_along) X(max_element_along) X(inclusive_scan_along)                \
    X(exclusive_scan_along)                                                                                            \
    X(inclusive_scan_from) X(copy_zip) X(unique_copy_zip) X(scan_zip) X(scan_complex) WITH_HALVES(X(scan_halves))     \
    X(sort) X(stable_sort) X(sort_by_key) X(sort_on) X(argsort) X(nth_element) X(partial_sort) X(top_k)                \
    X(merge) X(merge_by_key) X(set_union) X(set_intersection) X(set_difference) X(set_symmetric_difference)            \
    X(includes) X(reduce_by_key) X(segmented_reduce) X(segmented_sort) X(sort_zip)

/* These need room there for an array, or for some rows of it. */
#define OTHER_ALGORITHMS(X)                                                                                            \
    X(stencil) X(gather) X(scatter) X(reverse) X(rotate) X(shuffle) X(lower_bound) X(upper_bound) X(binary_search)     \
    X(scatter_reduce) X(scatter_reduce_zip) X(segmented_reduce_gather) X(copy_segments) X(repeat_by_segment)           \
    X(transform_around) X(reduce_around) X(sort_along) X(top_k_along)
// clang-format on

#define DECLARE_TRIAL(name) void try_##name(size_t n);
STREAMING_ALGORITHMS(DECLARE_TRIAL)
OTHER_ALGORITHMS(DECLARE_TRIAL)

/* All that decides which kernels CUDA needs. */
typedef struct {
    number_type type;  /* of the first range */
    number_type other; /* of a second range, an output or an accumulator */
    int axes;          /* of the shape of each range */
    layout layouts[6]; /* of the arrays, in the order that they are made */
    size_t pick;       /* chooses among the built-in operators that suit the algorithm */
    bool user;         /* a PAR_FUNCTION instead */
    bool twin_scalars; /* values lie in the target's memory, not the host's */
} trial_form;

extern trial_form form;

trial_form plain_form(number_type t, size_t pick);
trial_form random_form(void);
void print_form(void);

/* A trial gets about n elements: as many as fit a shape. */
void run_trial(void (*trial)(size_t n), trial_form f, size_t n);

/* What run_trial does before and after. The first returns the number of elements. */
size_t start_trial(trial_form f, size_t n);
void end_trial(void);

/* Runs a trial on plain arrays of each type, and then in random forms. */
void sweep(const char *name, void (*trial)(size_t n));

#define SWEEP(name) \
    TEST(name##_agrees_with_a_loop) { sweep(#name, try_##name); }

#endif
