#include "backend_omp/crew.h"

#include "backend_omp/cost.h"
#include "backend_omp/tuning.h"

#include <semaphore.h>
#include <stdatomic.h>

/* Processors fetch cache lines in pairs. */
enum { APART = 2 * PAR_LINE };

typedef struct par_seat {
    alignas(APART) _Atomic int64_t next; /* piece of this member's share */
    int64_t end;
    alignas(APART) _Atomic int64_t turn; /* the first element of a tile that may link, or SLEEPING */
    struct par_seat *sleeper;
    alignas(APART) sem_t linked;
    par_tile *tile;
    struct par_seat *next_linked;
    alignas(APART) par_worker worker;
    int64_t ticks, count; /* of the work that it did */
} par_seat;

static int64_t left_of(const par_crew *crew) { return crew->task->range.count - crew->done; }

static bool takes(double cost, int64_t count, int64_t ticks) {
    return cost * (double)count >= (double)ticks * PAR_COST_SCALE;
}

static int64_t elements_in(int64_t ticks, double cost) { return (int64_t)((double)(ticks * PAR_COST_SCALE) / cost); }

/* Does about `count` more elements on the calling thread. */
static void work_alone(par_crew *crew, int64_t count) {
    par_task *task = crew->task;
    par_range piece = {task->range.first + crew->done,
                       par_min64(par_max64(par_floor_power(count), crew->unit), left_of(crew))};
    if (count >= left_of(crew)) piece.count = left_of(crew);
    crew->done += piece.count;
    if (!task->work(task, &task->worker, piece)) crew->done = task->range.count;
}

void par_crew_dismiss(par_crew *crew) {
    if (left_of(crew)) work_alone(crew, left_of(crew));
}

/* A function may be new, or cost more than last time. Works alone with an eye on the clock, until the task is done or
 * the rest has proved worth a team, and returns the cost. One slow part may be a page fault, so it takes two, or a very
 * slow one. */
static double try_alone(par_crew *crew, double known) {
    const int64_t part = par_max64(crew->task->range.count / PAR_OMP_TRIALS, 1);
    int64_t count = known > 0 ? part : 1, before = par_ticks(), start = before, untimed = crew->done;
    for (bool suspect = false;;) {
        int64_t done = crew->done;
        work_alone(crew, count);
        int64_t now = par_ticks(), ticks = now - before;
        if (!left_of(crew)) return par_cost_of(now - start, crew->done - untimed);
        double cost = par_cost_of(ticks, crew->done - done);
        bool slow = ticks >= PAR_OMP_TRIAL_TICKS && takes(cost, left_of(crew), PAR_OMP_TIMED_TICKS);
        if (slow && (suspect || ticks >= PAR_OMP_SURE_TICKS)) return cost;
        if (!done && known == 0) start = now, untimed = crew->done; /* the code was cold */
        suspect = slow;
        before = now;
        if (known == 0)
            count = par_min64(crew->done, part);
        else if (!slow)
            count = par_max64(part, elements_in(PAR_OMP_TIMED_TICKS, known));
    }
}

/* The least that can be done to see that a brief task is as cheap as last time. Whole vectors are quickest. */
static bool starts_briskly(par_crew *crew) {
    int64_t count = left_of(crew), start = par_ticks();
    work_alone(crew, par_max64(count / PAR_OMP_TRIALS, count >= 4 * PAR_OMP_VECTOR ? PAR_OMP_VECTOR : 1));
    return par_ticks() - start < PAR_OMP_TRIAL_TICKS || !left_of(crew);
}

/* Returns the cost of an element, or 0 if the task is better finished alone. */
static double weigh(par_crew *crew) {
    const par_cpu_plan *plan = &crew->task->plan;
    int64_t count = left_of(crew);
    double guess = (double)par_max64(plan->cost, 1), known = plan->function_count ? par_recall_cost(plan) : guess;
    bool large = takes(guess, count, crew->unit ? PAR_OMP_TILED_TICKS : PAR_OMP_TEAM_TICKS);
    if (!plan->function_count) return large ? guess : 0;
    if (known > 0 ? large || takes(known, count, PAR_OMP_TIMED_TICKS)
                  : takes(guess, count, (int64_t)PAR_OMP_TRIALS * PAR_OMP_TEAM_TICKS))
        return known > guess ? known : guess;
    if (par_is_brief(known, count) && starts_briskly(crew)) return 0;

    double cost = try_alone(crew, known);
    if (!crew->may_stop || left_of(crew)) par_remember_cost(plan, cost);
    return cost;
}

