#include "suite.hpp"

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fnmatch.h>
#include <getopt.h>
#include <set>
#include <stdexcept>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

constexpr int SKIPPED = 77;

/* What outlives a worker. */
struct Progress {
    size_t next_case;
    int met, missed, failed;
    int ratios; /* that have a target */
    double sum_of_logs;
    char losers[1 << 14];
    bool described;
    char child_error[512];
    char child_result[512];
} * progress;

int shrink = 0, patience = 30;
bool ours_only = false;
double budget = 0;
constexpr double BUDGET_OF_OURS = 0.009;
std::string case_name;

size_t size_of(const Case &c) {
    return size_t{1} << std::max((ours_only && c.log2_ours > 0 ? c.log2_ours : c.log2_size) - shrink, 4);
}

std::string full_name(const Case &c) { return c.name + "/" + bench_count_text(size_of(c)).text; }

std::string joined(const std::string &a, const std::string &b) { return a.empty() || b.empty() ? a + b : a + "/" + b; }

void print_row(const std::string &detail, const char *figures, const std::string &target, bool met) {
    if (ours_only) return;
    std::string name = joined(case_name, detail);
    if (target.empty() || shrink) {
        printf("%-34s %s\n", name.c_str(), figures);
        return;
    }
    printf("%-34s %-40s %-9s %s\n", name.c_str(), figures, target.c_str(), met ? "met" : "MISSED");
    ++(met ? progress->met : progress->missed);
}

void count_ratio(const std::string &name, double ratio, double target) {
    progress->ratios++;
    progress->sum_of_logs += std::log(ratio);
    size_t used = strlen(progress->losers);
    if (ratio < target)
        snprintf(progress->losers + used, sizeof progress->losers - used, "  %-34s %5.2f\n", name.c_str(), ratio);
}

void print_summary(double seconds) {
    if (progress->ratios)
        printf("The geometric mean of %d ratios is %.2f.\n", progress->ratios,
               std::exp(progress->sum_of_logs / progress->ratios));
    if (*progress->losers && !shrink) printf("These fall short:\n%s", progress->losers);
    printf("%d targets met, %d missed, %d cases failed, in %.0f s\n", progress->met, progress->missed, progress->failed,
           seconds);
}

void print_failure(const Case &c, const char *cause) {
    printf("%-34s FAILED: %s\n", full_name(c).c_str(), cause);
    progress->failed++;
}

std::string number_text(double number) {
    char text[32];
    snprintf(text, sizeof text, "%.4g", number);
    return text;
}

/* Returns the wait status of a process that ends with the code which `work` returns. */
int fork_and_wait(const std::function<int()> &work) {
    pid_t child = fork();
    if (child < 0) throw std::runtime_error(std::string("fork: ") + strerror(errno));
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        _exit(work());
    }
    int status = 0;
    waitpid(child, &status, 0);
    return status;
}

const char *cause_of_death(int status) {
    if (!WIFSIGNALED(status)) return "its process exited";
    return WTERMSIG(status) == SIGALRM ? "it took too long; see --patience" : strsignal(WTERMSIG(status));
}

/* Runs cases until none is left, or the next needs a new process. */
int work(const Suite &suite, const std::vector<Case> &cases) {
    par_set_fallback(false);
    par_set_error_handler(nullptr, nullptr);
    bool fresh = progress->described;
    if (!progress->described) try {
            puts(suite.describe_machine().c_str());
            if (!ours_only)
                printf("%-34s %9s %-13s %9s %6s %s\n", "case", "ours", "peer", "its time", "ratio",
                       shrink ? "" : "target");
            progress->described = true;
        } catch (const std::exception &error) {
            fprintf(stderr, "cannot run here: %s\n", error.what());
            return SKIPPED;
        }
    for (bool usable = true; usable && progress->next_case < cases.size(); progress->next_case++) {
        const Case &c = cases[progress->next_case];
        if (c.forks && !fresh) break;
        fresh = c.forks;
        case_name = full_name(c);
        budget = shrink ? 0 : ours_only ? BUDGET_OF_OURS : suite.budget * c.effort;
        alarm(static_cast<unsigned>(patience));
        try {
            c.run(size_of(c));
        } catch (const std::exception &error) {
            print_failure(c, error.what());
            usable = c.forks || suite.can_go_on();
        }
    }
    return 0;
}

[[noreturn]] void usage(const char *program, int code) {
    fprintf(code ? stderr : stdout,
            "usage: %s [OPTION]... [NAME]...\n"
            "Times libparallel beside its peers, and verifies every result. A ratio is the peer's time over ours.\n"
            "A NAME picks the cases whose names contain it, and may have wildcards.\n\n"
            "  --skip NAME     leave these cases out\n"
            "  --list          print the cases' names\n"
            "  --ours          print only our times, in haste, for compare.py; the largest cases are smaller\n"
            "  --shrink K      divide sizes by 2^K, and judge no target\n"
            "  --patience S    give up on a case after S seconds (%d)\n\n"
            "The exit status is 1 if a case failed, and 0 otherwise, even if targets were missed.\n",
            program, patience);
    exit(code);
}

int whole_number(const char *program, const char *text) {
    char *end = nullptr;
    long number = strtol(text, &end, 10);
    if (end != text && !*end && number >= 0 && number < 1000000) return static_cast<int>(number);
    fprintf(stderr, "%s: \"%s\" is not a whole number\n", program, text);
    exit(2);
}

bool matches(const Case &c, const std::vector<std::string> &names) {
    return std::any_of(names.begin(), names.end(), [&](const std::string &name) {
        return fnmatch(("*" + name + "*").c_str(), full_name(c).c_str(), 0) == 0;
    });
}

