#include "core/layout.h"

par_layout par_box_layout(const void *base, const int64_t extent[3], const int64_t stride[3]) {
    int64_t count[3] = {1, 1, 1}, step[3] = {stride[0], 0, 0};
    int axes = 0;
    for (int k = 0; k < 3; k++) {
        if (extent[k] <= 1) continue;
        if (axes && stride[k] == step[axes - 1] * count[axes - 1])
            count[axes - 1] *= extent[k];
        else
            count[axes] = extent[k], step[axes++] = stride[k];
    }
    return (par_layout){(char *)base, step[0], axes > 1 ? count[0] : 0, step[1], 0, axes > 2 ? count[1] : 0, step[2]};
}
