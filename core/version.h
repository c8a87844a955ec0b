/* Which headers the library serves. */
#ifndef PAR_VERSION_H
#define PAR_VERSION_H

#include "core/error.h"

/* Refuses a call whose descriptors the library might misread. */
static inline par_status par_check_version(const par_call *call) {
    if (call->site.version <= PAR_ABI_VERSION_) return PAR_OK;
    return par_fail(call, PAR_ERROR_ARGUMENT,
                    "the program was built with a newer parallel.h; upgrade libparallel from %s", PAR_VERSION_STRING);
}

#endif
