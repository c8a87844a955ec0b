/* The clock, in a file of its own so that a test can put another in its place. */
#ifndef PAR_CLOCK_H
#define PAR_CLOCK_H

double par_seconds(void);

#endif
