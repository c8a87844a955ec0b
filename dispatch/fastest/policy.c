#include "dispatch/fastest/policy.h"

#include <math.h>

/* ---- What cannot be measured beforehand ----
 *
 * These err in the GPU's favour. They say only when to look: no call moves for good on their word. */

/* Until the bus is measured. No PCIe 5 link does better. */
static const par_bus best_bus = {.round_trip = 8e-6, .bytes_per_second = 64e9};

/* Starting CUDA happens once, so its time is known only when it is of no more use. */
static const double start_seconds = 0.5;

/* A kind's first call on the GPU loads kernels and pins memory, on the calling thread. */
static const double first_trial_seconds = 0.01;

enum {
    THREADS_PER_CORE = 8,    /* the fewest of a GPU's threads that can match one core */
    FILLS_THE_GPU = 1 << 16, /* elements; the time of fewer says little about that of more */
};

/* ---- How much to spend on looking ---- */

/* A trial ends early once it has lost this much. */
static const double most_trial_loss = 0.25;

/* After a failure, the GPU waits until it might have saved this much. */
static const double back_off_seconds = 1;

/* A piece on the CPU should take this long, or a small share of the time so far. */
static const double piece_seconds = 0.02;

enum {
    PATIENCE = 128,     /* the holder runs this many times the other side's time between trials... */
    SHORT_PATIENCE = 4, /* ...or this many, if that side has had one call, which may have been cold... */
    COLD_FACTOR = 16,   /* ...by up to this factor */
    FORESIGHT = 16,     /* a call is trusted to go on for at most this many times as long as it has run */
    PIECE_GROWTH = 4,   /* a piece has at most this many times the elements before it */
};

bool par_is_too_narrow(par_load load) { return load.count <= (int64_t)THREADS_PER_CORE * load.threads; }

double par_gpu_floor(const par_machine *m, par_load load, double cpu_seconds) {
    const par_bus *bus = m->bus.bytes_per_second > 0 ? &m->bus : &best_bus;
    double one_element = cpu_seconds * load.threads / (double)load.count;
    return bus->round_trip + fmax(load.bytes / bus->bytes_per_second, one_element * THREADS_PER_CORE);
}

static double best_saving(const par_machine *m, par_load load, double cpu_seconds) {
    return fmax(cpu_seconds - par_gpu_floor(m, load, cpu_seconds), 0);
}

bool par_start_pays(const par_machine *m, double prospect) { return m->balance + prospect >= start_seconds; }

/* Compiling is charged afterwards, at what it took. So a kernel from the disk cache hardly holds up the next one. */
bool par_compile_pays(const par_machine *m, double prospect) { return m->balance + prospect > 0; }

/* ---- Timings ---- */

static void add_sample(par_timing *t, double seconds, int64_t count) {
    for (int k = PAR_SAMPLES - 1; k > 0; k--) t->per_element[k] = t->per_element[k - 1];
    t->per_element[0] = fmax(seconds, 1e-9) / (double)count;
    if (t->samples < PAR_SAMPLES) t->samples++;
}

/* The lower median, so that one cold or interrupted run does not count. */
static double typical(const par_timing *t) {
    const double *x = t->per_element;
    if (t->samples < 2) return t->samples ? x[0] : 0;
    return t->samples == 2 ? fmin(x[0], x[1]) : fmax(fmin(x[0], x[1]), fmin(fmax(x[0], x[1]), x[2]));
}

double par_estimate(const par_history *h, par_side side, par_load load) {
    return typical(&h->timing[side]) * (double)load.count;
}

/* ---- Repeated calls ---- */

static par_side other_than(par_side side) { return side == PAR_CPU ? PAR_GPU : PAR_CPU; }

static bool trial_is_due(const par_history *h, par_load load) {
    par_side other = other_than(h->holder);
    double own = par_estimate(h, h->holder, load), others = par_estimate(h, other, load);
    if (!h->timing[other].samples)
        return other == PAR_GPU ? h->forgone >= first_trial_seconds : h->held >= PATIENCE * own;
    bool in_doubt = h->timing[other].samples == 1 && others < COLD_FACTOR * own;
    return h->held >= (in_doubt ? SHORT_PATIENCE : PATIENCE) * others;
}

