/* A stand-in for the CUDA driver, with one GPU that runs nothing. Its device memory is host memory. */
#ifndef TESTS_GUEST_MOCK_DRIVER_H
#define TESTS_GUEST_MOCK_DRIVER_H

/* The mock exports this as `mock_failure`: the functions whose names start with `function` return `error`. */
typedef struct {
    const char *function;
    int error;
    int old_version; /* of the driver, if set */
    int old_gpu;     /* if set, it is an sm_60 */
} driver_failure;

#endif
