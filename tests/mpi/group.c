/* Runs each test on every target, and on every number of ranks up to that of the launch: first on all of them, and then
 * on two groups side by side. The settings in support/harness.h apply. The first failure ends all ranks. */
#include "mpi/group.h"

#include <stdio.h>

enum { MOST_TESTS = 32, EXIT_SKIPPED = 77 };

MPI_Comm group;
int rank, ranks;

static struct {
    const char *name;
    void (*body)(void);
} tests[MOST_TESTS], *running;
static size_t test_count;

void add_ranks_test(const char *name, void (*body)(void)) {
    if (test_count == MOST_TESTS) abort();
    tests[test_count].name = name;
    tests[test_count++].body = body;
}

void end_failed_test(const char *file, int line) {
    fprintf(stderr, "  FAILED: %s on rank %d of %d, at %s:%d\n", running ? running->name : "the start", rank, ranks,
            file, line);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    abort();
}

division divide(size_t n) {
    division d = {.starts = {0}};
    size_t kind = random_below(4);
    for (int k = 1; k < ranks; k++) {
        size_t left = n - d.starts[k - 1], even = left / (size_t)(ranks - k + 1), few = random_below(4);
        const size_t counts[] = {even, random_below(left + 1), few < left ? few : left, few < left ? left - few : 0};
        d.starts[k] = d.starts[k - 1] + counts[kind < 2 ? kind : random_below(LENGTH(counts))];
    }
    d.starts[ranks] = n;
    d.first = d.starts[rank], d.count = d.starts[rank + 1] - d.first;
    return d;
}

static size_t run_tests(test_target t) {
    size_t count = 0;
    if (!target_is_wanted(t) || !target_is_present(t)) return 0;
    target = t;
    OK(par_mpi_queue_create(&queue, group, .backend = t.backend, .threads = t.threads, .no_fallback = true));
    for (running = tests; running < tests + test_count; running++) {
        if (!passes_filter(running->name)) continue;
        seed_random(number_from_environment("PAR_TEST_SEED", 1), (uint64_t)ranks);
        running->body();
        free_arrays();
        count++;
    }
    running = NULL;
    OK(par_queue_destroy(queue));
    if (rank == 0) printf("%d ranks, %s: %zu tests passed\n", ranks, target_name(t), count);
    return count;
}

int main(int argc, char **argv) {
    static const test_target targets[] = {
        {USING_SERIAL, 0, HOST}, {USING_MULTI_CORE, 2, HOST}, {USING_CUDA, 0, DEVICE},
        {USING_CUDA, 0, HOST},   {USING_SERIAL, 0, DEVICE},
    };
    int provided, own, all;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &own);
    MPI_Comm_size(MPI_COMM_WORLD, &all);
    CHECK(all <= MOST_RANKS);
    par_set_error_handler(NULL, NULL);

    size_t count = 0, splits = number_from_environment("PAR_TEST_SPLITS", (size_t)all / 2);
    for (int lower = 0; (size_t)lower <= splits; lower++) {
        MPI_Comm_split(MPI_COMM_WORLD, own < lower, 0, &group);
        MPI_Comm_rank(group, &rank);
        MPI_Comm_size(group, &ranks);
        for (size_t k = 0; k < LENGTH(targets); k++) count += run_tests(targets[k]);
        MPI_Comm_free(&group);
    }
    MPI_Finalize();
    return count ? EXIT_SUCCESS : EXIT_SKIPPED;
}
