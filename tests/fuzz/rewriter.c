/* The translator. The input is a PAR_CODE, a newline, and a function named f; it is read as C and as C++. */
#include "backend_cuda/jit/write.h"
#include "core/registry.h"
#include "fuzz.h"

void par_lock_registry(void) {}
void par_unlock_registry(void) {}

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
