/* The table of core/network.h, on a duplicate of the caller's communicator. */
#include "core/network.h"

#include <limits.h>
#include <parallel_mpi.h>
#include <sched.h>
#include <stdalign.h>
#include <stdlib.h>

#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

/* MPI counts in int. The tests set a lower limit, to reach what lies beyond it. */
#ifndef PAR_MPI_MOST
#define PAR_MPI_MOST INT_MAX
#endif

_Static_assert(sizeof(MPI_Request) <= sizeof(uint64_t) && alignof(MPI_Request) <= alignof(uint64_t),
               "a message's handle holds its request");

typedef struct {
    MPI_Comm comm;
    int size;
    int *counts, *offsets; /* for each rank */
    int room[];
} group;

static const char after_the_end[] = "MPI_Finalize has been called";

static bool has_ended(void) {
    int ended;
    return MPI_Finalized(&ended) != MPI_SUCCESS || ended;
}

/* MPI returns an error only if the communicator's handler lets it. */
static const char *problem_of(int code) {
    static _Thread_local char text[MPI_MAX_ERROR_STRING];
    if (code == MPI_SUCCESS) return NULL;
    return MPI_Error_string(code, text, &(int){0}) == MPI_SUCCESS ? text : "an unknown error";
}

static int at_most(int64_t count) { return count < PAR_MPI_MOST ? (int)count : PAR_MPI_MOST; }

static const char *combine(void *context, par_combination how, int64_t *words, int64_t count) {
    const group *g = context;
    if (has_ended()) return after_the_end;
    int code = MPI_SUCCESS;
    for (int64_t done = 0; done < count && code == MPI_SUCCESS; done += PAR_MPI_MOST)
        code = MPI_Allreduce(MPI_IN_PLACE, words + done, at_most(count - done), MPI_INT64_T,
                             how == PAR_SUM ? MPI_SUM : MPI_MAX, g->comm);
    return problem_of(code);
}

/* The bytes of [from, from + count) that lie before `end`. */
static int part_before(int64_t end, int64_t from, int count) {
    return end <= from ? 0 : end - from < count ? (int)(end - from) : count;
}

static const char *gather(void *context, void *all, const int64_t *starts, int element_size) {
    group *g = context;
    if (!starts) return problem_of(MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, all, element_size, MPI_BYTE, g->comm));
    int code = MPI_SUCCESS;
    for (int64_t done = 0, bytes = starts[g->size] * element_size; done < bytes && code == MPI_SUCCESS;
         done += PAR_MPI_MOST) {
        for (int k = 0; k < g->size; k++) {
            g->offsets[k] = part_before(starts[k] * element_size, done, at_most(bytes - done));
            g->counts[k] = part_before(starts[k + 1] * element_size, done, at_most(bytes - done)) - g->offsets[k];
        }
        code = MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_BYTE, (char *)all + done, g->counts, g->offsets, MPI_BYTE, g->comm);
    }
    return problem_of(code);
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it loses the requests between the two loops
static const char *exchange(void *context, par_message *messages, int count) {
    const group *g = context;
    int code = MPI_SUCCESS, started = 0;
    for (; started < count; started++) {
        par_message *m = &messages[started];
        MPI_Request *request = (MPI_Request *)&m->handle;
        code = m->outgoing ? MPI_Isend(m->data, m->bytes, MPI_BYTE, m->peer, 0, g->comm, request)
                           : MPI_Irecv(m->data, m->bytes, MPI_BYTE, m->peer, 0, g->comm, request);
        if (code != MPI_SUCCESS) break;
    }
    for (int k = 0; k < started; k++) {
        int ended = MPI_Wait((MPI_Request *)&messages[k].handle, MPI_STATUS_IGNORE);
        if (code == MPI_SUCCESS) code = ended;
    }
    return problem_of(code);
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

static void close_group(void *context) {
    group *g = context;
    if (!has_ended()) MPI_Comm_free(&g->comm);
    free(g);
}

static bool is_cuda_aware(void) {
#if defined(MPIX_GPU_SUPPORT_CUDA)
    int aware;
    return MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &aware) == MPI_SUCCESS && aware;
#elif defined(MPIX_CUDA_AWARE_SUPPORT) && MPIX_CUDA_AWARE_SUPPORT
    return MPIX_Query_cuda_support();
#else
    return false;
#endif
}

/* mpirun may have bound each rank to a core, or several to a socket, so the ranks of a host count who may run where. */
static int look_at_host(MPI_Comm comm, par_network *network) {
    cpu_set_t own;
    if (sched_getaffinity(0, sizeof own, &own)) CPU_ZERO(&own);
    int users[CPU_SETSIZE];
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++) users[cpu] = CPU_ISSET(cpu, &own) != 0;

    MPI_Comm host;
    int code = MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    if (code != MPI_SUCCESS) return code;
    MPI_Comm_rank(host, &network->rank_on_host);
    code = MPI_Allreduce(MPI_IN_PLACE, users, CPU_SETSIZE, MPI_INT, MPI_SUM, host);
    MPI_Comm_free(&host);
    network->sharers = 1;
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &own) && users[cpu] > network->sharers) network->sharers = users[cpu];
    return code;
}

static const char *unfit(MPI_Comm comm) {
    int started, joins_two;
    if (MPI_Initialized(&started) != MPI_SUCCESS || !started || has_ended())
        return "MPI is not running; make the queue between MPI_Init_thread and MPI_Finalize";
    if (comm == MPI_COMM_NULL) return "the communicator is MPI_COMM_NULL; pass one that this rank belongs to";
    if (MPI_Comm_test_inter(comm, &joins_two) != MPI_SUCCESS || joins_two)
        return "the communicator is no intracommunicator; pass MPI_COMM_WORLD, or one that is split from it";
    return NULL;
}

static const char *open_group(MPI_Comm callers, par_network *network) {
    static const char no_room[] = "a rank has no room for another communicator; destroy a queue, or free memory";
    MPI_Comm comm;
    if (MPI_Comm_dup(callers, &comm) != MPI_SUCCESS) return no_room;
    MPI_Comm_rank(comm, &network->rank);
    MPI_Comm_size(comm, &network->size);
    group *g = malloc(sizeof *g + 2 * (size_t)network->size * sizeof *g->room);
    int failed = look_at_host(comm, network) != MPI_SUCCESS || !g;
    if (MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MAX, comm) != MPI_SUCCESS || failed || !g) {
        MPI_Comm_free(&comm);
        free(g);
        return no_room;
    }
    *g = (group){comm, network->size, g->room, g->room + network->size};
    network->context = g;
    network->reaches_device = is_cuda_aware();
    return NULL;
}

int par_call_mpi_queue_create(par_site site, par_queue **queue, MPI_Comm comm, const par_queue_options *options) {
    par_network network = {PAR_NETWORK_VERSION, unfit(comm),          .combine = combine,
                           .gather = gather,    .exchange = exchange, .close = close_group};
    if (!network.problem) network.problem = open_group(comm, &network);
    return par_call_queue_create_on(site, queue, options, &network);
}
