/* PAR_CHECK=1 makes a run on the CPU find what would fail on a GPU. */
#include "scene.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>

static int outside(int x) { return x + 1; }

PAR_FUNCTION(int, refused, (int x), { return outside(x); });
PAR_FUNCTION(int, look_up, (int i, const int *table), { return table[i]; });
PAR_FUNCTION(void, mark, (int i, int *table), { table[i] = i + 1; });
PAR_FUNCTION(bool, ranks_below, (int a, int b, const int *rank), { return rank[a] < rank[b]; });
PAR_FUNCTION(int, position_in, (const int *element, const int *table), { return (int)(element - table); });
PAR_FUNCTION(void, write_and_read, (int i, int *to, const int *from), { to[i + 1] = from[i] + 1; });
PAR_FUNCTION(uintptr_t, count_and_locate, (int i, int *total), { return par_atomic_add(total, i), (uintptr_t)total; });

#define REQUIRE(condition) ((condition) ? (void)0 : (puts(#condition), exit(EXIT_FAILURE)))

SCENE(call_a_refused_function_twice) {
    int x[] = {1, 2};
    REQUIRE(transform_p(x, 2, x, refused, USING_SERIAL) == PAR_OK);
    REQUIRE(transform_p(x, 2, x, refused, USING_MULTI_CORE) == PAR_OK);
    REQUIRE(x[0] == 3 && x[1] == 4);
}

CPU_TEST(a_check_prints_a_refusal_once_and_the_call_goes_on) {
    need_nvrtc();
    enter_new_folder();
    PLAY("call_a_refused_function_twice", "PAR_CHECK=1");
    CHECK_OUTPUT("PAR_CHECK: " __FILE__);
    CHECK(strstr(output(), "`outside`") && !strstr(strstr(output(), "`outside`") + 1, "`outside`"));
    PLAY("call_a_refused_function_twice", "PAR_CHECK=");
    CHECK(!strstr(output(), "PAR_CHECK"));
}

enum { N = 100003 };
static int numbers[N + 1], results[N + 1];

/* Each call uses N elements of a table that claims COUNT. */
SCENE(use_a_table) {
    size_t count = number_from_environment("COUNT", 0), use = number_from_environment("USE", 0), found;
    par_backend backend = getenv("THREADS") ? USING_MULTI_CORE : USING_SERIAL;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGSEGV, SIG_DFL);
    for (int i = 0; i < N; i++) numbers[i] = N - i, results[i] = i;
    if (use == 0) {
        REQUIRE(!transform_p(par_index, N, results, par_bind(look_up, par_table(numbers, count)), backend));
        for (int i = 0; i < N; i++) REQUIRE(results[i] == N - i);
    } else if (use == 1) {
        REQUIRE(!for_each_p(par_index, N, par_bind(mark, par_table(numbers, count)), backend));
        for (int i = 0; i < N; i++) REQUIRE(numbers[i] == i + 1);
    } else if (use == 2) {
        REQUIRE(!sort_p(results, N, par_bind(ranks_below, par_table(numbers, count)), backend));
        for (int i = 0; i < N; i++) REQUIRE(results[i] == N - 1 - i);
    } else {
        REQUIRE(!min_element_p(par_map(look_up, results, par_table(numbers, count)), N, &found, backend));
        REQUIRE(found == N - 1);
    }
}

/* These tests need no compiler, and so hide it. */
#define CHECKING "PAR_CHECK=1", "PAR_NVRTC=/nowhere"

CPU_TEST(a_check_faults_on_a_table_count_that_is_too_short) {
    static const char *const uses[] = {"USE=0", "USE=1", "USE=2", "USE=3"};
    enter_new_folder();
    FOR_CASES(k, 2 * LENGTH(uses)) {
        const char *use = uses[k / 2], *threads = k % 2 ? "THREADS=1" : "THREADS=";
        PLAY("use_a_table", CHECKING, use, threads, "COUNT=100003");
        CHECK(!*output());
        EQUAL(play("use_a_table", CHECKING, use, threads, "COUNT=100002"), 128 + SIGSEGV);
        EQUAL(play("use_a_table", CHECKING, use, threads, "COUNT=0"), 128 + SIGSEGV);
        PLAY("use_a_table", "PAR_CHECK=", use, threads, "COUNT=100002");
    }
}

SCENE(use_tables_that_must_stay) {
    int x[4] = {0}, at[4], total = 0;
    uintptr_t where[4];
    REQUIRE(!transform_p(x, 4, at, par_bind(position_in, par_table(x, 4)), USING_SERIAL));
    REQUIRE(at[0] == 0 && at[3] == 3);
    REQUIRE(!for_each_p(par_index, 3, par_bind(write_and_read, par_table(x, 4), par_table(x, 3)), USING_SERIAL));
    REQUIRE(x[3] == 3);
    REQUIRE(!transform_p(par_index, 4, where, par_bind(count_and_locate, par_table(&total, 1)), USING_SERIAL));
    REQUIRE(total == 6 && where[0] == (uintptr_t)&total);
}

CPU_TEST(a_check_leaves_overlapping_and_atomic_tables_in_place) {
    enter_new_folder();
    PLAY("use_tables_that_must_stay", CHECKING);
}
