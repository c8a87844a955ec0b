#include "backend_omp/kept_team.h"

#include "backend_omp/cost.h"
#include "backend_omp/sharing.h"

#include <limits.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A count that threads wait for. They spin first, and sleep if that takes long. */
typedef struct {
    atomic_uint value, sleepers;
} counter;

struct par_kept_team {
    /* The latest order, which members read in one cache line. One without work dismisses them. */
    alignas(PAR_APART) counter orders;
    par_team_work *work;
    void *context;
    int members;

    alignas(PAR_APART) counter reports; /* each member but the first adds one for each order */

    alignas(PAR_APART) int size;
    par_call *call;
    par_step *step;
    par_status status;
};

static void await(counter *c, unsigned wanted) {
    const int64_t deadline = par_ticks() + PAR_OMP_SPIN_TICKS;
    for (unsigned seen; (seen = atomic_load_explicit(&c->value, memory_order_acquire)) != wanted;) {
        if (par_ticks() < deadline) {
            par_pause();
            continue;
        }
        c->sleepers++;
        syscall(SYS_futex, &c->value, FUTEX_WAIT_PRIVATE, seen, NULL);
        c->sleepers--;
    }
}

static void advance(counter *c, unsigned awaited) {
    if (++c->value == awaited && c->sleepers) syscall(SYS_futex, &c->value, FUTEX_WAKE_PRIVATE, INT_MAX);
}

static unsigned post_order(par_kept_team *team, int members, par_team_work *work, void *context) {
    unsigned order = atomic_load_explicit(&team->orders.value, memory_order_relaxed) + 1;
    team->members = members, team->work = work, team->context = context;
    advance(&team->orders, order);
    return order;
}

void par_command_team(par_kept_team *team, int members, par_team_work *work, void *context) {
    unsigned order = post_order(team, members, work, context);
    work(context, 0, members);
    await(&team->reports, order * (unsigned)(team->size - 1));
}

int par_kept_team_size(const par_kept_team *team) { return team->size; }

static void serve(par_kept_team *team, int member, int size) {
    for (unsigned order = 1;; order++) {
        await(&team->orders, order);
        if (!team->work) return;
        if (member < team->members) team->work(team->context, member, team->members);
        advance(&team->reports, order * (unsigned)(size - 1));
    }
}

static void lead(par_kept_team *team, int size) {
    par_call *call = team->call;
    team->size = size;
    call->team = team;
    call->spread = false;
    team->status = team->step->run(call, team->step);
    call->team = NULL;
    post_order(team, 0, NULL, NULL);
}

static void take_part(void *team, int member, int size) {
    if (member)
        serve(team, member, size);
    else
        lead(team, size);
}

par_status par_run_with_kept_team(par_call *call, par_step *step) {
    par_kept_team team = {.call = call, .step = step};
    par_omp_run(call, par_omp_threads(call), take_part, &team);
    return team.status;
}
