/* Mirrors and their twins; harness.h shows their use. All live until the next case. */
#ifndef TESTS_ARRAYS_H
#define TESTS_ARRAYS_H

#include <parallel.h>

/* A mirror of n elements, which start as a pattern that no test expects. */
#define NEW(T, n) ((T *)new_array(#T, sizeof(T), _Alignof(T), n))
#define ZEROS(T, n) ((T *)memset(NEW(T, n), 0, (n) * sizeof(T)))

/* A mirror with the elements given. */
#define ARRAY(T, ...) \
    ((T *)memcpy(NEW(T, LENGTH(((T[]){__VA_ARGS__}))), (T[]){__VA_ARGS__}, sizeof((T[]){__VA_ARGS__})))

/* Host memory with no twin, for a plain loop's own use. */
#define SCRATCH(T, n) ((T *)new_scratch(sizeof(T) * (n)))

/* The address in the target's memory that matches one in a mirror. */
#define TWIN(p) ((__typeof__(p))twin_of(p))

/* Every twin equals its mirror bit for bit, guard bytes included; but in arrays of numbers, all NaNs are alike. */
#define VERIFY() verify_arrays(__FILE__, __LINE__)

/* Copies n elements from the twin to the mirror, where more than one result is right. */
#define FETCH(p, n) fetch_bytes(p, (n) * sizeof *(p))

/* A mirror should now start with the elements given; this sets them and verifies. */
#define EXPECT(p, ...) \
    (memcpy(p, (__typeof__(*(p))[]){__VA_ARGS__}, sizeof((__typeof__(*(p))[]){__VA_ARGS__})), VERIFY())

void *new_array(const char *type, size_t size, size_t alignment, size_t n);
/* Adds a grid's extents, and its strides unless they are NULL, to what a failure says of the newest array. */
void label_array(const size_t *extents, int axes, const ptrdiff_t *strides);
void *new_scratch(size_t bytes);
void *twin_of(const void *in_mirror);
void fetch_bytes(void *in_mirror, size_t bytes);

/* Each takes what par_keep gave, and releases it at the next case. */
par_view case_view(par_view kept);
par_functor case_functor(par_functor kept);

/* A host copy of n elements. */
#define SAVED(p, n) ((__typeof__(p))memcpy(new_scratch((n) * sizeof *(p)), p, (n) * sizeof *(p)))

/* A number that is the same for all orders of n elements, and all but never for other elements. */
#define FINGERPRINT(p, n) fingerprint(p, n, sizeof *(p))
uint64_t fingerprint(const void *elements, size_t n, size_t size);

/* n ints in [0, bound). */
int *random_ints(size_t n, size_t bound);

/* n ints that start at 0, and grow by 1 after runs of about the length given. */
int *random_runs(size_t n, size_t mean_length);

/* 0, 1, 2, ... */
int *counting_ints(size_t n);

/* The same, in a random order. */
int *shuffled_ints(size_t n);

void upload_arrays(void);
void verify_arrays(const char *file, int line);
void print_arrays(void);
void free_arrays(void);

#endif
