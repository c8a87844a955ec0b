/* A user's program, in C and in C++. Each rank has one element, which is its position. */
#include <parallel_mpi.h>

int main(int argc, char **argv) {
    int provided, ranks, sum = -1;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    par_queue *all;
    if (par_mpi_queue_create(&all, MPI_COMM_WORLD) != PAR_OK) return 1;
    reduce_p(par_index, 1, 0, par_plus, &sum, all);
    par_queue_destroy(all);
    MPI_Finalize();
    return sum != ranks * (ranks - 1) / 2;
}
