#include "backend_omp/sharing.h"

#include "backend_omp/cost.h"
#include "core/pool.h"

#include <stdatomic.h>

void par_work_alone(par_sharing *s, int64_t count) {
    par_task *task = s->task;
    int64_t left = par_elements_left(s);
    count = count >= left ? left : par_min64(par_max64(par_floor_power(count), s->task->unit), left);
    par_range piece = {task->range.first + s->done, count};
    s->done += count;
    if (!task->parts->work(task, &task->worker, piece)) s->done = task->range.count;
}

int64_t par_grain_for(const par_sharing *s, int64_t ticks) {
    int64_t even = s->task->range.count / s->threads;
    int64_t grain = par_max64(even / PAR_OMP_PIECES, par_min64(par_elements_in(ticks, s->cost), even));
    return par_max64(par_floor_power(grain), s->task->unit);
}

static size_t worker_bytes(const par_sharing *s) { return par_round_up(par_worker_bytes(&s->task->plan), PAR_APART); }

/* False if there can be no team. A lack of memory is no error, since the calling thread can do without. */
static bool set_up_team(par_sharing *s) {
    bool can_be_cut = par_elements_left(s) > par_max64(s->task->unit, 1);
    s->threads = can_be_cut ? par_omp_threads(s->call) : 1;
    if (s->threads == 1) return false;
    s->grain = par_grain_for(s, PAR_OMP_PIECE_TICKS);
    size_t members = (size_t)s->threads * sizeof(par_member), workers = (size_t)(s->threads - 1) * worker_bytes(s);
    size_t results = (size_t)par_ceil_div(s->task->range.count, s->grain) * s->result_size;
    s->block = par_pool_take(&par_host_pool, members + workers + results);
    if (!s->block) return false;
    s->member = s->block->memory;
    s->worker_memory = (char *)s->block->memory + members;
    s->results = s->worker_memory + workers;
    return true;
}

bool par_sharing_begin(par_sharing *s) {
    par_task_begin(s->task);
    s->cost = par_estimate_cost(s);
    bool wants_team = s->cost > 0;
    if (wants_team && s->may_stop && !s->done) {
        /* A search first goes on alone for as long as a team takes to start, since it may end early. */
        int64_t head_start = par_elements_in(PAR_OMP_TEAM_TICKS, s->cost);
        if (head_start) par_work_alone(s, head_start);
    }
    if (wants_team && set_up_team(s)) return true;
    if (par_elements_left(s)) par_work_alone(s, par_elements_left(s));
    return false;
}

par_status par_sharing_end(par_sharing *s) {
    par_task_end(s->task);
    if (s->block) {
        s->block->next = NULL;
        par_pool_return(s->block);
    }
    return PAR_OK;
}

static bool do_piece(par_sharing *s, par_member *self, int64_t number) {
    par_task *task = s->task;
    int64_t first = par_max64(number * s->grain, s->done);
    par_range piece = {task->range.first + first, par_min64((number + 1) * s->grain, task->range.count) - first};
    if (!(s->work ? s->work(s, self, piece) : task->parts->work(task, &self->worker, piece))) return false;
    self->count += piece.count;
    self->ticks -= PAR_OMP_TAKE_TICKS;
    return true;
}

/* Taking a piece orders a member after those that took earlier ones, so that it may reuse a gate of the chain. The
 * share's first `dealt` pieces are not for taking. */
static void do_share(par_sharing *s, par_member *self, par_member *owner, int dealt) {
    while (atomic_load_explicit(&owner->next, memory_order_relaxed) + dealt < owner->end) {
        int64_t number = atomic_fetch_add_explicit(&owner->next, 1, memory_order_acq_rel) + dealt;
        if (number >= owner->end || !do_piece(s, self, number)) return;
    }
}

