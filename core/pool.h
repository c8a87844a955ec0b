/* Scratch memory that is kept between calls: a fresh allocation costs page faults on the host, and far more on a GPU.
 */
#ifndef PAR_POOL_H
#define PAR_POOL_H

#include "core/call.h"

typedef struct par_pool {
    void *(*obtain)(struct par_pool *, size_t bytes);
    void (*give_up)(struct par_pool *, void *memory);
    size_t limit;      /* on everything that it has obtained */
    size_t idle_limit; /* on what it keeps unused */
    size_t total, idle_total;
    struct par_block *idle; /* most recently used first */
} par_pool;

typedef struct par_block {
    struct par_block *next;
    par_pool *pool;
    void *memory;
    size_t size;
} par_block;

extern par_pool par_host_pool;

/* A block of at least that size, or NULL. A running step may take one for work that it can do without, such as a
 * second thread's, and returns it before it ends. */
par_block *par_pool_take(par_pool *pool, size_t bytes);

/* Returns a list of blocks, each to its pool. */
void par_pool_return(par_block *blocks);

/* Gives up idle blocks, least recently used first, until at most `keep` bytes are idle. */
void par_pool_trim(par_pool *pool, size_t keep);

/* Makes the scratch that was taken since call->held was `mark` spare. */
void par_release_scratch(par_call *call, par_block *mark);

/* Aligned host memory for free(), on huge pages if it is large. */
void *par_host_alloc(size_t bytes);

#endif
