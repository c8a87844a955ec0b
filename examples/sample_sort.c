/* Past one machine: sorts keys that are spread over MPI ranks, then gives each key the sum of all before it. The calls
 * are those of one process, with another last argument.
 *
 *     mpirun -n 4 sample_sort cuda 100000000
 */
#include "example.h"

#include <inttypes.h>
#include <parallel_mpi.h>
#include <stdio.h>

PAR_FUNCTION(uint64_t, random_key, (uint64_t i), { return par_random_bits(i, 1) >> 32; });

int main(int argc, char **argv) {
    par_backend backend = example_start(argc, argv, 1, "[keys]");
    size_t total = example_count(argc, argv, 2, 10000000, (size_t)1 << 40);
    int provided, rank, ranks;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    par_queue *all;
    par_mpi_queue_create(&all, MPI_COMM_WORLD, .backend = backend);

    size_t n = total * (rank + 1) / ranks - total * rank / ranks;
    uint64_t *keys = par_alloc(n * sizeof *keys, all), checksum;
    generate_p(keys, n, random_key, all);
    sort_p(keys, n, all);
    exclusive_scan_p(keys, n, keys, 0, par_plus, all);
    reduce_p(par_map(par_random_bits, keys, par_index), n, 0, par_plus, &checksum, all);
    if (rank == 0) printf("%zu keys sorted and scanned: %016" PRIx64 "\n", total, checksum);

    par_free(keys);
    par_queue_destroy(all);
    MPI_Finalize();
    return 0;
}
