#include "dispatch/fastest/ledger.h"

#include "core/lock.h"

#include <stdatomic.h>

/* A kind may stand in any of the WAYS places of its set. */
enum { SET_BITS = 8, WAYS = 4, PLACES = WAYS << SET_BITS };

static struct {
    _Atomic uint64_t kind;
    _Atomic double brief_limit;
} labels[PLACES];

static par_history histories[PLACES];
static par_machine machine;

static int first_place(uint64_t kind) { return (int)(kind >> (64 - SET_BITS)) * WAYS; }

/* -1 if the kind has no place. */
static int place_of(uint64_t kind) {
    for (int place = first_place(kind), end = place + WAYS; place < end; place++)
        if (atomic_load_explicit(&labels[place].kind, memory_order_relaxed) == kind) return place;
    return -1;
}

/* The kinds of a set take turns to leave. */
static int make_place(uint64_t kind) {
    static uint8_t turns[1 << SET_BITS];
    int place = first_place(kind) + turns[first_place(kind) / WAYS]++ % WAYS;
    labels[place].brief_limit = 0;
    labels[place].kind = kind;
    histories[place] = (par_history){0};
    return place;
}

par_ledger par_open_ledger(uint64_t kind) {
    par_lock();
    int place = place_of(kind);
    return (par_ledger){&machine, &histories[place < 0 ? make_place(kind) : place]};
}

void par_close_ledger(void) { par_unlock(); }

par_costs par_read_ledger(uint64_t kind) {
    par_ledger ledger = par_open_ledger(kind);
    par_costs costs = {*ledger.machine, *ledger.history};
    par_close_ledger();
    return costs;
}

double par_brief_limit(uint64_t kind) {
    int place = place_of(kind);
    return place < 0 ? 0 : atomic_load_explicit(&labels[place].brief_limit, memory_order_relaxed);
}

void par_set_brief_limit(par_ledger ledger, double seconds) {
    atomic_store_explicit(&labels[ledger.history - histories].brief_limit, seconds, memory_order_relaxed);
}
