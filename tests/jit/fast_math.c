/* A file that lets its functions contract. */
#define PAR_FAST_MATH
#include "shared.h"

PAR_FUNCTION(float, square_plus, (float x, float y), { return x * x + y; });

/* The square is 1 + 2^-11 + 2^-24, and rounding it loses the last term. */
BACKEND_TEST(fast_math_may_fuse) {
    float x = 1 + 0x1p-12F, y = -1 - 0x1p-11F, got;
    OK(transform_p(&x, 1, &y, &got, square_plus, queue));
    CHECK(got == 0x1p-24F || (got == 0 && target.backend != USING_CUDA));
}
