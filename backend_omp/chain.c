/* Tiles that are loaded and stored side by side, but linked in order: scans and selections.
 *
 * A loaded tile waits at a gate until the one before it has been linked. If that takes long, an earlier tile's thread
 * has probably lost its processor. The waiting thread then sleeps, and leaves its link to the thread before it. So only
 * a thread that is at work or about to start can hold the chain up, and no thread keeps a processor from it. */
#include "backend_omp/cost.h"
#include "backend_omp/sharing.h"

#include <stdatomic.h>

/* A gate's `turn` is the first element of the last tile that it let through, or this. */
enum { SLEEPING = -1 };

/* No more tiles wait than there are members, so each has a gate, and a cache line, to itself. */
static par_member *gate_of(const par_sharing *s, int64_t first) {
    return &s->member[(first - s->task->range.first) / s->grain % s->threads];
}

/* Returns true at the tile's turn, or false once another thread has linked it. */
static bool await_turn(const par_sharing *s, par_member *self, par_chained_tile *tile, int64_t deadline) {
    par_member *gate = gate_of(s, tile->range.first);
    int64_t turn;
    while ((turn = atomic_load_explicit(&gate->turn, memory_order_acquire)) != tile->range.first) {
        if (par_ticks() < deadline) {
            par_pause();
            continue;
        }
        self->tile = tile;
        gate->sleeper = self;
        if (!atomic_compare_exchange_strong(&gate->turn, &turn, SLEEPING)) continue;
        while (sem_wait(&self->linked)) continue; /* a signal interrupted it */
        return false;
    }
    return true;
}

/* Links a tile, and the following ones whose threads sleep. They are woken last, since one may take this processor. */
static void link_tiles(const par_sharing *s, par_member *self, par_chained_tile *tile) {
    par_member *last = self;
    for (;; tile = last->tile) {
        s->task->phases->link(s->task, &last->worker, tile);
        par_member *gate = gate_of(s, par_end_of(tile->range));
        if (atomic_exchange(&gate->turn, par_end_of(tile->range)) != SLEEPING) break;
        last = last->next_linked = gate->sleeper;
    }
    last->next_linked = NULL;
    for (par_member *sleeper = self->next_linked, *next; sleeper; sleeper = next) {
        next = sleeper->next_linked;
        sem_post(&sleeper->linked);
    }
}

static bool do_tile(par_sharing *s, par_member *self, par_range piece) {
    par_chained_tile tile = {.range = piece};
    s->task->phases->load(s->task, &self->worker, &tile);

    int64_t loaded = par_ticks();
    if (await_turn(s, self, &tile, loaded + PAR_OMP_SPIN_TICKS)) link_tiles(s, self, &tile);
    self->ticks -= par_ticks() - loaded; /* waiting is no cost of the function's */

    s->task->phases->store(s->task, &self->worker, &tile);
    return true;
}

void par_share_as_chain(par_sharing *s, int64_t longest) {
    for (int k = 0; k < s->threads; k++) {
        atomic_init(&s->member[k].turn, s->task->range.first + s->done);
        sem_init(&s->member[k].linked, 0, 0);
    }
    s->work = do_tile;
    s->grain = par_grain_for(s, (int64_t)s->threads * PAR_OMP_LINK_TICKS);
    par_share_in_order(s, longest);
    for (int k = 0; k < s->threads; k++) sem_destroy(&s->member[k].linked);
}
