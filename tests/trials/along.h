/* The trials of the calls along an axis, on a grid and an axis of the caller's choice. They follow `form`. */
#ifndef TESTS_ALONG_H
#define TESTS_ALONG_H

#include "trials/trial.h"

typedef void along_trial(grid g, int axis);

along_trial check_reduce_along, check_min_element_along, check_max_element_along, check_inclusive_scan_along,
    check_exclusive_scan_along, check_sort_along, check_top_k_along;

void run_along(along_trial *trial, trial_form f, grid g, int axis);

#endif
