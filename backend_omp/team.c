#include "backend_omp/team.h"

#include "backend_omp/quota.h"
#include "core/backend.h"

#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>

#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
static bool may_have_had_threads(void) { return !__libc_single_threaded; }
#else
static bool may_have_had_threads(void) { return true; }
#endif

/* A child inherits libgomp's pool without its threads, and would wait for them forever. The program may have filled
 * that pool itself, so any thread counts, not only ours. */
static atomic_bool forked_with_threads, lost_to_fork;

static void before_fork(void) {
    if (may_have_had_threads()) forked_with_threads = true;
}

static void in_child(void) { lost_to_fork = atomic_load(&forked_with_threads); }

__attribute__((constructor(101))) static void watch_forks(void) {
    /* Without the handlers no fork would be noticed, so no team is safe. */
    if (pthread_atfork(before_fork, NULL, in_child)) lost_to_fork = true;
}

const char *par_omp_absence(void) {
    if (!atomic_load_explicit(&lost_to_fork, memory_order_relaxed)) return NULL;
    return "OpenMP's threads do not survive a fork; fork before any thread starts, or exec afterwards";
}

static int quota(void) {
    static atomic_int known;
    int cpus = atomic_load_explicit(&known, memory_order_relaxed);
    if (cpus) return cpus;
    cpus = par_cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup");
    atomic_store_explicit(&known, cpus, memory_order_relaxed);
    return cpus;
}

/* libgomp ends the process if it cannot create a thread, so the default is no more than can run at once. */
int par_default_threads(void) {
    if (par_omp_absence()) return 1;
    return (int)par_min64(par_min64(omp_get_max_threads(), omp_get_num_procs()), quota());
}

int par_omp_threads(const par_call *call) {
    if (par_omp_absence() || omp_get_active_level() >= omp_get_max_active_levels()) return 1;
    return (int)par_min64(call->threads > 0 ? call->threads : par_default_threads(), omp_get_thread_limit());
}

void par_omp_run(par_call *call, int threads, par_team_work *work, void *context) {
    if (threads <= 1) {
        work(context, 0, 1);
        return;
    }
#pragma omp parallel num_threads(threads)
    {
        int member = omp_get_thread_num(), members = omp_get_num_threads();
        if (member == 0 && members > 1) call->spread = true;
        work(context, member, members);
    }
}

void par_omp_barrier(int members) {
    /* A team of one may have no region of its own, and the barrier would then be the caller's. */
    if (members > 1) {
#pragma omp barrier
    }
}

typedef struct {
    par_team_task *task;
    void *context;
    int64_t count;
    _Atomic int64_t next;
} task_list;

static void take_tasks(void *context, int member, int members) {
    (void)members;
    task_list *list = context;
    for (int64_t i; (i = atomic_fetch_add_explicit(&list->next, 1, memory_order_relaxed)) < list->count;)
        list->task(list->context, i, member);
}

void par_omp_for(par_call *call, int threads, int64_t count, par_team_task *task, void *context) {
    task_list list = {task, context, count, 0};
    /* libgomp ends the threads that a smaller team leaves out, so the size does not follow the count. */
    par_omp_run(call, count > 1 ? threads : 1, take_tasks, &list);
}
