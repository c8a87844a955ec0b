#include "own_cuda.h"

#include <dlfcn.h>
#include <stdatomic.h>

enum { THREADS = 256, MAPPED = 2, BUFFER_ID = 7 };

struct own_cuda cu;

/* One block. Its first thread watches the signals and the clock. */
static const char late_fill_ptx[] =
    ".version 6.3\n"
    ".target sm_75\n"
    ".address_size 64\n"
    ".visible .entry late_fill(.param .u64 p_ones, .param .u64 p_n, .param .u64 p_signals, .param .u64 p_patience) {\n"
    "    .reg .pred %helper, %go;\n"
    "    .reg .u32 %thread, %threads, %word;\n"
    "    .reg .u64 %ones, %n, %signals, %deadline, %now, %i, %step, %at;\n"
    "    ld.param.u64 %ones, [p_ones];\n"
    "    ld.param.u64 %n, [p_n];\n"
    "    ld.param.u64 %signals, [p_signals];\n"
    "    ld.param.u64 %deadline, [p_patience];\n"
    "    mov.u32 %thread, %tid.x;\n"
    "    mov.u32 %threads, %ntid.x;\n"
    "    cvt.u64.u32 %i, %thread;\n"
    "    cvt.u64.u32 %step, %threads;\n"
    "    setp.ne.u32 %helper, %thread, 0;\n"
    "    @%helper bra READY;\n"
    "    mov.u64 %now, %globaltimer;\n"
    "    add.u64 %deadline, %deadline, %now;\n"
    "IDLE:\n"
    "    ld.volatile.u32 %word, [%signals];\n"
    "    mov.u64 %now, %globaltimer;\n"
    "    setp.eq.u32 %go, %word, 0;\n"
    "    setp.lt.and.u64 %go, %now, %deadline, %go;\n"
    "    @%go bra IDLE;\n"
    "READY:\n"
    "    barrier.sync 0;\n"
    "    mov.u32 %word, 1;\n"
    "FILL:\n"
    "    setp.lt.u64 %go, %i, %n;\n"
    "    mad.lo.u64 %at, %i, 4, %ones;\n"
    "    @%go st.u32 [%at], %word;\n"
    "    add.u64 %i, %i, %step;\n"
    "    @%go bra FILL;\n"
    "    barrier.sync 0;\n"
    "    @!%helper st.volatile.u32 [%signals + 4], %word;\n"
    "    ret;\n"
    "}\n";

static struct { atomic_uint released, finished; } * signals;

void load_cuda(void) {
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    if (!driver) skip_test();
#define BIND(name, version, ...) CHECK(*(void **)&cu.name = dlsym(driver, "cu" #name #version));
    OWN_CUDA_FUNCTIONS(BIND)
}

int start_cuda(void) {
    int devices = 0;
    load_cuda();
    if (cu.Init(0) != 0 || cu.DeviceGetCount(&devices) != 0 || !devices) skip_test();
    return devices;
}

void use_primary_context(void) {
    void *context;
    start_cuda();
    CU(DevicePrimaryCtxRetain(&context, 0));
    CU(CtxSetCurrent(context));
}

void *current_context(void) {
    void *context;
    CU(CtxGetCurrent(&context));
    return context;
}

bool primary_context_is_active(int device) {
    unsigned flags;
    int active;
    CU(DevicePrimaryCtxGetState(device, &flags, &active));
    return active;
}

bool cuda_knows(const void *pointer) {
    unsigned long long id;
    return cu.PointerGetAttribute(&id, BUFFER_ID, pointer) == 0;
}

void start_late_fill(void *stream, int *ones, size_t n, unsigned milliseconds) {
    static void *module, *kernel;
    if (!kernel) {
        CU(MemHostAlloc(&signals, sizeof *signals, MAPPED));
        CU(ModuleLoadData(&module, late_fill_ptx));
        CU(ModuleGetFunction(&kernel, module, "late_fill"));
    }
    signals->released = signals->finished = 0;
    uint64_t nanoseconds = milliseconds * UINT64_C(1000000);
    CU(LaunchKernel(kernel, 1, 1, 1, THREADS, 1, 1, 0, stream, (void *[]){&ones, &n, &signals, &nanoseconds}, NULL));
}

void release_late_fill(void) { signals->released = 1; }

bool late_fill_has_finished(void) { return signals->finished; }
