/* Where a test runs, and the memory that it runs on. */
#ifndef TESTS_TARGET_H
#define TESTS_TARGET_H

#include <parallel.h>

typedef enum { HOST, PINNED, DEVICE, MANAGED, MEMORY_KINDS } memory_kind;

typedef struct {
    par_backend backend;
    int threads;
    memory_kind memory;
} test_target;

extern test_target target;

/* The target's backend and threads, with fallback off. */
extern par_queue *queue;

extern const char *const memory_names[MEMORY_KINDS];

/* Such as "multi_core3/host"; it lasts until the next call. */
const char *target_name(test_target t);

/* Whether PAR_TEST_TARGETS names it, or is not set. */
bool target_is_wanted(test_target t);

/* Whether PAR_TEST_FILTER matches a test's name, or is not set. */
bool passes_filter(const char *name);

bool target_is_present(test_target t);

/* Sets `target` and `queue`, unless this machine lacks the target. No array may be alive. */
bool use_target(test_target t);
void leave_target(void);

/* n, or the largest size that this target should see. */
size_t fit(size_t n);

/* Whether PAR_DEVICE_MEMORY limits this target, so that calls which cannot stream may find no room. */
bool scratch_is_capped(void);

/* A block of the target's memory, aligned to 256 bytes. Blocks are given back all at once. */
void *take_block(size_t bytes);
/* Host memory with no such alignment, which ends where a page that cannot be touched begins. */
void *take_fenced_block(size_t bytes);
void give_back_blocks(void);

/* Either side may be device memory. */
void copy_bytes(void *to, const void *from, size_t bytes);

size_t number_from_environment(const char *name, size_t otherwise);

#endif
