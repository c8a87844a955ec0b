/* What dispatch needs of a library that passes messages between ranks. It is all that libparallel-mpi and libparallel
 * share, and a change to it takes a new PAR_NETWORK_VERSION.
 *
 * Each function returns NULL, or else what went wrong. None takes memory of its own, so only the network can make it
 * fail. */
#ifndef PAR_NETWORK_H
#define PAR_NETWORK_H

#include <parallel.h>

enum { PAR_NETWORK_VERSION = 1 };

/* Messages from one rank to another arrive in the order in which they were listed. */
typedef struct {
    void *data;
    int bytes, peer;
    bool outgoing;
    uint64_t handle; /* the network's own */
} par_message;

typedef enum { PAR_LARGEST, PAR_SUM } par_combination;

typedef struct {
    uint32_t version;
    const char *problem; /* if set, there is no network, and this is the cause and the remedy */
    int rank, size;
    int rank_on_host;
    int sharers;         /* the ranks that may run on this one's cores, itself included */
    bool reaches_device; /* whether messages may lie in device memory */
    void *context;

    /* Collective. Each word becomes the largest or the sum of that word on all ranks. */
    const char *(*combine)(void *context, par_combination how, int64_t *words, int64_t count);
    /* Collective. Rank k has the elements of `all` from starts[k] up to starts[k + 1], and gets the others. Without
     * `starts`, it has element k. */
    const char *(*gather)(void *context, void *all, const int64_t *starts, int element_size);
    /* Starts all the messages, and waits for them. Their peers do likewise. */
    const char *(*exchange)(void *context, par_message *messages, int count);
    /* Collective. */
    void (*close)(void *context);
} par_network;

/* par_queue_create on all ranks together. The network is closed with the queue, or at once if there is none. */
PAR_API_ int par_call_queue_create_on(par_site site, par_queue **queue, const par_queue_options *options,
                                      const par_network *network);

#endif
