/* NVRTC compiles each family of kernels around a user's function, on bytes and on small and large structs. The names
 * are those that the backend spells; PAR_LOG=1 prints them. */
#include "backend_cuda/jit/compile.h"
#include "core/registry.h"
#include "core/text.h"
#include "shared.h"

typedef void any_function(void);
enum { CHANGE, ABOVE, KEY, PREDICATE, LESS_THAN, JOIN, ROLES };

// clang-format off
#define FUNCTIONS(T, A)                                                                                                \
    PAR_FUNCTION(T, change_##T, (T a), { return a.v[1]++, a; });                                                       \
    PAR_FUNCTION(T, above_##T, (const T *at, ptrdiff_t row), { return at[-row]; });                                    \
    PAR_FUNCTION(int, key_##T, (T a), { return a.v[2]; });                                                             \
    PAR_FUNCTION(bool, test_##T, (T a), { return a.v[0] > 0; });                                                       \
    PAR_FUNCTION(bool, less_##T, (T a, T b), { return a.v[0] < b.v[0]; });                                             \
    PAR_FUNCTION(A, join_##T, (A a, A b), { return a.v[0] += b.v[0], a; });                                            \
    static any_function *const T##_functions[ROLES] = {                                                                \
        (any_function *)change_##T, (any_function *)above_##T, (any_function *)key_##T,                                \
        (any_function *)test_##T,   (any_function *)less_##T,  (any_function *)join_##T}

PAR_CODE(
    typedef struct { uint8_t v[3]; } bytes;
    typedef struct { int v[3]; } small;
    typedef struct { int v[96]; } large;
    typedef struct { int v[64]; } largest_accumulator;
);
FUNCTIONS(bytes, bytes);
FUNCTIONS(small, small);
FUNCTIONS(large, largest_accumulator);
// clang-format on

/* In a name, # stands for the struct's size, % for its alignment and @ for its type. */
#define COMPARE "call<f0,bool,operand<@,0>,operand<@,1>>"
#define WINDOW "window<radii<1,1,0>,edge_mirror,array<@>>"
#define COMBINE "call<f0,@,operand<@,0>,operand<@,1>>,constant<@>"
#define LINES(kind) "line_shape<" kind ",(# < 64 ? 256 : 64),1,(# < 64 ? 4 : 1),1>"

static const struct {
    const char *header, *name;
    int role;
} kernels[] = {
    {"map.cuh", "map<dense_map<#>,stores<array<@>,call<f0,@,array<@>>>>", CHANGE},
    {"map_tiles.cuh",
     "map_tiles<tile_shape<radii<1,1,0>,16,16,1,(# < 64 ? 324 * # : "
     "0)>,stores<array<@>,call<f0,@,tiled<@,0>,tile_step<1>>>,"
     "copy_window<0," WINDOW ">>",
     ABOVE},
    {"map_patches.cuh",
     "map_patches<1,(# < 64 ? 2 : 1),stores<box<@,%,unit_step,false>,call<f0,@,rows<@,%,true,any_step>>>>", CHANGE},
    {"scatter.cuh",
     "scatter<scatter_shape<#,3>,copied,32,8192,false,convert<u32,call<f0,i32,array<@>>>,"
     "column<1,0,true,array<u32>,constant<u32>,binary<plus,operand<u32,0>,operand<u32,1>>,constant<u32>>>",
     KEY},
    {"scatter.cuh",
     "scatter<scatter_shape<#,1>,hot_or_shared,4,128,true,array<u32>,"
     "column<1,0,false,array<@>,array<@>,call<f0,@,operand<@,0>,operand<@,1>>,nothing>>",
     JOIN},
    {"scatter.cuh",
     "scatter<scatter_shape<#,3>,hot_or_total,32,8192,true,convert<u32,call<f0,i32,array<@>>>,"
     "column<1,0,false,array<f32>,array<f32>,binary<plus,operand<f32,0>,operand<f32,1>>,constant<f32>>>",
     KEY},
    {"scatter.cuh", "join_blocks<array<@>,call<f0,@,operand<@,0>,operand<@,1>>>", JOIN},
    {"reduce_grid.cuh",
     "reduce<grid_reduce_shape<1,1>,on_grid<call<f0,@,around<radii<0,1,0>,window<radii<0,1,0>,edge_any,array<@>>>,"
     "neighbour_step<radii<0,1,0>,1>>>,operand<@,1>,constant<@>>",
     ABOVE},
    {"sift.cuh", "sift<search_shape<#>,u32,array<@>," COMPARE ">", LESS_THAN},
    {"search.cuh", "find<search_shape<#>,call<f0,bool,array<@>>>", PREDICATE},
    {"search.cuh", "extreme<search_shape<#>,false,array<@>," COMPARE ">", LESS_THAN},
    {"select.cuh", "select<select_shape<#>,stores<array<@>,array<@>>,call<f0,bool,operand<@,0>>,nothing>", PREDICATE},
    {"reduce.cuh", "reduce<reduce_shape<#>,array<@>," COMBINE ">", JOIN},
    {"scan.cuh", "scan<scan_shape<#>,void,array<@>,array<@>," COMBINE ",nothing,stores<>>", JOIN},
    {"scan.cuh",
     "scan<keyed_scan_shape<#>,void,array<@>,array<@>," COMBINE ",compare<0,previous<array<i32>>,array<i32>>,stores<>>",
     JOIN},
    {"segmented_reduce.cuh",
     "segmented_reduce<PAR_SEGMENTED_THREADS(#),PAR_SEGMENTED_ITEMS(#),array<@>,at<array<@>,segment<i32,array<u64>,"
     "position>>," COMBINE ",array<i32>>",
     JOIN},
    {"sort.cuh",
     "sort_tiles<merge_shape<512,3,false,either<(# < 64),@,u32>>," COMPARE ",either<(# < 64),nothing,array<@>>>",
     LESS_THAN},
    {"sort_lines.cuh",
     "sort_lines<merge_shape<256,3,true,either<(# < 64),@,u32>>," COMPARE ",either<(# < 64),nothing,array<@>>>",
     LESS_THAN},
    {"sort_lines.cuh",
     "sort_lines<merge_shape<256,3,false,either<(# < 64),@,u32>>," COMPARE ",either<(# < 64),nothing,array<@>>>",
     LESS_THAN},
    {"sort_lines.cuh", "sort_lines<merge_shape<256,3,false,f32>,compare<17,operand<f32,0>,operand<f32,1>>,nothing>",
     LESS_THAN},
    {"sort.cuh",
     "sort_tiles<merge_shape<512,3,true,either<(# < 64),@,u32>>," COMPARE ",either<(# < 64),nothing,array<@>>>",
     LESS_THAN},
    {"map.cuh", "map<dense_map<#>,stores<array<i64>,search<true,array<@>,array<@>," COMPARE ">>>", LESS_THAN},
    {"scan.cuh",
     "scan<keyed_scan_shape<#>,i64,array<@>,array<@>," COMBINE
     ",compare<0,previous<array<i32>>,array<i32>>,stores<array<i32>,array<i32>>>",
     JOIN},
    {"count_lines.cuh", "count_lines<256>", LESS_THAN},
    {"fold_along.cuh", "reduce_along<" LINES("true,true,0") ",array<@>,array<@>," COMBINE ">", JOIN},
    {"fold_along.cuh",
     "extreme_along<" LINES("false,false,2") ",false,(# > 256),array<i32>,array<@>,array<@>," COMPARE ">", LESS_THAN},
    {"scan_along.cuh", "scan_along<" LINES("false,false,2") ",array<@>,array<@>," COMBINE ">", JOIN},
    {"merge.cuh", "find_cuts<merge_shape<256,3,false,@>," COMPARE ",nothing>", LESS_THAN},
    {"merge.cuh", "merge_pass<merge_shape<256,3,false,@>," COMPARE ",nothing>", LESS_THAN},
    {"set.cuh", "combine_sets<merge_shape<256,3,false,@>," COMPARE ",nothing>", LESS_THAN},
};

static void compile_all(any_function *const *functions) {
    const par_call call = {.site = PAR_HERE_, .algorithm = "test"};
    need_nvrtc();
    enter_new_folder();
    setenv("PAR_CACHE_DIR", "cache", 1);
    for (size_t k = 0; k < LENGTH(kernels); k++) {
        par_definition *function = par_find_function(functions[kernels[k].role]);
        unsigned size = (unsigned)(function->parameters[0] >> 32), align = size % 4 ? 1 : 4;
        par_text name = {0};
        par_kernel_image image;
        for (const char *c = kernels[k].name; *c; c++)
            if (*c == '#' || *c == '%')
                par_text_printf(&name, "%u", *c == '#' ? size : align);
            else if (*c == '@')
                par_text_printf(&name, "blob<%u,%u>", size, align);
            else
                par_text_add(&name, c, 1);
        if (par_compile_kernel(&call, &(par_kernel_request){kernels[k].header, name.data, &function, 1, 90, 0}, &image))
            FAIL("%s: %s", name.data, par_last_error());
        CHECK(image.size > 4 && memcmp(image.code, "\177ELF", 4) == 0);
        par_free_image(&image);
        par_text_free(&name);
    }
}

CPU_TEST(every_kernel_compiles_for_bytes) { compile_all(bytes_functions); }
CPU_TEST(every_kernel_compiles_for_a_small_struct) { compile_all(small_functions); }
CPU_TEST(every_kernel_compiles_for_a_large_struct) { compile_all(large_functions); }

// clang-format off
PAR_CODE(
    typedef struct { int x, y; } point;
    static inline int squared_distance(const point *p, const point *to) {
        return (p->x - to->x) * (p->x - to->x) + (p->y - to->y) * (p->y - to->y);
    }
);
PAR_FUNCTION(bool, is_nearer, (point a, point b, point to), {
    return squared_distance(&a, &to) < squared_distance(&b, &to);
});
// clang-format on

PAR_FUNCTION(float _Complex, scaled, (float _Complex z, const double _Complex *by), { return z * (float _Complex) * by; });
#ifdef __FLT16_MAX__
PAR_FUNCTION(_Float16, squared, (_Float16 h), { return h * h; });
#endif

static void compile_map(any_function *address, const char *name, const char *instruction) {
    enum { FUTURE_GPU = 9990 }; /* for which NVRTC gives PTX */
    const par_call call = {.site = PAR_HERE_, .algorithm = "test"};
    par_definition *function = par_find_function(address);
    par_kernel_image image;
    if (par_compile_kernel(&call, &(par_kernel_request){"map.cuh", name, &function, 1, FUTURE_GPU, 0}, &image))
        FAIL("%s", par_last_error());
    CHECK(memmem(image.code, image.size, instruction, strlen(instruction)) &&
          !memmem(image.code, image.size, "fma.", 4));
    par_free_image(&image);
}

CPU_TEST(a_kernel_passes_complex_numbers_and_halves) {
    need_nvrtc();
    enter_new_folder();
    setenv("PAR_CACHE_DIR", "cache", 1);
    compile_map((any_function *)scaled,
                "map<dense_map<8>,stores<array<blob<8,4>>,"
                "call<f0,blob<8,4>,array<blob<8,4>>,address_of<array<blob<16,8>>>>>>",
                "mul.rn.f32");
#ifdef __FLT16_MAX__
    compile_map((any_function *)squared,
                "map<dense_map<2>,stores<array<blob<2,2>>,call<f0,blob<2,2>,array<blob<2,2>>>>>", "cvt.rn.f16.f32");
#endif
}

/* NVRTC 13.0 never finishes this kernel if global() is written with __cvta_global_to_generic. */
CPU_TEST(a_sort_by_distance_compiles) {
    const par_call call = {.site = PAR_HERE_, .algorithm = "test"};
    const char *name = "sort_tiles<merge_shape<512,11,false,blob<8,4>>,"
                       "call<f0,bool,operand<blob<8,4>,0>,operand<blob<8,4>,1>,constant<blob<8,4>>>,nothing>";
    need_nvrtc();
    enter_new_folder();
    setenv("PAR_CACHE_DIR", "cache", 1);
    par_definition *function = par_find_function((any_function *)is_nearer);
    par_kernel_image image;
    if (par_compile_kernel(&call, &(par_kernel_request){"sort.cuh", name, &function, 1, 90, 0}, &image))
        FAIL("%s", par_last_error());
    par_free_image(&image);
}
