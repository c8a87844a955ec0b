#include "backend_cuda/runtime/driver.h"

#include "backend_cuda/build_facts.h"
#include "core/call.h"
#include "core/lock.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LIBRARY "libcuda.so.1"

par_driver_table par_driver;

static atomic_bool bound, starting, running, forked;
static const char *_Atomic lost;
static atomic_int version;
static char problem[320];

static const char lost_to_fork[] =
    "CUDA does not survive a fork once the parent has started it; fork before any use of "
    "CUDA, or exec in the child";

/* Fills the table. Returns the name of a function that the driver lacks, or NULL. */
static const char *bind_functions(void *library) {
    par_driver_table table;
/* cuda.h's macros turn many names into those of later versions. */
#define BIND(name) BIND_VERSION(name)
#define BIND_VERSION(name) \
    if (!(*(void **)&table.name = dlsym(library, #name))) return #name;
    PAR_DRIVER_FUNCTIONS(BIND)
    par_lock();
    if (!bound) par_driver = table;
    bound = true;
    par_unlock();
    return NULL;
}

typedef struct {
    unsigned long long loads_before, loads;
    bool found;
} driver_search;

static int look_for_driver(struct dl_phdr_info *library, size_t size, void *context) {
    driver_search *search = context;
    (void)size;
    search->loads = library->dlpi_adds;
    if (search->loads == search->loads_before) return 1;
    search->found = strstr(library->dlpi_name, "libcuda.so");
    return search->found;
}

/* Whether the program has loaded the driver. A dlopen that misses is slow, waits for other threads' constructors and
 * changes dlerror, so the loader's list is read first, whenever it has grown. */
static bool bind_if_loaded(void) {
    static _Atomic unsigned long long checked;
    driver_search search = {.loads_before = checked};
    par_lock(); /* so that no fork leaves the loader's lock taken */
    dl_iterate_phdr(look_for_driver, &search);
    par_unlock();
    void *library = search.found ? dlopen(LIBRARY, RTLD_NOLOAD | RTLD_LAZY) : NULL;
    if (library) bind_functions(library);
    if (search.loads != search.loads_before) checked = search.loads;
    return bound;
}

bool par_driver_running(void) {
    if (lost) return false;
    if (running) return true;
    CUcontext context;
    if (!(bound || bind_if_loaded()) || par_driver.cuCtxGetCurrent(&context) != CUDA_SUCCESS) return false;
    running = true;
    return true;
}

bool par_driver_lost(void) { return lost; }

int par_driver_version(void) { return version; }

#define GIVE_UP(...)                                          \
    do {                                                      \
        (void)snprintf(problem, sizeof problem, __VA_ARGS__); \
        return;                                               \
    } while (0)

/* A driver serves every toolkit of its own major version. */
enum { OLDEST_DRIVER = CUDA_VERSION < 13000 ? 12040 : CUDA_VERSION / 1000 * 1000 };

static int newest_architecture(int devices) {
    int newest = 0;
    for (CUdevice device = 0; device < devices; device++) {
        int major = 0, minor = 0;
        par_driver.cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
        par_driver.cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
        newest = (int)par_max64(newest, 10 * major + minor);
    }
    return newest;
}

static void load_and_start(void) {
    void *library = dlopen(LIBRARY, RTLD_LAZY);
    if (!library) GIVE_UP("there is no NVIDIA driver (" LIBRARY " was not found); install one to use a GPU");
    const char *missing = bind_functions(library);
    int devices = 0, found = 0;
    if (!missing) par_driver.cuDriverGetVersion(&found);
    if (found < OLDEST_DRIVER)
        GIVE_UP("the NVIDIA driver is too old for this build of libparallel; upgrade to one for CUDA %d.%d or later",
                OLDEST_DRIVER / 1000, OLDEST_DRIVER % 1000 / 10);
    version = found;
    CUresult result = par_driver.cuInit(0);
    if (result == CUDA_SUCCESS) result = par_driver.cuDeviceGetCount(&devices);
    if (result == CUDA_ERROR_NOT_INITIALIZED && forked) GIVE_UP("%s", lost_to_fork);
    if (result == CUDA_ERROR_NO_DEVICE || (result == CUDA_SUCCESS && !devices))
        GIVE_UP("no GPU is visible; check nvidia-smi and CUDA_VISIBLE_DEVICES");
    if (result != CUDA_SUCCESS)
        GIVE_UP("the NVIDIA driver did not start (%s); check nvidia-smi", par_driver_error_text(result));
    running = true;
    par_driver_watch_exit();
    int newest = newest_architecture(devices);
    if (newest < PAR_OLDEST_GPU)
        GIVE_UP("the GPU is an sm_%d, and this build of libparallel needs sm_%d or later; %s", newest, PAR_OLDEST_GPU,
                newest < 70   ? "use a later GPU"
                : newest < 75 ? "build it with CUDA 12"
                              : "add the GPU to -Dgpu_architectures");
}

static void start(void) {
    starting = true;
    load_and_start();
    starting = false;
}

const char *par_driver_absence(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!lost) pthread_once(&once, start);
    return lost ? lost : *problem ? problem : NULL;
}

static void note_exit(void) { lost = "the process is exiting, and CUDA is shutting down; make the call before exit"; }

void par_driver_watch_exit(void) { (void)atexit(note_exit); }

static void note_fork(void) {
    forked = true;
    /* A thread that was starting the driver has left its locks taken. */
    if (starting || running) lost = lost_to_fork;
}

/* The program may have started CUDA by itself, and only the parent can ask. */
static void before_fork(void) { par_driver_running(); }

/* This runs after lock.c's constructor, so before_fork is called while the lock is still free. */
__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(before_fork, NULL, note_fork); }
