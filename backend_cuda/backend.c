#include "backend_cuda/jit/compile.h"
#include "backend_cuda/primitives.h"
#include "backend_cuda/runtime/driver.h"
#include "core/device.h"

const par_backend_table par_cuda_backend = {
    .id = USING_CUDA,
    .absence = par_driver_absence,
    .map = par_cuda_map,
    .stencil = par_cuda_stencil,
    .reduce = par_cuda_reduce,
    .extreme = par_cuda_extreme,
    .find = par_cuda_find,
    .histogram = par_cuda_histogram,
    .scan = par_cuda_scan,
    .select = par_cuda_select,
    .sort = par_cuda_sort,
    .merge = par_cuda_merge,
    .set = par_cuda_set,
};

par_status par_gpu_compile_check(par_call *call, par_definition *function) {
    return par_compile_function(call, function);
}
