/* The translator. The input is a PAR_CODE, a newline, and a function named f; it is read as C and as C++. */
#include "backend_cuda/jit/write.h"
#include "core/registry.h"
#include "core/vetting.h"
#include "fuzz.h"

/* The registry comes for its lock and its spellings, and is asked for no function. */
void par_vet_loops(par_definition *function) { (void)function; }
void (*par_math_wrapper(void (*address)(void)))(void) { return address; }

static void translate(const char *code, const char *body, uint32_t flags) {
    par_unit unit;
    par_definition function = {.source = {PAR_ABI_VERSION_, flags, 1, 2, "a\"b\\c.c", body, &unit}, .name = "f"};
    par_definition helpers = {.source = {PAR_ABI_VERSION_, flags, 0, 1, "a.h", code, &unit},
                              .state.next_in_unit = &function};
    par_text out = {0};
    par_refusal refusal;
    unit.first = &helpers;
    if (par_write_function(&function, 0, &out, &refusal) == PAR_OK)
        REQUIRE(strlen(out.data) == out.length && strstr(out.data, "constexpr auto f0"));
    else
        REQUIRE(refusal.where && strchr(refusal.text, ';'));
    par_text_free(&out);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *text = as_text(bytes, size), *body = text;
    const char *code = strchr(text, '\n') ? strsep(&body, "\n") : "";
    translate(code, body, size % 2 ? PAR_DEFINED_UNSIGNED_CHAR_ : PAR_DEFINED_IN_C23_ | PAR_DEFINED_WIDE_ENUMS_);
    translate(code, body, PAR_DEFINED_IN_CXX_);
    free(text);
    return 0;
}
