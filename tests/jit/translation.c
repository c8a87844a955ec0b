/* What NVRTC is given. With no GPU to run it, g++ and NVRTC's own constant folding show what it means. */
#include "backend_cuda/jit/bundle.h"
#include "backend_cuda/jit/compile.h"
#include "backend_cuda/jit/nvrtc.h"
#include "backend_cuda/jit/write.h"
#include "core/registry.h"
#include "corpus/corpus.h"
#include "shared.h"

#include <dlfcn.h>

/* NVRTC does not know it, and so gives PTX. */
enum { FUTURE_GPU = 9990 };

/* What NVRTC declares without being asked. */
static const char nvrtc_names[] = "#include <math.h>\n"
                                  "#include <stdio.h>\n"
                                  "#include <stdlib.h>\n"
                                  "#include <string.h>\n"
                                  "float norm3df(float, float, float);\n"
                                  "double norm3d(double, double, double);\n"
                                  "#define __assertfail(...) abort()\n"
                                  "#define __popc __builtin_popcount\n"
                                  "#define __popcll __builtin_popcountll\n"
                                  "#define __clz __builtin_clz\n"
                                  "#define __clzll __builtin_clzll\n"
                                  "#define __ffs __builtin_ffs\n"
                                  "#define __ffsll __builtin_ffsll\n";

/* Function k of the corpus becomes par::f<k>(). */
static int translate_corpus(par_text *source) {
    par_refusal refusal;
    int count = 0;
    for (const corpus_entry *entry = corpus; entry; entry = entry->next)
        if (par_write_function(par_find_function((void (*)(void))entry->function), count++, source, &refusal) != PAR_OK)
            FAIL("%s: %s", entry->name, refusal.text);
    return count;
}

static void write_corpus(void) {
    par_text source = {0};
    par_text_put(&source, nvrtc_names);
    int count = translate_corpus(&source);
    par_text_put(&source, "decltype(par::f0()) translated[] = {");
    for (int k = 0; k < count; k++) par_text_printf(&source, "par::f%d(), ", k);
    par_text_put(&source, "};\n");
    write_file("corpus.cpp", source.data, source.length);
    par_text_free(&source);
    for (int k = 0; k < par_bundle_count; k++)
        write_file(par_bundle_names[k], par_bundle_texts[k], strlen(par_bundle_texts[k]));
}

/* Given constant arguments, NVRTC works most results out itself, and keeps only one of two marks in the PTX. */
CPU_TEST(nvrtc_folds_the_corpus_to_the_right_values) {
    par_text source = {0}, log = {0};
    par_kernel_image image;
    int k = 0, folded = 0, oldest_driver;
    need_nvrtc();
    translate_corpus(&source);
    for (const corpus_entry *entry = corpus; entry; entry = entry->next, k++)
        par_text_printf(&source,
                        "__global__ void k%d() { if (par::f%d()(37, -5, 0x9abcdef1, -2.7f) == %luUL) asm volatile(\"// "
                        "right %s;\"); "
                        "else asm volatile(\"// wrong %s;\"); }\n",
                        k, k, entry->function(37, -5, 0x9abcdef1, -2.7F), entry->name, entry->name);
    const par_nvrtc_job job = {.source = source.data, .kernel = "k0", .architecture = FUTURE_GPU};
    if (par_nvrtc_compile(&job, &image, &oldest_driver, &log) != PAR_OK) FAIL("%s", log.data);
    for (const corpus_entry *entry = corpus; entry; entry = entry->next) {
        char mark[100];
        snprintf(mark, sizeof mark, "// right %s;", entry->name);
        if (!strstr(image.code, mark)) FAIL("NVRTC gets another result for %s", entry->name);
        snprintf(mark, sizeof mark, "// wrong %s;", entry->name);
        folded += !strstr(image.code, mark);
    }
    CHECK(folded >= 150);
    par_free_image(&image);
    par_text_free(&source);
}

