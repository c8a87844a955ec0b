#include <math.h>
#include <parallel.h>

PAR_FUNCTION(float, roots, (float x), {
    for (int k = 0; k < 100; k++) x = sqrtf(x + 2);
    return x;
});

/* One short but costly call. Returns its status. */
int plugin_call(par_queue *queue) {
    static float x[4096];
    return transform_p(x, 4096, x, roots, queue);
}
