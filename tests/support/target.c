#include "support/target.h"

#include "support/check.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { BLOCK_ALIGNMENT = 256, MOST_BLOCKS = 256, SLAB_BYTES = 32 << 20, MANAGED_LARGEST = 40001 };

test_target target;
par_queue *queue;
const char *const memory_names[] = {"host", "pinned", "device", "managed"};

/* The driver takes milliseconds to allocate, so blocks are cut from one slab of each kind while it has room. */
static char *slabs[MEMORY_KINDS];
static size_t slab_used;
static void *own_blocks[MOST_BLOCKS];
static size_t own_block_count;

static struct {
    char *start;
    size_t bytes;
} mappings[MOST_BLOCKS];
static size_t mapping_count;

size_t number_from_environment(const char *name, size_t otherwise) {
    const char *text = getenv(name);
    return text && *text ? strtoull(text, NULL, 0) : otherwise;
}

static bool needs_gpu(test_target t) { return t.backend == USING_CUDA || t.memory != HOST; }

const char *target_name(test_target t) {
    static char name[40];
    snprintf(name, sizeof name, "%s%.0d/%s", par_backend_name(t.backend), t.threads, memory_names[t.memory]);
    return name;
}

static bool has_word(const char *list, const char *word) {
    for (size_t length; *list; list += length + strspn(list + length, ", ")) {
        length = strcspn(list, ", ");
        if (length == strlen(word) && strncmp(list, word, length) == 0) return true;
    }
    return false;
}

bool target_is_wanted(test_target t) {
    const char *list = getenv("PAR_TEST_TARGETS");
    return !list || !*list || has_word(list, needs_gpu(t) ? "gpu" : "cpu") ||
           has_word(list, par_backend_name(t.backend)) || has_word(list, memory_names[t.memory]) ||
           has_word(list, target_name(t));
}

bool passes_filter(const char *name) {
    const char *filter = getenv("PAR_TEST_FILTER");
    char pattern[200];
    snprintf(pattern, sizeof pattern, "*%s*", filter ? filter : "");
    return fnmatch(pattern, name, 0) == 0;
}

/* The library has no call for managed memory, so this asks the driver, in GPU 0's primary context. */
static void *allocate_managed(size_t bytes) {
    enum { ATTACH_GLOBAL = 1 };
    void *driver = dlopen("libcuda.so.1", RTLD_NOW), *context = NULL;
    if (!driver) return NULL;
    int (*retain)(void **, int) = (int (*)(void **, int))dlsym(driver, "cuDevicePrimaryCtxRetain");
    int (*push)(void *) = (int (*)(void *))dlsym(driver, "cuCtxPushCurrent_v2");
    int (*pop)(void **) = (int (*)(void **))dlsym(driver, "cuCtxPopCurrent_v2");
    int (*allocate)(uint64_t *, size_t, unsigned) =
        (int (*)(uint64_t *, size_t, unsigned))dlsym(driver, "cuMemAllocManaged");
    if (!retain || !push || !pop || !allocate || retain(&context, 0) || push(context)) return NULL;
    uint64_t address = 0;
    int error = allocate(&address, bytes, ATTACH_GLOBAL);
    pop(&context);
    return error ? NULL : (void *)(uintptr_t)address;
}

bool target_is_present(test_target t) {
    if (!par_backend_available(t.backend) || (needs_gpu(t) && !par_backend_available(USING_CUDA))) return false;
    if (t.memory == MANAGED && !slabs[MANAGED]) slabs[MANAGED] = allocate_managed(SLAB_BYTES);
    return t.memory != MANAGED || slabs[MANAGED];
}

bool use_target(test_target t) {
    if (!target_is_present(t)) return false;
    leave_target();
    target = t;
    OK(par_queue_create(&queue, .backend = t.backend, .threads = t.threads, .no_fallback = true));
    return true;
}

void leave_target(void) {
    par_queue_destroy(queue);
    queue = NULL;
}

size_t fit(size_t n) {
    size_t largest = number_from_environment("PAR_TEST_LARGEST", SIZE_MAX);
    if (target.memory == MANAGED && largest > MANAGED_LARGEST) largest = MANAGED_LARGEST;
    return n < largest ? n : largest;
}

bool scratch_is_capped(void) { return target.backend == USING_CUDA && getenv("PAR_DEVICE_MEMORY"); }

static void *allocate(size_t bytes) {
    void *block = NULL;
    if (target.memory == HOST && posix_memalign(&block, BLOCK_ALIGNMENT, bytes)) block = NULL;
    if (target.memory == PINNED) block = par_alloc_pinned(bytes);
    if (target.memory == DEVICE) block = par_alloc(bytes, USING_CUDA);
    if (!block) FAIL("no room for %zu bytes of %s memory", bytes, memory_names[target.memory]);
    return block;
}

void *take_block(size_t bytes) {
    if (target.memory == HOST || bytes > SLAB_BYTES - slab_used) {
        CHECK(own_block_count < MOST_BLOCKS);
        void *block = allocate(bytes);
        return own_blocks[own_block_count++] = block;
    }
    if (!slabs[target.memory]) slabs[target.memory] = allocate(SLAB_BYTES);
    char *block = slabs[target.memory] + slab_used;
    slab_used += (bytes + BLOCK_ALIGNMENT - 1) / BLOCK_ALIGNMENT * BLOCK_ALIGNMENT;
    return block;
}

void *take_fenced_block(size_t bytes) {
    size_t page = (size_t)getpagesize(), open = (bytes + page - 1) / page * page;
    char *start = mmap(NULL, open + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(mapping_count < MOST_BLOCKS && start != MAP_FAILED && mprotect(start, open, PROT_READ | PROT_WRITE) == 0);
    mappings[mapping_count].start = start;
    mappings[mapping_count++].bytes = open + page;
    return start + open - bytes;
}

void give_back_blocks(void) {
    for (; mapping_count; mapping_count--) munmap(mappings[mapping_count - 1].start, mappings[mapping_count - 1].bytes);
    while (own_block_count) (target.memory == HOST ? free : par_free)(own_blocks[--own_block_count]);
    slab_used = 0;
}

void copy_bytes(void *to, const void *from, size_t bytes) {
    if (target.memory == DEVICE)
        OK(copy_p((const uint8_t *)from, bytes, (uint8_t *)to, USING_CUDA));
    else if (bytes)
        memcpy(to, from, bytes);
}
