/* Recording errors, and telling the user. par_fail and par_log are in call.h, for the backends. */
#ifndef PAR_ERROR_H
#define PAR_ERROR_H

#include "core/call.h"

#include <stdarg.h>

__attribute__((format(printf, 2, 0))) void par_set_error(const par_call *call, const char *format, va_list args);

/* Appends to this thread's error. */
void par_extend_error(const char *more);

/* Hands this thread's error to the handler, unless status is PAR_OK. Returns status. */
par_status par_report(par_status status);

/* This thread's error, without the file, line and algorithm. */
const char *par_last_cause(void);

#endif
