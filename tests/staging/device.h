#ifndef TESTS_STAGING_DEVICE_H
#define TESTS_STAGING_DEVICE_H

#include "core/device.h"

extern const par_device_table stand_in_device;

/* Whether a call has the lane. */
bool stand_in_is_open(void);

/* If a test sets this, it stands in for loading a primitive's kernel. */
extern par_status (*stand_in_load)(par_call *call);

#endif
