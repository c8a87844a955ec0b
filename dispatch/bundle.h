/* Several steps as one, for whoever runs them more than once or in an order of its own. */
#ifndef PAR_BUNDLE_H
#define PAR_BUNDLE_H

#include "dispatch/frame.h"

/* Takes from the call the steps that were added since f->last_pending was `first`, and returns one that runs them. */
par_step *par_bundle_steps(par_frame *f, par_pending **first);

#endif
