/* A failure on one rank is returned on all, with the outputs untouched, and the queue goes on working. */
#include "mpi/group.h"

#include <stdio.h>

enum { N = 12 };

static bool is_last(void) { return rank == ranks - 1; }

static void check_blame(int culprit) {
    char words[32];
    snprintf(words, sizeof words, "(on rank %d)", culprit);
    CHECK(strstr(par_last_error(), words));
    size_t count;
    OK(count_p(7, 2, 7, &count, queue));
    EQUAL(count, 2 * ranks);
}

RANKS_TEST(a_bad_argument_on_one_rank_fails_all) {
    int *x = shuffled_ints(N), *y = NEW(int, N), *own = TWIN(x), *maybe = is_last() ? NULL : own;
    size_t *index = NEW(size_t, 2);
    REFUSED(PAR_ERROR_ARGUMENT, "is NULL", sort_p(maybe, N, queue));
    check_blame(ranks - 1);
    REFUSED(PAR_ERROR_ARGUMENT, "negative", fill_p(own, rank == ranks / 2 ? -1 : N, 3, queue));
    check_blame(ranks / 2);
    REFUSED(PAR_ERROR_OVERLAP, "overlaps",
            inclusive_scan_p(own, N - 1, is_last() ? own + 1 : TWIN(y), par_plus, queue));
    check_blame(ranks - 1);
    REFUSED(PAR_ERROR_ARGUMENT, "is NULL", minmax_element_p(own, N, TWIN(index), rank ? TWIN(index) + 1 : NULL, queue));
    check_blame(0);
}

RANKS_TEST(no_memory_on_one_rank_fails_all) {
    int *x = shuffled_ints(N);
    REFUSED(PAR_ERROR_MEMORY, "no room", sort_p(TWIN(x), is_last() ? (size_t)1 << 50 : N, queue));
    check_blame(ranks - 1);
}

PAR_FUNCTION(int, too_precise, (int x), { return (int)((long double)x / 3 * strtol("1", NULL, 10)); });

RANKS_TEST(a_function_that_one_gpu_refuses_fails_all) {
    if (target.backend != USING_CUDA || par_compile_check(too_precise) != PAR_ERROR_COMPILE) return;
    int *x = shuffled_ints(N);
    REFUSED(PAR_ERROR_COMPILE, "too_precise", transform_p(TWIN(x), is_last() ? N : 0, TWIN(x), too_precise, queue));
    check_blame(ranks - 1);
}

RANKS_TEST(a_rank_without_room_on_its_gpu_moves_to_the_cpu) {
    if (!scratch_is_capped()) return;
    par_queue *automatic;
    OK(par_mpi_queue_create(&automatic, group));
    size_t n = is_last() ? 1 << 21 : N;
    int *x = par_alloc(n * sizeof *x, is_last() ? USING_CUDA : USING_SERIAL);
    bool sorted;
    OK(generate_p(x, n, par_negate, automatic));
    OK(sort_p(x, n, automatic));
    CHECK(par_last_backend() != USING_CUDA);
    OK(is_sorted_p(x, n, &sorted, automatic));
    CHECK(sorted);
    par_free(x);
    OK(par_queue_destroy(automatic));
}

RANKS_TEST(a_bad_index_fails_all_unless_a_search_ends_before_it) {
    int *source = counting_ints(N), *indices = counting_ints(N), *out = NEW(int, N);
    size_t place;
    if (is_last()) indices[N - 1] = N;
    OUT_OF_RANGE(copy_p(par_gather(TWIN(source), N, TWIN(indices)), N, TWIN(out), queue));
    check_blame(ranks - 1);
    OUT_OF_RANGE(scatter_reduce_p(TWIN(source), N, TWIN(indices), TWIN(out), N, par_multiplies, queue));
    OUT_OF_RANGE(find_p(par_gather(TWIN(source), N, TWIN(indices)), N, -1, &place, queue));
    RUN(find_p(par_gather(TWIN(source), N, TWIN(indices)), N, 5, &place, queue));
    EQUAL(place, 5);
}

