/* Past one machine: sorts keys that are spread over MPI ranks, then gives each key the sum of all before it.
 * The library does each rank's own work, on its own GPU if there is one, and MPI does the exchange.
 *
 *     mpirun -n 4 sample_sort cuda 100000000
 */
#include "example.h"

#include <inttypes.h>
#include <limits.h>
#include <mpi.h>
#include <parallel.h>
#include <stdio.h>
#include <stdlib.h>

enum { SAMPLES_PER_RANK = 64 };

/* This rank's part of a long array. It is in host memory, so MPI needs no CUDA support. */
typedef struct {
    uint64_t *keys;
    size_t count;
} part;

static int rank, ranks;
static par_queue *queue;

PAR_FUNCTION(uint64_t, random_key, (uint64_t i, uint64_t first), { return par_random_bits(first + i, 1) >> 32; });

PAR_FUNCTION(uint64_t, fingerprint, (uint64_t x, uint64_t i, uint64_t first), { return par_random_bits(x, first + i); });

/* The ranks of one host take its GPUs in turn. A queue for a GPU that is not there is refused, which counts them. */
static int choose_gpu(void) {
    MPI_Comm host;
    int rank_on_host;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_rank(host, &rank_on_host);
    MPI_Comm_free(&host);

    int gpus = 1;
    par_queue *probe;
    par_set_error_handler(NULL, NULL);
    while (gpus <= rank_on_host && par_queue_create(&probe, .backend = USING_CUDA, .device = gpus) == PAR_OK) {
        par_queue_destroy(probe);
        gpus++;
    }
    return rank_on_host % gpus;
}

static void abort_all(par_status status, const char *message, void *context) {
    (void)context;
    fprintf(stderr, "rank %d: %s\n", rank, message);
    MPI_Abort(MPI_COMM_WORLD, status);
}

static part make_keys(size_t total) {
    size_t first = total * rank / ranks, count = total * (rank + 1) / ranks - first;
    part mine = {example_alloc(count, sizeof(uint64_t)), count};
    generate_p(mine.keys, count, par_bind(random_key, first), queue);
    return mine;
}

/* Evenly spaced keys of every sorted part choose the splitters. Rank r gets this part's keys from starts[r] on. */
static void split(part sorted, int *starts) {
    uint64_t samples[SAMPLES_PER_RANK] = {0};
    for (size_t k = 0; sorted.count && k < SAMPLES_PER_RANK; k++)
        samples[k] = sorted.keys[k * sorted.count / SAMPLES_PER_RANK];

    uint64_t *all = example_alloc(ranks, sizeof samples);
    MPI_Allgather(samples, SAMPLES_PER_RANK, MPI_UINT64_T, all, SAMPLES_PER_RANK, MPI_UINT64_T, MPI_COMM_WORLD);
    sort_p(all, ranks * SAMPLES_PER_RANK, USING_SERIAL);
    lower_bound_p(sorted.keys, sorted.count, par_stride(all, SAMPLES_PER_RANK), ranks, starts, USING_SERIAL);
    starts[ranks] = (int)sorted.count;
    free(all);
}

static part exchange(part mine, const int *starts) {
    int *sending = example_alloc(3 * ranks, sizeof(int)), *getting = sending + ranks, *places = getting + ranks;
    transform_p(starts + 1, ranks, starts, sending, par_minus, USING_SERIAL);
    MPI_Alltoall(sending, 1, MPI_INT, getting, 1, MPI_INT, MPI_COMM_WORLD);
    exclusive_scan_p(getting, ranks, places, 0, par_plus, USING_SERIAL);

    size_t count = places[ranks - 1] + getting[ranks - 1];
    part got = {example_alloc(count, sizeof(uint64_t)), count};
    MPI_Alltoallv(mine.keys, sending, starts, MPI_UINT64_T, got.keys, getting, places, MPI_UINT64_T, MPI_COMM_WORLD);
    free(sending);
    return got;
}

static void global_sort(part *mine) {
    int *starts = example_alloc(ranks + 1, sizeof(int));
    sort_p(mine->keys, mine->count, queue);
    split(*mine, starts);
    part got = exchange(*mine, starts);
    free(starts);
    free(mine->keys);
    sort_p(got.keys, got.count, queue);
    *mine = got;
}

static uint64_t sum_of_lower_ranks(uint64_t value) {
    uint64_t sum;
    MPI_Scan(&value, &sum, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return sum - value;
}

static void global_scan(part mine) {
    uint64_t total = 0;
    reduce_p(mine.keys, mine.count, 0, par_plus, &total, queue);
    exclusive_scan_p(mine.keys, mine.count, mine.keys, sum_of_lower_ranks(total), par_plus, queue);
}

/* It depends on each key and its place in the whole array, but not on where the parts meet. */
static uint64_t checksum(part mine) {
    uint64_t first = sum_of_lower_ranks(mine.count), sum = 0;
    reduce_p(par_map(fingerprint, mine.keys, par_index, first), mine.count, 0, par_plus, &sum, queue);
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}

int main(int argc, char **argv) {
    par_backend backend = example_start(argc, argv, 1, "[keys]");
    size_t total = example_count(argc, argv, 2, 10000000, INT_MAX); /* MPI counts in int */

    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int gpu = backend == USING_CUDA ? choose_gpu() : 0;
    par_set_error_handler(abort_all, NULL);
    par_queue_create(&queue, .backend = backend, .device = gpu);

    part mine = make_keys(total);
    global_sort(&mine);
    uint64_t sorted = checksum(mine);
    global_scan(mine);
    uint64_t scanned = checksum(mine);
    if (rank == 0) printf("%zu keys sorted: %016" PRIx64 ", scanned: %016" PRIx64 "\n", total, sorted, scanned);

    free(mine.keys);
    par_queue_destroy(queue);
    MPI_Finalize();
    return 0;
}
