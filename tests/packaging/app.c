/* A user's program, built outside the checkout. Its argument is the version that the build system found. */
#include <math.h>
#include <parallel.h>
#include <stdio.h>
#include <string.h>

PAR_FUNCTION(float, scaled_root, (float x, float a), { return a * sqrtf(x); });

int main(int argc, char **argv) {
    if (argc != 2 || strcmp(argv[1], PAR_VERSION_STRING) != 0 || strcmp(argv[1], par_version()) != 0) {
        printf("the package, the header (%s) and the library (%s) differ in version\n", PAR_VERSION_STRING,
               par_version());
        return 1;
    }
    for (int backend = USING_SERIAL; backend <= USING_CUDA; backend++) {
        if (!par_backend_available(backend)) continue;
        float x[1000], sum = 0;
        fill_p(x, 1000, 16, backend);
        transform_p(x, 1000, x, par_bind(scaled_root, 0.5F), backend);
        reduce_p(x, 1000, 0, par_plus, &sum, backend);
        printf("%s: %g\n", par_backend_name(backend), sum);
        if (sum != 2000) return 1;
    }
    return 0;
}
