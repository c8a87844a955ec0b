#include <parallel.h>

int main() {
    int x[] = {1, 2, 3};
    par_status status = transform_p(x, 3, x, PAR_LAMBDA((), (int v), { return v * v; }), USING_AUTO);
    return status != PAR_OK || x[2] != 9;
}
