/* What is promised to need only the driver runs with no NVRTC and no cache. */
#include "trials/draw.h"

__attribute__((constructor)) static void hide_the_compiler(void) {
    setenv("PAR_NVRTC", "/nonexistent", 1);
    setenv("PAR_CACHE_DIR", "/dev/null/cache", 1);
}

GPU_TEST(other_calls_find_no_compiler) {
    int *x = counting_ints(9);
    REFUSED(PAR_ERROR_UNAVAILABLE, "NVRTC", transform_p(TWIN(x), 9, TWIN(x), is_marked, queue));
}

GPU_TEST(auto_moves_other_calls_to_the_cpu) {
    int *x = ARRAY(int, 1, 2, 3);
    upload_arrays();
    OK(transform_p(TWIN(x), 3, TWIN(x), is_marked, USING_AUTO));
    CHECK(par_last_backend() != USING_CUDA);
    EXPECT(x, 0, 2, 2);
}

/* Device and host memory get every type, and the other kinds a few. */
static bool takes(number_type t) { return target.memory == DEVICE || target.memory == HOST || t % 5 == 4; }

static void try_every_type(void (*trial)(size_t n), size_t picks) {
    FOR_CASES(k, NUMBER_TYPES * picks) {
        number_type t = (number_type)(k % NUMBER_TYPES);
        if (takes(t)) run_trial(trial, plain_form(t, (size_t)k / NUMBER_TYPES), 1 + random_size(fit(5000)));
    }
}

#define PRECOMPILED(name, picks) \
    CUDA_TEST(name##_is_precompiled) { try_every_type(try_##name, picks); }

enum { FOLDS = 3 /* plus, min and max */, ORDERS = 2, COMPARISONS = NEGATE - LESS };

PRECOMPILED(fill, 1)
PRECOMPILED(copy, 1)
PRECOMPILED(iota, 1)
PRECOMPILED(transform, OPERATORS)
PRECOMPILED(for_each, OPERATORS)
PRECOMPILED(reduce, FOLDS)
PRECOMPILED(inclusive_scan, FOLDS)
PRECOMPILED(exclusive_scan, FOLDS)
PRECOMPILED(min_element, ORDERS)
PRECOMPILED(max_element, ORDERS)
PRECOMPILED(minmax_element, ORDERS)
PRECOMPILED(count, 1)
PRECOMPILED(count_if, COMPARISONS)
PRECOMPILED(find, 1)
PRECOMPILED(find_if, COMPARISONS)
PRECOMPILED(find_if_not, COMPARISONS)
PRECOMPILED(all_of, 1)
PRECOMPILED(any_of, 1)
PRECOMPILED(none_of, 1)
PRECOMPILED(copy_if, COMPARISONS)
PRECOMPILED(remove, 1)
PRECOMPILED(remove_if, ORDERS)
PRECOMPILED(partition, 1)
PRECOMPILED(partition_copy, 1)
PRECOMPILED(sort, ORDERS)
PRECOMPILED(stable_sort, ORDERS)

CUDA_TEST(sorts_by_counting_are_precompiled) { run_trial(try_sort, plain_form(U8, 0), fit(20000)); }

CUDA_TEST(sorts_with_values_are_precompiled) {
    static const number_type values[] = {I32, F32, U64, F64};
    FOR_CASES(k, NUMBER_TYPES * LENGTH(values)) {
        trial_form f = plain_form((number_type)(k % NUMBER_TYPES), (size_t)k);
        f.other = values[k / NUMBER_TYPES];
        if (takes(f.type)) run_trial(try_sort_by_key, f, 1 + random_size(fit(20000)));
    }
}

CUDA_TEST(integer_constants_that_the_type_holds_are_precompiled) {
    FOR_NUMBERS(t) {
        if (t == BOOL) continue;
        sequence x = new_sequence(t, 100, DENSE), y = new_sequence(t, 100, DENSE);
        size_t *found = NEW(size_t, 4), *to = TWIN(found);
        RUN(fill_p(view_of(y), 100, 4, queue));
        OK(iota_p(view_of(x), 100, 1, queue));
        OK(for_each_p(view_of(x), 100, par_bind(par_plus, 5), queue));
        OK(count_p(view_of(x), 100, 50, to, queue));
        OK(count_if_p(view_of(x), 100, par_bind(par_less, INT64_C(16)), to + 1, queue));
        OK(find_p(view_of(x), 100, 50u, to + 2, queue));
        OK(copy_if_p(view_of(x), 100, view_of(y), par_bind(par_greater, 103), to + 3, queue));
        OK(exclusive_scan_p(view_of(y), 3, view_of(y), 0, par_max, queue));
        for (int i = 0; i < 100; i++)
            put(x, (size_t)i, integer(i + 6)), put(y, (size_t)i, integer(i > 2 ? 4 : i ? 103 + i : 0));
        EXPECT(found, 1, 10, 44, 2);
    }
}