std::vector<Case> choose_cases(int argc, char **argv, const Suite &suite) {
    static const option options[] = {{"skip", required_argument, nullptr, 'x'},
                                     {"list", no_argument, nullptr, 'l'},
                                     {"shrink", required_argument, nullptr, 's'},
                                     {"patience", required_argument, nullptr, 'p'},
                                     {"ours", no_argument, nullptr, 'o'},
                                     {"help", no_argument, nullptr, 'h'},
                                     {}};
    std::vector<std::string> skipped;
    bool list = false;
    for (int letter = 0; (letter = getopt_long(argc, argv, "h", options, nullptr)) != -1;) switch (letter) {
        case 'x': skipped.emplace_back(optarg); break;
        case 'l': list = true; break;
        case 'o': ours_only = true; break;
        case 's': shrink = whole_number(argv[0], optarg); break;
        case 'p': patience = whole_number(argv[0], optarg); break;
        default: usage(argv[0], letter == 'h' ? 0 : 2);
        }

    std::vector<std::string> wanted(argv + optind, argv + argc);
    std::vector<Case> cases;
    for (const Case &c : suite.cases)
        if ((wanted.empty() || matches(c, wanted)) && !matches(c, skipped) && !(ours_only && c.log2_ours == NOT_TIMED))
            cases.push_back(c);
    /* Those that fork go last, so that no other needs a new process. */
    std::stable_partition(cases.begin(), cases.end(), [](const Case &c) { return !c.forks; });
    if (cases.empty()) {
        fprintf(stderr, "%s: no case has such a name; --list prints them\n", argv[0]);
        exit(2);
    }
    if (!list) return cases;
    for (const Case &c : cases) puts(full_name(c).c_str());
    exit(0);
}

double time_job(const Job &job, const std::function<par_status()> &call, const char *whose) {
    struct Context {
        const Job &job;
        const std::function<par_status()> &call;
        par_status status;
    } context{job, call, PAR_OK};
    bench_task task{[](void *c) { static_cast<Context *>(c)->job.reset(); },
                    [](void *c) {
                        Context &self = *static_cast<Context *>(c);
                        return (self.status = self.call()) == PAR_OK;
                    },
                    &context, job.consumes, job.hasty || ours_only};
    double seconds = bench_median(&task, budget);
    require(context.status);
    if (!job.is_right()) throw std::runtime_error(std::string(whose) + " result is wrong");
    return seconds;
}

} // namespace

void require(par_status status) {
    if (status != PAR_OK) throw std::runtime_error(par_last_error());
}

double Job::ours(const std::function<par_status()> &call) const { return time_job(*this, call, "our"); }

double Job::peer(const std::function<void()> &call) const {
    if (ours_only) return NAN;
    return time_job(
        *this, [&] { return call(), PAR_OK; }, "the peer's");
}

void report_time(const std::string &detail, double seconds) {
    static std::set<std::string> printed;
    std::string name = joined(case_name, detail);
    if (ours_only && std::isfinite(seconds) && printed.insert(name).second) printf("%s\t%.6g\n", name.c_str(), seconds);
}

void report_ratio(const std::string &detail, double ours, const char *peer_name, double peer, double target) {
    report_time(detail, ours);
    report_time(joined(detail, peer_name), peer);
    if (ours_only) return;
    char figures[96];
    snprintf(figures, sizeof figures, "%9s %-13s %9s %6.2f", bench_time_text(ours).text, peer_name,
             bench_time_text(peer).text, std::floor(100 * peer / ours) / 100);
    print_row(detail, figures, target == NO_TARGET ? "" : ">= " + number_text(target), peer / ours >= target);
    if (target != NO_TARGET) count_ratio(joined(case_name, detail), peer / ours, target);
}

void report_limit(const std::string &detail, double figure, double limit, const char *unit) {
    if (!strcmp(unit, "s")) report_time(detail, figure);
    auto text = [&](double x) { return strcmp(unit, "s") ? number_text(x) + " " + unit : bench_time_text(x).text; };
    char figures[96];
    snprintf(figures, sizeof figures, "%9s", text(figure).c_str());
    print_row(detail, figures, "<= " + text(limit), figure <= limit);
}

void in_child(const char *variable, const char *value, void *result, size_t bytes, const std::function<void()> &work) {
    if (bytes > sizeof progress->child_result) throw std::length_error("a child's result is too large");
    *progress->child_error = '\0';
    int status = fork_and_wait([&] {
        try {
            setenv(variable, value, 1);
            work();
            memcpy(progress->child_result, result, bytes);
            return 0;
        } catch (const std::exception &error) {
            snprintf(progress->child_error, sizeof progress->child_error, "%s", error.what());
            return 1;
        }
    });
    if (status) throw std::runtime_error(*progress->child_error ? progress->child_error : cause_of_death(status));
    memcpy(result, progress->child_result, bytes);
}

int run_suite(int argc, char **argv, const Suite &suite) {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    std::vector<Case> cases = choose_cases(argc, argv, suite);
    void *shared = mmap(nullptr, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) return perror("mmap"), 1;
    progress = static_cast<Progress *>(shared);

    double start = bench_seconds();
    while (progress->next_case < cases.size()) {
        int status = fork_and_wait([&] { return work(suite, cases); });
        if (WIFEXITED(status) && WEXITSTATUS(status) == SKIPPED) return SKIPPED;
        if (status && progress->next_case < cases.size())
            print_failure(cases[progress->next_case++], cause_of_death(status));
    }
    if (!ours_only) print_summary(bench_seconds() - start);
    return progress->failed > 0;
}
