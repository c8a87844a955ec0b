#include "backend_omp/team.h"

#include "backend_omp/cost.h"
#include "backend_omp/kept_team.h"
#include "backend_omp/quota.h"
#include "core/backend.h"

#include <fenv.h>
#include <omp.h>
#include <stdatomic.h>

static int quota(void) {
    static atomic_int known;
    int cpus = atomic_load_explicit(&known, memory_order_relaxed);
    if (cpus) return cpus;
    cpus = par_cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup");
    atomic_store_explicit(&known, cpus, memory_order_relaxed);
    return cpus;
}

/* Reading the affinity mask costs a third of a team's start, so each thread keeps its answer for a short while. */
static int processors(void) {
    static _Thread_local struct {
        int count;
        int64_t read_at;
    } last;
    int64_t now = par_ticks();
    if (!last.count || (uint64_t)(now - last.read_at) > PAR_OMP_MASK_TICKS) {
        last.count = omp_get_num_procs();
        last.read_at = now;
    }
    return last.count;
}

/* libgomp ends the process if it cannot create a thread, so the default is no more than can run at once. */
int par_default_threads(void) {
    if (par_omp_absence()) return 1;
    return (int)par_min64(par_min64(omp_get_max_threads(), processors()), quota());
}

int par_omp_threads(const par_call *call) {
    if (call->team) return par_kept_team_size(call->team);
    if (par_omp_absence() || omp_get_active_level() >= omp_get_max_active_levels()) return 1;
    return (int)par_min64(call->threads > 0 ? call->threads : par_default_threads(), omp_get_thread_limit());
}

/* Works in the caller's floating-point mode, and returns the exception flags that this raised. OpenMP's threads are the
 * program's too, so this one gets its own mode and flags back. */
static int work_in(const femode_t *mode, par_team_work *work, void *context, int member, int members) {
    femode_t own_mode;
    const int own_flags = fetestexcept(FE_ALL_EXCEPT);
    fegetmode(&own_mode);
    fesetmode(mode);
    work(context, member, members);
    const int raised = fetestexcept(FE_ALL_EXCEPT) & ~own_flags;
    if (raised) feclearexcept(raised);
    fesetmode(&own_mode);
    return raised;
}

/* A flag that is set already would hide a new one, or spring a trap. Putting flags aside is slow, so the usual one
 * stays if the caller has it too. */
static int work_as_member(const femode_t *mode, int callers_flags, par_team_work *work, void *context, int member,
                          int members) {
    fenv_t own;
    const bool is_in_the_way = fetestexcept(FE_ALL_EXCEPT) & ~(callers_flags & FE_INEXACT);
    if (is_in_the_way) feholdexcept(&own);
    const int raised = work_in(mode, work, context, member, members);
    if (is_in_the_way) fesetenv(&own);
    return raised & ~callers_flags;
}

void par_omp_run(par_call *call, int threads, par_team_work *work, void *context) {
    if (call->team) threads = (int)par_min64(threads, par_kept_team_size(call->team));
    if (threads <= 1 || par_omp_absence()) { /* a step may run again after a fork */
        work(context, 0, 1);
        return;
    }
    if (call->team) {
        call->spread = true;
        par_command_team(call->team, threads, work, context);
        return;
    }
    femode_t mode;
    fegetmode(&mode);
    const int set_before = fetestexcept(FE_ALL_EXCEPT);
    atomic_int raised = 0;
#pragma omp parallel num_threads(threads)
    {
        int member = omp_get_thread_num(), members = omp_get_num_threads();
        if (member == 0) {
            if (members > 1) call->spread = true;
            work(context, member, members);
        } else {
            /* These lines are in the caller's cache, as the mode is, and should travel together. */
            for (int64_t at = 0; at < PAR_OMP_CONTEXT_BYTES; at += PAR_LINE) __builtin_prefetch(par_moved(context, at));
            int flags = work_as_member(&mode, set_before, work, context, member, members);
            if (flags) atomic_fetch_or_explicit(&raised, flags, memory_order_relaxed);
        }
    }
    if (raised) feraiseexcept(raised);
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
