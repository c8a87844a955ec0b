/* Many mixed calls leave memory, the driver's resources and file descriptors flat.
 *
 *     test-soak [full]
 *
 * The full soak is a million calls on each CPU backend and 100,000 on the GPU; the default is a twentieth of that.
 * Where PAR_TEST_LARGEST cuts its sizes, it makes only a few short cycles. */
#include "crowd.h"
#include "isolated.h"
#include "ledger.h"

#include <malloc.h>
#include <stdio.h>
#include <unistd.h>

PAR_FUNCTION(int, scramble, (int i, int n), { return (int)((int64_t)i * 65537 % n); });
PAR_FUNCTION(bool, after, (int a, int b), { return a > b; });

enum { MOST = 60000, CYCLE = 50, SHORT_CYCLE = 8, RESIDENT_SLACK = 4 << 20 };

static int *device_x, *device_y, host_x[MOST], host_y[2 * MOST];
static long calls;

#define CALL(call) (calls++, OK(call))

static bool is_cut_short(void) { return fit(MOST) < MOST; }

static void make_calls(int *x, int *y, int n, par_queue *on) {
    size_t found;
    int64_t sum;
    bool yes;
    CALL(generate_p(x, n, par_bind(scramble, n), on));
    CALL(reduce_p(x, n, 0, par_plus, &sum, on));
    EQUAL(2 * sum, (int64_t)n * (n - 1));
    CALL(copy_if_p(x, n, y, par_bind(par_less, n / 2), &found, on));
    CHECK(found == (size_t)n / 2);
    CALL(stable_sort_p(x, n, after, on));
    CALL(max_element_p(x, n, &found, on));
    EQUAL(found, 0);
    CALL(sort_p(x, n, on));
    CALL(merge_p(x, n, x, n, y, on));
    CALL(unique_p(y, 2 * n, &found, on));
    EQUAL(found, n);
    CALL(equal_p(x, n, y, &yes, on));
    CHECK(yes);
    CALL(histogram_p(x, n, 0, n, y, n, on));
    CALL(inclusive_scan_p(y, n, y, par_plus, on));
    par_functor kept = par_keep(par_bind(par_equal_to, n));
    CALL(find_if_p(y, n, kept, &found, on));
    par_release(kept);
    EQUAL(found, n - 1);

    calls += 2;
    EQUAL(gather_p(y, n, x, n, y + n, on), PAR_ERROR_RANGE);
    EQUAL(fill_p(x, -n, 0, on), PAR_ERROR_ARGUMENT);
}

/* Every cycle makes the same calls, so the pools need nothing new after the first few. */
static void make_a_cycle_of_calls(int member) {
    (void)member;
    on_the_ledger = true;
    for (int step = 0; step < (is_cut_short() ? SHORT_CYCLE : CYCLE); step++) {
        int n = step ? 1 + step * step % 700 : (int)fit(MOST);
        par_queue *own = NULL;
        if (step % 10 == 5) CALL(par_queue_create(&own, .backend = target.backend, .threads = 4, .async = true));
        int *fresh = step % 25 == 5 ? (calls++, par_alloc((size_t)n * sizeof *fresh, queue)) : NULL;
        make_calls(fresh           ? fresh
                   : step % 4 == 3 ? host_x
                                   : device_x,
                   step % 8 == 7 ? host_y : device_y, n, own ? own : queue);
        par_free(fresh);
        OK(par_queue_destroy(own));
    }
    on_the_ledger = false;
}

typedef struct {
    balance ledger;
    long resident_bytes;
    int files;
} usage;

static usage measure(void) {
    char *after_size;
    strtol(read_file("/proc/self/statm", NULL), &after_size, 10);
    return (usage){read_ledger(), strtol(after_size, NULL, 10) * getpagesize(), count_entries("/proc/self/fd")};
}

/* Some cycles run on a thread that then ends, and some start from empty pools. */
static void soak_until(long total) {
    for (int cycle = 0; calls < total || cycle % 4; cycle++) {
        on_the_ledger = true;
        if (cycle % 16 == 0) par_trim();
        on_the_ledger = false;
        cycle % 4 == 1 ? run_crowd(1, make_a_cycle_of_calls) : make_a_cycle_of_calls(0);
    }
}

static usage measure_after_trim(void) {
    on_the_ledger = true;
    par_trim();
    on_the_ledger = false;
    malloc_trim(0);
    return measure();
}

BACKEND_TEST(usage_stays_flat) {
    CHECK(!program_argument || strcmp(program_argument, "full") == 0);
    long total = (target.backend == USING_CUDA ? 100000 : 1000000) / (program_argument ? 1 : 20);
    if (is_cut_short()) total = 10;
    start_target();
    watch_driver();
    device_x = par_alloc(sizeof host_x, queue), device_y = par_alloc(sizeof host_y, queue);
    soak_until(total / 10);
    usage pooled = measure(), early = measure_after_trim();
    calls = 0;
    soak_until(total);
    usage pooled_late = measure(), late = measure_after_trim();

    printf("%ld calls: %ld KiB resident, then %ld; %d files, then %d\n", calls, early.resident_bytes >> 10,
           late.resident_bytes >> 10, early.files, late.files);
    for (resource r = 0; r < RESOURCES; r++) {
        /* How many threads a call takes, and so which scratch, depends on the clock. */
        long pooled_early = pooled.ledger.held[r] - early.ledger.held[r];
        if (late.ledger.held[r] != early.ledger.held[r] ||
            pooled_late.ledger.held[r] > pooled.ledger.held[r] + pooled_early)
            FAIL("%s went from %ld to %ld, and with the pools from %ld to %ld", resource_names[r], early.ledger.held[r],
                 late.ledger.held[r], pooled.ledger.held[r], pooled_late.ledger.held[r]);
    }
    EQUAL(late.files, early.files);
#ifndef __SANITIZE_ADDRESS__ /* which keeps freed memory for a while */
    CHECK(late.resident_bytes <= early.resident_bytes + RESIDENT_SLACK);
#endif
    par_free(device_x), par_free(device_y);
}
