/* Where a pointer's memory lives, and the user's allocations. */
#include "backend_cuda/runtime/lane.h"
#include "core/lock.h"

#include <errno.h>
#include <search.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The driver cannot say what is its own once it is lost, so the library remembers what it gave out. */
typedef struct {
    void *memory;
    par_place place;
    par_context *context;
} allocation;

static void *allocations;
static atomic_bool ever_allocated;

static int by_address(const void *a, const void *b) {
    uintptr_t x = (uintptr_t)((const allocation *)a)->memory, y = (uintptr_t)((const allocation *)b)->memory;
    return (x > y) - (x < y);
}

bool par_gpu_memory_exists(void) { return par_driver_running() || par_driver_lost(); }

/* Without the driver, device memory shows as addresses that the host cannot read. The kernel reads a signal mask before
 * it refuses the operation on it, and sandboxes allow this call where they forbid process_vm_readv. */
static bool is_unreadable(const void *pointer) {
    enum { NO_OPERATION = -1, MASK_BYTES = 8 };
    uintptr_t mask = (uintptr_t)pointer / MASK_BYTES * MASK_BYTES;
    return syscall(SYS_rt_sigprocmask, NO_OPERATION, mask, NULL, (size_t)MASK_BYTES) < 0 && errno == EFAULT;
}

par_place par_gpu_place(const void *pointer, par_home *home) {
    CUpointer_attribute names[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                   CU_POINTER_ATTRIBUTE_CONTEXT, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    unsigned type = 0, managed = 0;
    void *answers[] = {&type, &managed, &home->context, &home->device};
    if (par_driver_lost() || par_driver.cuPointerGetAttributes(4, names, answers, (CUdeviceptr)pointer) != CUDA_SUCCESS)
        return is_unreadable(pointer) ? PAR_DEVICE : PAR_HOST;
    return managed                        ? PAR_MANAGED
           : type == CU_MEMORYTYPE_DEVICE ? PAR_DEVICE
           : type == CU_MEMORYTYPE_HOST   ? PAR_PINNED
                                          : PAR_HOST;
}

/* The allocation that started at `memory`, which is now forgotten, or NULL. */
static allocation *forget(void *memory) {
    allocation key = {.memory = memory};
    par_lock();
    allocation **found = tfind(&key, &allocations, by_address), *a = found ? *found : NULL;
    if (a) tdelete(&key, &allocations, by_address);
    par_unlock();
    return a;
}

static bool remember(allocation made) {
    free(forget(made.memory)); /* the program may have freed it through CUDA */
    allocation *a = malloc(sizeof *a);
    if (!a) return false;
    *a = made;
    ever_allocated = true;
    par_lock();
    bool added = tsearch(a, &allocations, by_address);
    par_unlock();
    if (!added) free(a);
    return added;
}

par_status par_gpu_alloc(par_call *call, par_place place, size_t bytes, void **memory) {
    par_pool *pool = par_gpu_pool(call, place);
    void *made = pool->obtain(pool, bytes ? bytes : 1);
    if (!made) {
        PAR_OR_RETURN(par_gpu_wait(call)); /* the cause may be an earlier fault */
        par_pool_trim(pool, 0);
        made = pool->obtain(pool, bytes ? bytes : 1);
    }
    if (made && remember((allocation){made, place, call->lane->context})) {
        *memory = made;
        return PAR_OK;
    }
    if (made) pool->give_up(pool, made);
    return par_fail(call, PAR_ERROR_MEMORY, "there is no room for %zu bytes of %s memory; free some, or ask for less",
                    bytes, place == PAR_DEVICE ? "device" : "pinned");
}

static void wait_for_work(CUcontext handle) {
    par_gpu_wait_for_all_queues();
    par_wait_for_legacy_stream(handle);
}

/* Memory that the program got from CUDA by itself. What it has merely registered is not the driver's to free. */
static bool free_foreign(void *memory) {
    par_home home = {NULL, -1};
    par_place place = par_gpu_memory_exists() ? par_gpu_place(memory, &home) : PAR_HOST;
    CUcontext handle;
    par_visit visit;
    if (place == PAR_HOST) return false;
    if (par_driver_lost() || par_choose_context(NULL, home, &handle) != PAR_OK ||
        par_enter_context(handle, &visit) != CUDA_SUCCESS)
        return true;
    wait_for_work(handle);
    CUresult result =
        place == PAR_PINNED ? par_driver.cuMemFreeHost(memory) : par_driver.cuMemFree((CUdeviceptr)memory);
    par_leave_context(visit);
    return place != PAR_PINNED || result != CUDA_ERROR_INVALID_VALUE;
}

bool par_gpu_free(void *memory) {
    allocation *a = ever_allocated ? forget(memory) : NULL;
    if (!a) return free_foreign(memory);
    if (par_context_exists(a->context)) {
        par_pool *pool = a->place == PAR_PINNED ? &a->context->pinned_pool : &a->context->device_pool;
        wait_for_work(a->context->handle);
        pool->give_up(pool, memory);
    }
    free(a);
    return true;
}

void par_gpu_trim(void) {
    if (!par_driver_running()) return;
    par_gpu_wait_for_all_queues();
    for (par_context *context = par_contexts(); context; context = context->next) {
        if (par_context_exists(context)) par_wait_for_legacy_stream(context->handle);
        par_trim_lanes(context);
        par_pool_trim(&context->device_pool, 0);
        par_pool_trim(&context->pinned_pool, 0);
    }
}
