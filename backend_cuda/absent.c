/* Stands in for the CUDA backend in a build without it. No call gets a lane here, so what needs one only refuses. */
#include "core/backend.h"
#include "core/device.h"

static const char *absence(void) {
    return "this libparallel was built without CUDA; install the CUDA Toolkit, and rebuild it with -Dcuda=enabled";
}

const par_backend_table par_cuda_backend = {.id = USING_CUDA, .absence = absence};

static par_status refuse(const par_call *call) { return par_fail(call, PAR_ERROR_UNAVAILABLE, "%s", absence()); }

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter)
bool par_gpu_memory_exists(void) { return false; }
par_place par_gpu_place(const void *pointer, par_home *home) { return PAR_HOST; }
bool par_gpu_in_use(void) { return false; }
par_status par_gpu_queue_create(par_call *call, par_gpu_queue **queue, par_home home, void *stream) {
    return refuse(call);
}
par_status par_gpu_queue_wait(par_call *call, par_gpu_queue *queue) { return refuse(call); }
void par_gpu_queue_destroy(par_gpu_queue *queue) {}
bool par_gpu_wait_for_queues(void) { return false; }
par_status par_gpu_open(par_call *call, par_gpu_queue *queue, par_home home) { return refuse(call); }
par_status par_gpu_wait(par_call *call) { return refuse(call); }
par_status par_gpu_close(par_call *call, bool detach) { return refuse(call); }
int par_gpu_device(const par_call *call) { return -1; }
size_t par_gpu_capacity(const par_call *call) { return 0; }
struct par_pool *par_gpu_pool(par_call *call, par_place place) {
    return NULL;
}
par_status par_gpu_alloc(par_call *call, par_place place, size_t bytes, void **memory) { return refuse(call); }
bool par_gpu_free(void *memory) { return false; }
void par_gpu_trim(void) {}
par_status par_gpu_copy(par_call *call, par_stage stage, void *to, const void *from, size_t bytes) {
    return refuse(call);
}
par_status par_gpu_mark(par_call *call, par_stage stage, int slot) { return refuse(call); }
par_status par_gpu_await(par_call *call, par_stage stage, int slot) { return refuse(call); }
par_status par_gpu_follow(par_call *call, par_stage stage, int slot) { return refuse(call); }
par_status par_gpu_move(par_call *call, const par_layout *to, const par_layout *from, par_type type, int64_t count) {
    return refuse(call);
}
par_status par_gpu_compile_check(par_call *call, par_definition *function) { return refuse(call); }
// NOLINTEND(misc-unused-parameters,readability-non-const-parameter)
