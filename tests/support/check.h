/* Assertions that say which case failed: its target, its seed, and the types and sizes of its arrays. */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <parallel.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

#define FAIL(...) fail_at(__FILE__, __LINE__, __VA_ARGS__)
#define CHECK(...) ((__VA_ARGS__) ? (void)0 : FAIL("%s is false", #__VA_ARGS__))
/* Two numbers of any types have one value, or both are NaN. */
#define EQUAL(got, wanted) check_equal(__FILE__, __LINE__, #got, got, wanted)
/* A call succeeds. */
#define OK(call) check_ok(__FILE__, __LINE__, call)

/* The twins get the mirrors' contents, and then a call succeeds on the target's backend. */
#define RUN(call)                                \
    __extension__({                              \
        par_status outcome_;                     \
        begin_run();                             \
        do {                                     \
            outcome_ = call;                     \
        } while (!end_run(&outcome_));           \
        check_ran(__FILE__, __LINE__, outcome_); \
    })

/* Likewise, but the call gives `status`, writes nothing, and leaves a message with its own file, line and name,
 * `words`, and a remedy. */
#define REFUSED(status, words, call) REFUSED_AS(#call, status, words, call)
/* For macros built on it, which must spell the call before it expands. */
#define REFUSED_AS(text, status, words, call) \
    (upload_arrays(), check_refused(__FILE__, __LINE__, text, call, status, words), VERIFY())

/* Likewise for PAR_ERROR_RANGE, which leaves the output unspecified. */
#define OUT_OF_RANGE(call) (upload_arrays(), check_refused(__FILE__, __LINE__, #call, call, PAR_ERROR_RANGE, ""))

_Noreturn void fail_at(const char *file, int line, const char *format, ...) __attribute__((format(printf, 3, 4)));
void check_equal(const char *file, int line, const char *text, long double got, long double wanted);
void check_ok(const char *file, int line, par_status status);
/* Under PAR_TEST_RECORDED, these record the call and replay it. False if it must be made again, directly. */
void begin_run(void);
bool end_run(par_status *outcome);
void check_ran(const char *file, int line, par_status status);
void check_refused(const char *file, int line, const char *call, par_status status, par_status wanted,
                   const char *words);

/* If set, it adds to the report of a failure. */
extern void (*print_case)(void);

/* What follows the report of a failure; the program's main file defines it. */
_Noreturn void end_failed_test(const char *file, int line);

#endif
