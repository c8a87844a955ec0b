/* Starting CUDA and compiling happen on a thread of the library's own, while calls go on on the CPU. There is one such
 * errand at a time. It holds nothing of the program's, so it may outlive its call, and the plug-in that made it. */
#ifndef PAR_ERRAND_H
#define PAR_ERRAND_H

#include "core/call.h"

/* Called on the errand's thread, with what it gave and how long it took. */
typedef void par_errand_report(uint64_t kind, par_status status, double seconds);

/* Returns false, and drops the errand, if another is under way or no thread can be had. */
bool par_send_errand(par_errand *errand, par_errand_report *report, uint64_t kind);

/* An errand is under way until its report has been made. */
bool par_errand_is_under_way(void);

#endif