static size_t seat_bytes(const par_crew *crew) { return par_round_up(par_worker_bytes(&crew->task->plan), APART); }

static bool get_seats(par_crew *crew) {
    par_call *call = crew->task->plan.call;
    crew->threads = left_of(crew) > par_max64(crew->unit, 1) ? par_omp_threads(call) : 1;
    if (crew->threads == 1) return false;
    size_t seats = (size_t)crew->threads * sizeof(par_seat);
    crew->seats = par_scratch(call, PAR_HOST, seats + (size_t)(crew->threads - 1) * seat_bytes(crew));
    if (crew->seats) crew->memory = (char *)crew->seats + seats;
    return crew->seats;
}

/* Many pieces for each thread, but none shorter than `ticks` unless some thread would then have none. */
static int64_t grain_for(const par_crew *crew, int64_t ticks) {
    int64_t even = crew->task->range.count / crew->threads;
    int64_t grain = par_max64(even / PAR_OMP_PIECES, par_min64(elements_in(ticks, crew->cost), even));
    return par_max64(par_floor_power(grain), crew->unit);
}

bool par_crew_hire(par_crew *crew) {
    crew->cost = weigh(crew);
    if (crew->cost > 0 && crew->may_stop && !crew->done && elements_in(PAR_OMP_TEAM_TICKS, crew->cost))
        work_alone(crew, elements_in(PAR_OMP_TEAM_TICKS, crew->cost));
    /* Some output may be written by now, so a lack of memory for the team cannot be an error. */
    if (crew->cost == 0 || !get_seats(crew)) {
        par_crew_dismiss(crew);
        return false;
    }
    crew->grain = grain_for(crew, PAR_OMP_PIECE_TICKS);
    return true;
}

const par_worker *par_crew_worker(const par_crew *crew, int member) { return &crew->seats[member].worker; }

static bool do_piece(par_crew *crew, par_seat *seat, int64_t number) {
    par_task *task = crew->task;
    int64_t first = par_max64(number * crew->grain, crew->done);
    par_range piece = {task->range.first + first, par_min64((number + 1) * crew->grain, task->range.count) - first};
    if (!(crew->work ? crew->work(crew, &seat->worker, piece) : task->work(task, &seat->worker, piece))) return false;
    seat->count += piece.count;
    seat->ticks -= PAR_OMP_TAKE_TICKS;
    return true;
}

static void do_share(par_crew *crew, par_seat *seat, par_seat *owner) {
    while (atomic_load_explicit(&owner->next, memory_order_relaxed) < owner->end) {
        int64_t number = atomic_fetch_add_explicit(&owner->next, 1, memory_order_relaxed);
        if (number >= owner->end || !do_piece(crew, seat, number)) return;
    }
}

static void take_part(void *context, int member, int members) {
    par_crew *crew = context;
    par_seat *seat = &crew->seats[member];
    if (member == 0) {
        seat->worker = crew->task->worker;
        crew->members = members;
    } else {
        par_worker_init(&seat->worker, &crew->task->plan, crew->memory + (size_t)(member - 1) * seat_bytes(crew));
    }
    seat->count = seat->ticks = 0;
    for (int k = 0; k < crew->shares; k++) {
        int64_t count = seat->count, start = par_ticks();
        do_share(crew, seat, &crew->seats[(member + k) % crew->shares]);
        if (seat->count > count) seat->ticks += par_ticks() - start;
    }
    par_end_streaming();
    if (crew->leave) crew->leave(crew, member, members);
}

