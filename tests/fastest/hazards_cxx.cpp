#include "hazards.h"

// clang-format off
PAR_CODE(
    struct vec {
        float x, y;
        vec() = default;
        vec(float x_, float y_) : x(x_), y{y_} {}
        vec operator*(float k) const { return vec(x * k, y * k); }
        vec &operator+=(const vec &v) { x += v.x; y += v.y; return *this; }
        const float *data() const { return &x; }
    };
    template <class T> struct scale {
        T factor = 2 * 3;
        T operator()(const T *x) const { vec v(*x, *x); v += v * factor; return *v.data(); }
    };

    template <class T> struct box { T held; };
    struct looks_up { const float *table; float operator()(const float *x) const { return table[int(*x)]; } };
    struct unboxes { box<const float *> b; float operator()(const float *x) const { return b.held[int(*x)]; } };
    struct reinterprets {
        uintptr_t address;
        float operator()(const float *) const { return *reinterpret_cast<const float *>(address); }
    };
    struct calls_itself { float operator()(const float *x) const { return *x > 0 ? (*this)(x + 1) : 0; } };
    struct has_a_helper {
        float down(float x) const { return x > 0 ? this->down(x - 1) : 0; }
        float operator()(const float *x) const { return down(*x); }
    };
    struct passes_itself {
        float operator()(const float *x) const {
            auto down = [](auto self, float y) -> float { return y > 0 ? self(self, y - 1) : 0; };
            return down(down, *x);
        }
    };
);
// clang-format on

static const char *expected;

/* Stands in for transform_p, to see the object as the library does. */
extern "C" int __wrap_par_call_transform(par_site, const par_arg *args, size_t count) {
    check_hazard(args[count - 2], expected);
    return PAR_OK;
}

template <class F> static void check(F functor, const char *words) {
    float x = 0, y;
    expected = words;
    transform_p(&x, 1, &y, functor, USING_SERIAL);
}

void check_cxx_hazards(void) {
    float factor = 2;
    check(scale<float>{}, nullptr);
    check(PAR_LAMBDA((factor), (const float *x), { return *x * factor; }), nullptr);
    check(looks_up{}, "hold a pointer");
    check(unboxes{}, "hold a pointer");
    check(reinterprets{}, "from an integer");
    check(calls_itself{}, "recurse");
    check(has_a_helper{}, "recurse");
    check(passes_itself{}, "recurse");
    check([](float x) { return x; }, "refuses");
}
