/* The environment settings. Each line of the input is the value of the next variable that is looked up. */
#include "core/settings.h"
#include "fuzz.h"

static char *lines;

static char *next_line(const char *name) {
    REQUIRE(strncmp(name, "PAR_", 4) == 0);
    return strsep(&lines, "\n");
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    par_settings settings;
    char *text = lines = as_text(bytes, size);
    par_read_settings(&settings, next_line);
    REQUIRE((unsigned)settings.backend <= USING_CUDA);
    REQUIRE((unsigned)settings.isa < PAR_ISA_COUNT_);
    REQUIRE(settings.cache_size <= SIZE_MAX / 2);
    REQUIRE(!*settings.problem || (strncmp(settings.problem, "PAR_", 4) == 0 && strstr(settings.problem, "unset it")));
    free(text);
    return 0;
}
