#include "shapes.h"

// clang-format off
// NOLINTBEGIN
typedef int64_t cell;
enum mode { LOW = 20 };
struct __attribute__((packed)) pair { char tag; cell limit; };
static const int limit = 9;

static cell clip(cell v) { return v > limit ? limit : v; }
static int spare(int n) { return n - 1; }

uint64_t second_only(int n) {
    struct pair p = {1, n};
    return clip(p.limit) + LOW + sizeof p + spare(n);
}
// NOLINTEND