CPU_TEST(translation_keeps_the_meaning) {
    static corpus_inputs in;
    uint64_t got[CORPUS_INPUTS];
    enter_new_folder();
    if (run("g++", "-dumpversion") != 0) skip_test();
    write_corpus();
    if (run("g++", "-std=c++20", "-ffp-contract=off", "-w", "-shared", "-fPIC", "corpus.cpp", "-o", "corpus.so"))
        FAIL("%s", output());
    void *library = dlopen("./corpus.so", RTLD_NOW);
    CHECK(library);
    corpus_function *const *translated = dlsym(library, "translated");
    make_corpus_inputs(&in);
    int differences = 0;
    for (const corpus_entry *entry = corpus; entry; entry = entry->next, translated++) {
        for (int i = 0; i < CORPUS_INPUTS; i++) got[i] = (*translated)(in.a[i], in.b[i], in.u[i], in.x[i]);
        differences += !matches_direct_calls(entry, &in, got, 1);
    }
    EQUAL(differences, 0);
}

/* A misaligned store shows only on a real GPU, so the PTX is searched for one. */
PAR_CODE(struct __attribute__((packed)) wire { char kind; int16_t v[2]; };);
PAR_FUNCTION(int, fill_packed, (int x), {
    struct wire w[2] = {{1, {(int16_t)x, 2}}, {3, {4, 5}}};
    return ((char *)w)[x];
});

CPU_TEST(a_packed_struct_is_initialised_with_aligned_stores) {
    par_definition *function = par_find_function((void (*)(void))fill_packed);
    par_text source = {0}, log = {0};
    par_refusal why;
    par_kernel_image image;
    int oldest_driver;
    need_nvrtc();
    OK(par_write_function(function, 0, &source, &why));
    par_text_put(&source, "__global__ void k(int *p) { *p = par::f0()(*p); }");
    OK(par_nvrtc_compile(&(par_nvrtc_job){source.data, "k", false, FUTURE_GPU, 0}, &image, &oldest_driver, &log));
    CHECK(strstr(image.code, "st.local"));
    for (const char *at = image.code; (at = strstr(at, "st.local.u16")); at++) {
        char last_digit = strchr(at, ']')[-1];
        CHECK(at[strcspn(at, "+]")] != '+' || (last_digit - '0') % 2 == 0);
    }
    par_free_image(&image);
    par_text_free(&source);
}

/* A file that has one PAR_CODE, and then a function named f. */
typedef struct {
    par_unit unit;
    par_definition code, function;
} made_file;

static par_definition *make_file(made_file *file, const char *name, const char *code, const char *function) {
    *file = (made_file){
        {&file->code},
        {.source = {PAR_ABI_VERSION_, 0, 0, 5, name, code, &file->unit}, .state.next_in_unit = &file->function},
        {.source = {PAR_ABI_VERSION_, 0, 1, 9, name, function, &file->unit}, .name = "f"}};
    return &file->function;
}

static par_refusal refusal;

/* `before`, `piece` so many times, and `after`, as a function. */
static par_status translate_repeated(const char *before, const char *piece, size_t times, const char *after) {
    made_file file;
    par_text text = {0}, out = {0};
    par_text_put(&text, before);
    while (times--) par_text_put(&text, piece);
    par_text_put(&text, after);
    par_status status = par_write_function(make_file(&file, "made.c", "", text.data), 0, &out, &refusal);
    par_text_free(&text);
    par_text_free(&out);
    return status;
}

CPU_TEST(source_has_a_size_limit) {
    static const char before[] = "void f(void) { static const int t[] = {", after[] = "}; }", piece[] = "1234567,";
    size_t most = (PAR_MAX_SOURCE - strlen(before) - strlen(after)) / strlen(piece);
    EQUAL(translate_repeated(before, piece, most, after), PAR_OK);
    EQUAL(translate_repeated(before, piece, most + 1, after), PAR_ERROR_ARGUMENT);
    CHECK(strstr(refusal.text, "1 MiB") && strstr(refusal.text, "par_table"));
}