par_side par_advise(const par_machine *m, const par_history *h, par_load load) {
    if (h->barred) return PAR_CPU;
    if (h->holder == PAR_CPU && best_saving(m, load, par_estimate(h, PAR_CPU, load)) <= 0) return PAR_CPU;
    return h->trial_calls || trial_is_due(h, load) ? other_than(h->holder) : h->holder;
}

static void give_to(par_history *h, par_side side) {
    h->holder = side;
    h->trial_calls = 0;
    h->trial_loss = h->held = 0;
}

/* A side that has been idle is slow at first, so it gets a few calls in a row, and wins with any of them. */
static void learn_from_trial(par_history *h, par_load load, par_side side, double seconds) {
    double to_beat = par_estimate(h, h->holder, load);
    bool wins = !h->timing[h->holder].samples || seconds < to_beat;
    if (wins || !h->trial_calls) h->timing[side].samples = 0;
    add_sample(&h->timing[side], seconds, load.count);
    h->trial_loss += seconds - to_beat;
    if (wins)
        give_to(h, side);
    else if (++h->trial_calls == PAR_SAMPLES || h->trial_loss > most_trial_loss)
        give_to(h, h->holder);
}

static void count_forgone(par_machine *m, par_history *h, par_load load) {
    double saving = best_saving(m, load, par_estimate(h, PAR_CPU, load));
    /* The first call may have been cold, so the second one speaks for both. */
    if (h->timing[PAR_CPU].samples == 2 && h->forgone > saving) saving += saving - h->forgone;
    h->forgone += saving;
    m->balance += saving;
}

void par_learn(par_machine *m, par_history *h, par_load load, par_side side, double seconds) {
    if (side != h->holder) {
        learn_from_trial(h, load, side, seconds);
        return;
    }
    add_sample(&h->timing[side], seconds, load.count);
    h->held += seconds;
    par_side other = other_than(side);
    if (!h->timing[other].samples) {
        if (other == PAR_GPU && !h->barred) count_forgone(m, h, load);
    } else if (par_estimate(h, other, load) < par_estimate(h, side, load)) {
        give_to(h, other);
    }
}

void par_back_off(par_history *h) {
    give_to(h, PAR_CPU);
    h->timing[PAR_GPU].samples = 0;
    h->forgone = -back_off_seconds;
}

/* ---- One long call ---- */

bool par_may_be_long(const par_machine *m, const par_history *h, par_load load) {
    if (h->barred || h->timing[PAR_GPU].samples || h->forgone < 0) return false;
    return !h->timing[PAR_CPU].samples || best_saving(m, load, par_estimate(h, PAR_CPU, load)) > 2 * piece_seconds;
}

double par_prospect(const par_machine *m, const par_pace *p, par_load load) {
    if (p->gpu_is_out || p->cpu.samples < 2) return 0;
    par_load rest = load;
    rest.count -= p->done;
    rest.bytes *= (double)rest.count / (double)load.count;
    double saving = fmin(best_saving(m, rest, typical(&p->cpu) * (double)rest.count), FORESIGHT * p->elapsed);
    return saving >= first_trial_seconds ? saving : 0;
}

int64_t par_next_piece(const par_pace *p, par_load load, par_side side) {
    double left = (double)(load.count - p->done), most = PIECE_GROWTH * (double)p->done, count;
    if (p->gpu_is_out) {
        count = left;
    } else if (side == PAR_GPU) {
        count = fmax(most, FILLS_THE_GPU);
    } else {
        count = p->done ? fmin(fmax(piece_seconds, p->elapsed / FORESIGHT) / p->cpu.per_element[0], most) : 0;
        count = fmax(count, THREADS_PER_CORE * load.threads);
    }
    return count < left ? (int64_t)count : load.count - p->done;
}

void par_note_piece(par_pace *p, par_side side, int64_t count, double seconds) {
    p->done += count;
    p->elapsed += seconds;
    if (side == PAR_CPU) {
        add_sample(&p->cpu, seconds, count);
        return;
    }
    double saving = typical(&p->cpu) * (double)count - seconds;
    bool was_cold = !p->gpu_pieces++;
    p->saved += saving;
    if (count >= FILLS_THE_GPU && saving < (was_cold ? -most_trial_loss : 0)) p->gpu_is_out = true;
}