static void run_team(par_crew *crew, int shares) {
    const par_cpu_plan *plan = &crew->task->plan;
    int64_t first = crew->done / crew->grain, pieces = par_ceil_div(crew->task->range.count, crew->grain) - first;
    crew->shares = shares;
    for (int k = 0; k < shares; k++) {
        atomic_init(&crew->seats[k].next, first + pieces * k / shares);
        crew->seats[k].end = first + pieces * (k + 1) / shares;
    }
    par_omp_run(plan->call, crew->threads, take_part, crew);

    if (!plan->function_count) return;
    /* Overhead and data in other caches are discounted, or a cheap function that was spread once would look costly for
     * ever. A cost that comes out too low is found out by the next trial. */
    int64_t ticks = 0, count = 0;
    for (int k = 0; k < crew->members; k++) {
        ticks += par_max64(crew->seats[k].ticks - PAR_OMP_JOIN_TICKS, 0);
        count += crew->seats[k].count;
    }
    if (count) par_remember_cost(plan, par_cost_of(ticks / PAR_OMP_DISCOUNT, count));
}

void par_crew_share(par_crew *crew) { run_team(crew, crew->threads); }

void par_crew_in_order(par_crew *crew, int64_t longest) {
    crew->grain = par_min64(crew->grain, longest);
    run_team(crew, 1);
}

enum { SLEEPING = -1 };

/* No more tiles wait than there are seats, so each can watch a cache line of its own. */
static par_seat *gate_of(const par_crew *crew, int64_t first) {
    return &crew->seats[(first - crew->task->range.first) / crew->grain % crew->threads];
}

/* Waits for a tile's turn to link. If that has not come by the deadline, an earlier tile's thread has probably lost its
 * processor. This one then leaves its link to the thread before it, and sleeps. Returns whether it must still link. */
static bool await_turn(const par_crew *crew, par_seat *seat, par_tile *tile, int64_t deadline) {
    par_seat *gate = gate_of(crew, tile->range.first);
    int64_t turn;
    while ((turn = atomic_load_explicit(&gate->turn, memory_order_acquire)) != tile->range.first) {
        if (par_ticks() < deadline) {
#ifdef __x86_64__
            __builtin_ia32_pause();
#endif
            continue;
        }
        seat->tile = tile;
        gate->sleeper = seat;
        if (!atomic_compare_exchange_strong(&gate->turn, &turn, SLEEPING)) continue;
        while (sem_wait(&seat->linked)) continue; /* a signal interrupted it */
        return false;
    }
    return true;
}

/* Links a tile, and the following ones whose threads sleep. They are woken last, since one may take this processor. */
static void link_tiles(const par_crew *crew, par_seat *seat, par_tile *tile) {
    const par_tile_phases *phases = crew->context;
    par_seat *last = seat;
    for (;; tile = last->tile) {
        phases->link(crew->task, &last->worker, tile);
        par_seat *gate = gate_of(crew, par_end_of(tile->range));
        if (atomic_exchange(&gate->turn, par_end_of(tile->range)) != SLEEPING) break;
        last = last->next_linked = gate->sleeper;
    }
    last->next_linked = NULL;
    for (par_seat *sleeper = seat->next_linked, *next; sleeper; sleeper = next) {
        next = sleeper->next_linked;
        sem_post(&sleeper->linked);
    }
}

static bool do_tile(par_crew *crew, const par_worker *w, par_range piece) {
    const par_tile_phases *phases = crew->context;
    par_seat *seat = (par_seat *)((char *)w - offsetof(par_seat, worker));
    par_tile tile = {.range = piece};
    phases->load(crew->task, w, &tile);

    int64_t loaded = par_ticks();
    if (await_turn(crew, seat, &tile, loaded + PAR_OMP_SPIN_TICKS)) link_tiles(crew, seat, &tile);
    seat->ticks -= par_ticks() - loaded;

    phases->store(crew->task, w, &tile);
    return true;
}

void par_crew_chain(par_crew *crew, const par_tile_phases *phases, int64_t longest) {
    int64_t first = crew->task->range.first + crew->done;
    crew->grain = par_min64(grain_for(crew, (int64_t)crew->threads * PAR_OMP_LINK_TICKS), longest);
    for (int k = 0; k < crew->threads; k++) {
        atomic_init(&crew->seats[k].turn, first);
        sem_init(&crew->seats[k].linked, 0, 0);
    }
    crew->work = do_tile;
    crew->context = (void *)phases;
    run_team(crew, 1);
    for (int k = 0; k < crew->threads; k++) sem_destroy(&crew->seats[k].linked);
}
