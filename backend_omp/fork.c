/* Finding out whether a fork has made OpenMP unusable.
 *
 * A child inherits libgomp's pool without its threads, and would wait for them forever. The program may have filled
 * that pool itself, so any thread counts, not only the library's. */
#include "backend_omp/team.h"

#include <link.h>
#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
/* A child inherits its parent's answer. */
static bool may_have_had_threads(void) { return !__libc_single_threaded; }
#else
static bool may_have_had_threads(void) { return true; }
#endif

static atomic_bool forked_with_threads, lost_to_fork;

static void before_fork(void) {
    if (may_have_had_threads()) forked_with_threads = true;
}

static void in_child(void) { lost_to_fork = atomic_load(&forked_with_threads); }

static bool holds(const struct dl_phdr_info *object, uintptr_t address) {
    for (int k = 0; k < object->dlpi_phnum; k++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[k];
        if (segment->p_type == PT_LOAD && address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return true;
    }
    return false;
}

enum { NEITHER, THIS_LIBRARY, OPENMP };

static int identify(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size, (void)context;
    if (holds(object, (uintptr_t)identify)) return THIS_LIBRARY;
    return holds(object, (uintptr_t)omp_get_max_threads) ? OPENMP : NEITHER;
}

/* The loader lists objects in the order in which it loaded them. */
static bool openmp_was_loaded_earlier(void) { return dl_iterate_phdr(identify, NULL) == OPENMP; }

/* Linux marks a process from its fork until its exec, in the seventh field after its name. */
static bool is_forked_child(void) {
    enum { FLAGS_FIELD = 7, FORKED_WITHOUT_EXEC = 0x40 };
    char line[256];
    FILE *file = fopen("/proc/self/stat", "re");
    if (!file) return false;
    const char *space = fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;
    fclose(file);
    for (int field = 0; space && field < FLAGS_FIELD; field++) space = strchr(space + 1, ' ');
    return space && strtoul(space, NULL, 10) & FORKED_WITHOUT_EXEC;
}

__attribute__((constructor(101))) static void watch_forks(void) {
    bool missed_a_fork = may_have_had_threads() && openmp_was_loaded_earlier() && is_forked_child();
    /* Without the handlers no later fork would be noticed, so no team is safe. */
    if (pthread_atfork(before_fork, NULL, in_child) || missed_a_fork) lost_to_fork = true;
}

const char *par_omp_absence(void) {
    if (!atomic_load_explicit(&lost_to_fork, memory_order_relaxed)) return NULL;
    return "OpenMP's threads do not survive a fork; fork before any thread starts, or exec afterwards";
}
