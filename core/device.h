/* What dispatch needs of the GPU besides its primitives: where memory lives, streams, and transfers. The CPU backends
 * use it too, to reach device memory. */
#ifndef PAR_DEVICE_H
#define PAR_DEVICE_H

#include "core/call.h"

/* The context and GPU that own some memory. Either may be unknown: NULL and -1. A context without a GPU is that of
 * pinned or managed memory, which any context can use. */
typedef struct {
    void *context;
    int device;
} par_home;

/* Whether any pointer might be other than plain host memory. This never starts CUDA. */
bool par_gpu_memory_exists(void);
par_place par_gpu_place(const void *pointer, par_home *home);

/* Whether a call on host memory would find a context that is running already, and has not faulted. */
bool par_gpu_in_use(void);

/* A queue's stream, and what its unfinished calls still hold. */
typedef struct par_gpu_queue par_gpu_queue;

par_status par_gpu_queue_create(par_call *call, par_gpu_queue **queue, par_home home, void *stream);
par_status par_gpu_queue_wait(par_call *call, par_gpu_queue *queue);
void par_gpu_queue_destroy(par_gpu_queue *queue);

/* Waits for what all queues have enqueued, and leaves their errors for them to report. Returns whether there was any.
 */
bool par_gpu_wait_for_queues(void);

/* Gives the call a lane, on the queue's stream or else on the legacy default stream, and makes its context current.
 * Without a queue, the unfinished work of all queues is waited for. */
par_status par_gpu_open(par_call *call, par_gpu_queue *queue, par_home home);
par_status par_gpu_wait(par_call *call);

/* Takes back the lane and restores the context. With `detach`, the call's work may go on, and its queue keeps the
 * scratch; otherwise the work is waited for. */
par_status par_gpu_close(par_call *call, bool detach);

int par_gpu_device(const par_call *call);

/* The most device memory that scratch could take. */
size_t par_gpu_capacity(const par_call *call);
struct par_pool *par_gpu_pool(par_call *call, par_place place);

/* For the user. par_gpu_free returns false if the memory is not CUDA's. */
par_status par_gpu_alloc(par_call *call, par_place place, size_t bytes, void **memory);
bool par_gpu_free(void *memory);
void par_gpu_trim(void);

/* A lane has three streams, so that chunks go up, are computed and come down at the same time. Primitives run on the
 * middle one. A mark is a point in a stream; there is one per stream and slot. */
typedef enum { PAR_UP, PAR_COMPUTE, PAR_DOWN, PAR_STAGES } par_stage;
enum { PAR_SLOTS = 3 };

par_status par_gpu_copy(par_call *call, par_stage stage, void *to, const void *from, size_t bytes);
par_status par_gpu_mark(par_call *call, par_stage stage, int slot);
par_status par_gpu_await(par_call *call, par_stage stage, int slot);  /* the host waits */
par_status par_gpu_follow(par_call *call, par_stage stage, int slot); /* the compute stream waits */

/* Copies elements between any layouts in memory that the GPU can address, with no NVRTC. */
par_status par_gpu_move(par_call *call, const par_layout *to, const par_layout *from, par_type type, int64_t count);

par_status par_gpu_compile_check(par_call *call, par_definition *function);

#endif
