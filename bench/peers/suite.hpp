/* What the peer benchmarks share: timing a verified job, printing a row, and running a list of cases. */
#ifndef BENCH_SUITE_HPP
#define BENCH_SUITE_HPP

#include "../measure.h"

#include <parallel.h>

#include <functional>
#include <string>
#include <vector>

/* One piece of work, which each contender does in turn on the same data. */
struct Job {
    std::function<void()> reset;
    std::function<bool()> is_right;
    bool consumes = false;
    bool hasty = false; /* see bench_task */

    /* Median seconds. These throw if a call fails or its result is wrong. With --ours, a peer does not run, and its
     * time is NaN. */
    double ours(const std::function<par_status()> &call) const;
    double peer(const std::function<void()> &call) const;
};

/* Throws the library's message unless all is well. */
void require(par_status status);

constexpr double NO_TARGET = 0;

/* A row whose ratio, the peer's time over ours, should reach `target`. `detail` extends the case's name. */
void report_ratio(const std::string &detail, double ours, const char *peer_name, double peer, double target);

/* A row for a figure that should not pass `limit`. The unit "s" is printed as a time. */
void report_limit(const std::string &detail, double figure, double limit, const char *unit);

/* A time of ours that only --ours prints, because no other row shows it. */
void report_time(const std::string &detail, double seconds);

/* Fills `bytes` of `result` in a child process that has one more environment variable. */
void in_child(const char *variable, const char *value, void *result, size_t bytes, const std::function<void()> &work);

struct Case {
    std::string name;
    int log2_size;
    std::function<void(size_t n)> run;
    bool forks = false; /* it calls in_child, so it needs a process that has started neither CUDA nor threads */
    double effort = 1;  /* multiplies the suite's budget */
    int log2_ours = 0;  /* a smaller size for --ours, or NOT_TIMED */

    Case with_ours_at(int log2) const {
        Case changed = *this;
        changed.log2_ours = log2;
        return changed;
    }
};

/* For a case that measures only memory. */
constexpr int NOT_TIMED = -1;

struct Suite {
    std::string (*describe_machine)(); /* throws if the suite cannot run here */
    bool (*can_go_on)();               /* whether this process is still of use after a failure */
    double budget;                     /* how many seconds to repeat each job */
    std::vector<Case> cases;
};

/* The whole of main. Cases run in a worker process, which is replaced if it crashes or hangs. */
int run_suite(int argc, char **argv, const Suite &suite);

#endif
