#include "dispatch/ranks/queue.h"

#include "core/error.h"

#include <stdlib.h>

int par_gpu_in_turn(const par_ranks *r) { return r->network.rank_on_host % par_device()->count(); }

static int share_of_cores(const par_network *network) {
    if (getenv("OMP_NUM_THREADS")) return 0; /* that is for each rank already */
    return (int)par_max64(par_default_threads() / network->sharers, 1);
}

static par_status create(par_call *call, par_queue **out, const par_queue_options *options,
                         const par_network *network) {
    PAR_OR_RETURN(par_create_queue(call, out, options));
    par_queue *queue = *out; // NOLINT(clang-analyzer-core.NullDereference): that call refuses NULL
    if (queue->options.async || queue->options.repeatable)
        return par_fail(call, PAR_ERROR_ARGUMENT, "a queue of several ranks cannot be .%s; leave that option out",
                        queue->options.async ? "async" : "repeatable");
    if (!queue->options.threads) queue->options.threads = share_of_cores(network);

    par_ranks *r = queue->ranks = malloc(sizeof *r + ((size_t)network->size + 1) * sizeof *r->slabs);
    if (!r) return par_fail(call, PAR_ERROR_MEMORY, "there is no host memory left for a queue; free some");
    *r = (par_ranks){*network, .slabs = (int64_t *)(r + 1)};
    return PAR_OK;
}

int par_call_queue_create_on(par_site site, par_queue **out, const par_queue_options *options,
                             const par_network *network) {
    par_call call = {.site = site, .algorithm = "par_mpi_queue_create"};
    if (out) *out = NULL;
    if (network->version != PAR_NETWORK_VERSION)
        return par_report(par_fail(&call, PAR_ERROR_UNAVAILABLE,
                                   "libparallel-mpi is of another release than libparallel; install the two together"));
    if (network->problem) return par_report(par_fail(&call, PAR_ERROR_ARGUMENT, "%s", network->problem));

    par_status status = par_conclude(&call, &(par_ranks){.network = *network}, create(&call, out, options, network));
    if (status == PAR_OK) return PAR_OK;
    if (out && *out) {
        free((*out)->ranks);
        (*out)->ranks = NULL;
        par_queue_destroy(*out);
        *out = NULL;
    }
    network->close(network->context);
    return par_report(status);
}

par_status par_leave_ranks(par_ranks *r, par_status status) {
    const par_call call = {.algorithm = "par_queue_destroy"};
    /* Ranks that have calls left to make would wait for this one for ever, so it stays to refuse them. */
    par_status refused = PAR_OK;
    for (;;) {
        par_status shared = par_conclude(&call, r, PAR_OK);
        if (shared == PAR_OK) break;
        refused = shared;
        if (r->standing == PAR_CUT_OFF) break;
    }
    if (r->standing != PAR_CUT_OFF) status = par_conclude(&call, r, status);
    r->network.close(r->network.context);
    free(r);
    return status == PAR_OK ? refused : status;
}
