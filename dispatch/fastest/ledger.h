/* What the process has learnt of its machine, and of each kind of call. All threads share it. It has room for a fixed
 * number of kinds, and one that is pushed out starts afresh. */
#ifndef PAR_LEDGER_H
#define PAR_LEDGER_H

#include "dispatch/fastest/policy.h"

/* Both are the caller's until it closes the ledger. That holds the library's lock, so it must come soon. */
typedef struct {
    par_machine *machine;
    par_history *history;
} par_ledger;

par_ledger par_open_ledger(uint64_t kind);
void par_close_ledger(void);

/* A copy of both. */
typedef struct {
    par_machine machine;
    par_history history;
} par_costs;

par_costs par_read_ledger(uint64_t kind);

/* A kind whose calls are too brief for the GPU is marked with a limit, which is read without the lock. Calls that stay
 * below it need not open the ledger. 0 is no mark. The mark is set with the ledger open. */
double par_brief_limit(uint64_t kind);
void par_set_brief_limit(par_ledger ledger, double seconds);

#endif
