#ifndef TESTS_STAGING_DEVICE_H
#define TESTS_STAGING_DEVICE_H

#include "core/device.h"

extern const par_device_table stand_in_device;

#endif