CPU_TEST(deep_nesting_cannot_exhaust_the_stack) {
    static const char *const pieces[] = {
        "(", "{", "-", "x = ", "x ? 1 : ", "if (x) ", "sizeof ", "struct { ", "(int)", "__typeof__("};
    for (size_t k = 0; k < LENGTH(pieces); k++) {
        EQUAL(translate_repeated("void f(int x) { ", pieces[k], 50001, "; }"), PAR_ERROR_COMPILE);
        if (!strstr(refusal.text, "too deeply")) FAIL("%s: %s", pieces[k], refusal.text);
    }
    EQUAL(translate_repeated("void f(int x) { if (x) x++;", " else if (x) x++;", 2000, "}"), PAR_OK);
    EQUAL(translate_repeated("void f(int x) { x = x", " + x", 2000, "; }"), PAR_OK);
}

CPU_TEST(file_names_stay_text) {
    static const char name[] = "a\"; int b = \\\n#error \\\" %s ?\?/.c";
    const par_call call = {.site = PAR_HERE_, .algorithm = "test"};
    made_file file;
    need_nvrtc();
    OK(par_compile_function(&call, make_file(&file, name, "typedef int t;", "void f(t x) {}")));
    EQUAL(par_compile_function(&call, make_file(&file, name, "", "void f(void) { goto nowhere; }")), PAR_ERROR_COMPILE);
    CHECK(strstr(par_last_error(), name) && strstr(par_last_error(), "nowhere"));
}

/* What newer compilers and hardened builds make of ordinary C. */
CPU_TEST(c23_keywords_and_a_fortified_printf_are_understood) {
    static const char text[] = "bool f(int *p) { static_assert(alignof(int) == 4); alignas(8) bool set = p != nullptr; "
                               "__printf_chk(2 - 1, \"%d\", set); return set ? true : false; }";
    const par_call call = {.site = PAR_HERE_, .algorithm = "test"};
    made_file file;
    need_nvrtc();
    OK(par_compile_function(&call, make_file(&file, "a.c", "", text)));
}

/* corpus/c23.c checks the meaning, where the compiler can build it. */
CPU_TEST(what_compilers_disagree_on_follows_the_users_compiler) {
    static const char code[] = "enum { SMALL = 1, LARGE = 1L << 32 };";
    static const char *const texts[] = {"void f(void) { auto x = 1.5; char probe[sizeof x]; }",
                                        "void f(void) { char probe[sizeof SMALL]; }"};
    static const struct {
        uint32_t text, flags;
        const char *words;
    } rows[] = {{0, PAR_DEFINED_IN_C23_, "char, 8>"},
                {0, 0, "`auto` without a type means int"},
                {1, PAR_DEFINED_WIDE_ENUMS_, "char, 8>"},
                {1, 0, "char, 4>"}};
    for (size_t k = 0; k < LENGTH(rows); k++) {
        made_file file;
        par_text out = {0};
        par_definition *function = make_file(&file, "a.c", code, texts[rows[k].text]);
        file.code.source.flags = function->source.flags = rows[k].flags;
        CHECK(
            strstr(par_write_function(function, 0, &out, &refusal) == PAR_OK ? out.data : refusal.text, rows[k].words));
        par_text_free(&out);
    }
}

static uint64_t digest_of(const char *name, const char *code, uint32_t flags) {
    made_file file;
    uint64_t digest[2];
    par_definition *function = make_file(&file, name, code, "int f(char x) { return g(x); }");
    file.code.source.flags = function->source.flags = flags;
    par_function_digest(function, digest);
    return digest[0] ^ digest[1];
}

CPU_TEST(a_digest_covers_what_a_function_uses_and_no_more) {
    static const char code[] = "enum { K = 1 }; int g(int x) { return x + K; }";
    uint64_t digest = digest_of("a.c", code, 0);
    CHECK(digest == digest_of("b.c", "int h; enum { K = 1 }; struct s { int n; }; int g(int x) { return x + K; }", 0));
    CHECK(digest != digest_of("a.c", "enum { K = 2 }; int g(int x) { return x + K; }", 0));
    CHECK(digest != digest_of("a.c", code, PAR_DEFINED_FAST_MATH_));
    CHECK(digest != digest_of("a.c", code, PAR_DEFINED_UNSIGNED_CHAR_));
    CHECK(digest != digest_of("a.c", code, PAR_DEFINED_IN_CXX_));
}