PAR_FUNCTION(int, below, (const int *at, ptrdiff_t row), { return at[row]; });

RANKS_TEST(ranks_that_disagree_are_refused) {
    if (ranks == 1) return;
    int *x = TWIN(shuffled_ints(N)), *y = TWIN(NEW(int, N));
    const bool odd = is_last();
    const par_status status = PAR_ERROR_ARGUMENT;
    REFUSED_AS("", status, "which call", odd ? sort_p(x, N, queue) : fill_p(x, N, 0, queue));
    REFUSED_AS("", status, "a type", odd ? sort_p((float *)x, N, queue) : sort_p(x, N, queue));
    REFUSED(status, "a functor", sort_p(x, N, odd ? par_less : par_greater, queue));
    REFUSED(status, "an extent", fill_p(x, par_shape(odd ? 3 : 4, 3), 0, queue));
    REFUSED(status, "radius", stencil_p(x, 3, 4, y, odd ? 1 : 2, PAR_EDGE_WRAP, below, queue));
    REFUSED(status, "edge mode", stencil_p(x, 3, 4, y, 1, odd ? PAR_EDGE_ZERO : PAR_EDGE_WRAP, below, queue));
    REFUSED(status, "disagree", top_k_p(x, N, odd ? 2 : 3, y, par_discard, par_less, queue));
    REFUSED(status, "count", histogram_p(x, N, 0, N, y, odd ? 2 : 3, queue));
    REFUSED(status, "disagree", scatter_reduce_p(x, N, x, y, odd ? N - 1 : N, par_plus, queue));
    check_blame(0);
}

RANKS_TEST(what_cannot_be_split_is_refused_by_name) {
    int *x = shuffled_ints(N);
    par_queue *refused = queue;
    REFUSED(PAR_ERROR_ARGUMENT, "reverse_p does not run across ranks", reverse_p(TWIN(x), N, queue));
    REFUSED(PAR_ERROR_ARGUMENT, "a recording", par_record(queue));
    REFUSED(PAR_ERROR_ARGUMENT, ".async", par_mpi_queue_create(&refused, group, .async = is_last()));
    CHECK(!refused);
    REFUSED(PAR_ERROR_ARGUMENT, ".repeatable", par_mpi_queue_create(&refused, group, .repeatable = true));
    REFUSED(PAR_ERROR_ARGUMENT, ".threads", par_mpi_queue_create(&refused, group, .threads = is_last() ? -1 : 1));
    check_blame(ranks - 1);
    REFUSED(PAR_ERROR_ARGUMENT, "MPI_COMM_NULL", par_mpi_queue_create(&refused, MPI_COMM_NULL));
}

RANKS_TEST(a_rank_that_leaves_early_hangs_nobody) {
    if (ranks == 1) return;
    par_queue *own;
    int x[N];
    OK(par_mpi_queue_create(&own, group, .backend = USING_SERIAL));
    for (int k = 0; k < 2 && !is_last(); k++) EQUAL(fill_p(x, N, 0, own), PAR_ERROR_ARGUMENT);
    EQUAL(par_queue_destroy(own), is_last() ? PAR_ERROR_ARGUMENT : PAR_OK);
}

RANKS_TEST(the_callers_own_messages_stay_apart) {
    int got = 0, sent = 42, sum, arrived;
    MPI_Request request;
    MPI_Irecv(&got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, group, &request);
    int x[2] = {-rank, rank};
    OK(sort_p(x, 2, queue));
    MPI_Test(&request, &arrived, MPI_STATUS_IGNORE);
    CHECK(!arrived);
    MPI_Send(&sent, 1, MPI_INT, rank, 0, group);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    OK(reduce_p(&got, 1, 0, par_plus, &sum, queue));
    EQUAL(sum, 42 * ranks);
}
