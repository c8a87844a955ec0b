#include "backend_cuda/jit/compile.h"
#include "backend_cuda/jit/hazard.h"
#include "backend_cuda/jit/nvrtc.h"
#include "backend_cuda/primitives.h"
#include "backend_cuda/runtime/device.h"
#include "backend_cuda/runtime/driver.h"

static par_status compile_check(par_call *call, par_definition *function) {
    return par_compile_function(call, function);
}

static bool can_compile(void) { return par_describe_nvrtc(NULL, 0); }

static int count(void) {
    int gpus;
    return par_driver.cuDeviceGetCount(&gpus) == CUDA_SUCCESS && gpus > 0 ? gpus : 1;
}

static const par_device_table device = {
    .memory_exists = par_gpu_memory_exists,
    .place = par_gpu_place,
    .alloc = par_gpu_alloc,
    .free = par_gpu_free,
    .trim = par_gpu_trim,
    .capacity = par_gpu_capacity,
    .pool = par_gpu_pool,
    .count = count,
    .create_queue = par_gpu_create_queue,
    .wait_for_queue = par_gpu_wait_for_queue,
    .destroy_queue = par_gpu_destroy_queue,
    .wait_for_all_queues = par_gpu_wait_for_all_queues,
    .in_use = par_gpu_in_use,
    .open = par_gpu_open,
    .ordinal = par_gpu_ordinal,
    .wait = par_gpu_wait,
    .close = par_gpu_close,
    .open_graph = par_gpu_open_graph,
    .capture = par_gpu_capture,
    .launch = par_gpu_launch_graph,
    .destroy_graph = par_gpu_destroy_graph,
    .prepare_move = par_cuda_move,
    .prepare_streams = par_gpu_prepare_streams,
    .copy = par_gpu_copy,
    .mark = par_gpu_mark,
    .await = par_gpu_await,
    .follow = par_gpu_follow,
    .compile_check = compile_check,
    .can_compile = can_compile,
    .hazard = par_hazard_of,
};

const par_backend_table par_cuda_backend = {
    .id = USING_CUDA,
    .device = &device,
    .absence = par_driver_absence,
    .map = par_cuda_map,
    .reduce = par_cuda_reduce,
    .extreme = par_cuda_extreme,
    .find = par_cuda_find,
    .sift = par_cuda_sift,
    .scatter = par_cuda_scatter,
    .scan = par_cuda_scan,
    .reduce_along = par_cuda_reduce_along,
    .extreme_along = par_cuda_extreme_along,
    .scan_along = par_cuda_scan_along,
    .segmented_reduce = par_cuda_segmented_reduce,
    .select = par_cuda_select,
    .sort = par_cuda_sort,
    .merge = par_cuda_merge,
    .set = par_cuda_set,
};