/* A member's first piece goes by its number, so that it finds its part of a short range in its own cache. */
static void do_common_share(par_sharing *s, par_member *self, int member, int members) {
    int64_t own = s->done / s->grain + member, start = par_ticks();
    if (own * s->grain < s->task->range.count && do_piece(s, self, own)) do_share(s, self, &s->member[0], members);
    self->ticks += par_ticks() - start;
}

/* Its own share first, and then what is left of the others'. */
static void do_all_shares(par_sharing *s, par_member *self, int member) {
    for (int k = 0; k < s->shares; k++) {
        int64_t count = self->count, start = par_ticks();
        do_share(s, self, &s->member[(member + k) % s->shares], 0);
        if (self->count > count) self->ticks += par_ticks() - start;
    }
}

/* In a short task, looking for others' pieces would take longer than doing them. */
static void do_dealt_share(par_sharing *s, par_member *self, int member, int members) {
    int64_t first = s->done / s->grain, pieces = par_ceil_div(s->task->range.count, s->grain) - first;
    int64_t start = par_ticks();
    for (int64_t k = pieces * member / members; k < pieces * (member + 1) / members; k++) do_piece(s, self, first + k);
    self->ticks += par_ticks() - start;
}

static void reclaim_task(const par_sharing *s) {
    par_reclaim_job(s->task, s->task_bytes);
    for (size_t at = 0; at <= sizeof *s; at += PAR_LINE) __builtin_prefetch(par_moved(s, (int64_t)at), 1);
}

static void take_part(void *context, int member, int members) {
    par_sharing *s = context;
    par_member *self = &s->member[member];
    if (member == 0) {
        self->worker = s->task->worker;
        s->members = members;
    } else {
        par_prefetch_job(s->task, s->task_bytes);
        par_worker_init(&self->worker, &s->task->plan, s->worker_memory + (size_t)(member - 1) * worker_bytes(s));
    }
    self->count = self->ticks = 0;
    if (s->shares > 1)
        do_all_shares(s, self, member);
    else
        (s->shares ? do_common_share : do_dealt_share)(s, self, member, members);
    par_end_streaming();
    if (s->after_work) s->after_work(s, member, members);
}

/* Overhead and data in other caches are discounted, or a cheap function that was spread once would look costly for
 * ever. A cost that comes out too low is corrected when the function is next timed. */
static void remember_teams_cost(const par_sharing *s) {
    int64_t ticks = 0, count = 0;
    for (int k = 0; k < s->members; k++) {
        ticks += par_max64(s->member[k].ticks - PAR_OMP_JOIN_TICKS, 0);
        count += s->member[k].count;
    }
    if (count) par_remember_cost(&s->task->plan, par_cost_of(ticks / PAR_OMP_DISCOUNT, count));
}

static void run_team(par_sharing *s, int shares) {
    int64_t first = s->done / s->grain, pieces = par_ceil_div(s->task->range.count, s->grain) - first;
    uintptr_t task_bytes = (uintptr_t)s->task->plan_end - (uintptr_t)s->task; /* unless the arena began a new page */
    s->task_bytes = task_bytes < PAR_OMP_TASK_BYTES ? task_bytes : PAR_OMP_TASK_BYTES;
    s->shares = shares;
    for (int k = 0; k < shares; k++) {
        atomic_init(&s->member[k].next, first + pieces * k / shares);
        s->member[k].end = first + pieces * (k + 1) / shares;
    }
    par_omp_run(s->call, s->threads, take_part, s);
    if (!s->call->team) reclaim_task(s);
    if (s->task->plan.function_count) remember_teams_cost(s);
}

void par_share_evenly(par_sharing *s) {
    bool is_long = par_takes(s->cost, par_elements_left(s) / s->threads, PAR_OMP_DEALT_TICKS);
    run_team(s, is_long ? s->threads : 0);
}

void par_share_in_order(par_sharing *s, int64_t longest) {
    s->grain = par_min64(s->grain, longest);
    run_team(s, 1);
}
