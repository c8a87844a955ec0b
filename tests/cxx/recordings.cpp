/* Recordings, as C++ writes them. */
#include "common.hpp"

TEST(a_recording_keeps_what_a_lambda_captured) {
    int *x = static_cast<int *>(par_alloc(3 * sizeof *x, queue));
    OK(iota_p(x, 3, 1, queue));
    par_recording *step;
    OK(par_record(queue));
    for (int factor : {2, 5}) OK(transform_p(x, 3, x, PAR_LAMBDA((factor), (int v), { return v * factor; }), queue));
    OK(par_record_end(queue, &step));
    OK(par_replay(step, 2));

    ints result(3);
    OK(copy_p(x, 3, result.begin(), queue));
    CHECK(result == ints{100, 200, 300});
    par_recording_free(step);
    par_free(x);
}
