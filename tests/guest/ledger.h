/* Counts what the library takes from the heap and from the driver, and refuses it on request. A program with a ledger
 * links the library's insides, through the wrappers that meson.build names. */
#ifndef TESTS_GUEST_LEDGER_H
#define TESTS_GUEST_LEDGER_H

#include <stdbool.h>

typedef enum { HOST_BLOCKS, DEVICE_BLOCKS, PINNED_BLOCKS, STREAMS, EVENTS, RESOURCES } resource;

extern const char *const resource_names[RESOURCES];

typedef struct {
    long held[RESOURCES];
} balance;

/* Only what a thread does while it has this set is counted or refused. */
extern _Thread_local bool on_the_ledger;

/* Puts the driver's resources on the ledger too, once the library has started it. */
void watch_driver(void);

balance read_ledger(void);

/* Grants `granted` more requests, refuses `refused`, and grants the rest. */
void ration(long granted, long refused);

/* How many were refused since then. */
long refusals(void);

#endif
