/* The slots of the backend's par_device_table; core/device.h says what each does. */
#ifndef PAR_CUDA_DEVICE_H
#define PAR_CUDA_DEVICE_H

#include "core/device.h"

/* memory.c */
bool par_gpu_memory_exists(void);
par_place par_gpu_place(const void *pointer, par_home *home);
par_status par_gpu_alloc(par_call *call, par_place place, size_t bytes, void **memory);
bool par_gpu_free(void *memory);
void par_gpu_trim(void);

/* context.c */
bool par_gpu_in_use(void);

/* queue.c */
par_status par_gpu_create_queue(par_call *call, par_device_queue **queue, par_home home, void *stream);
par_status par_gpu_wait_for_queue(par_call *call, par_device_queue *queue);
void par_gpu_destroy_queue(par_device_queue *queue);
bool par_gpu_wait_for_all_queues(void);
par_status par_gpu_open(par_call *call, par_device_queue *queue, par_home home);
par_status par_gpu_close(par_call *call, bool detach);

/* graph.c */
par_status par_gpu_open_graph(par_call *call, par_device_queue *queue, par_device_graph **graph);
par_status par_gpu_capture(par_call *call, par_step *step, par_capture_aim aim);
par_status par_gpu_launch_graph(par_call *call, const par_device_graph *graph);
void par_gpu_destroy_graph(par_device_graph *graph);

/* lane.c */
size_t par_gpu_capacity(const par_call *call);
struct par_pool *par_gpu_pool(par_call *call, par_place place);
int par_gpu_ordinal(const par_call *call);
par_status par_gpu_wait(par_call *call);
par_status par_gpu_prepare_streams(par_call *call);
par_status par_gpu_copy(par_call *call, par_stream_id stream, void *to, const void *from, size_t bytes);
par_status par_gpu_mark(par_call *call, par_stream_id stream, int slot);
par_status par_gpu_await(par_call *call, par_stream_id stream, int slot);
par_status par_gpu_follow(par_call *call, par_stream_id stream, int slot);

#endif
