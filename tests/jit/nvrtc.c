/* Finding NVRTC, matching it with the driver, and keeping it from changing the process. */
#include "child.h"

CPU_TEST(a_file_that_is_not_nvrtc_is_named) {
    enter_new_folder();
    write_file("libnvrtc.so", "text", 4);
    EQUAL(run_child("NO_NVRTC=libnvrtc.so"), PAR_ERROR_UNAVAILABLE);
    CHECK_OUTPUT("libnvrtc.so");
    EQUAL(run_child("MOCK_VERSION=12020"), PAR_ERROR_UNAVAILABLE);
    CHECK_OUTPUT("not NVRTC 12.4 or later");
}

CPU_TEST(a_newer_nvrtc_gives_native_code) {
    enter_new_folder();
    CHILD_SAYS("code: cubin", "MOCK_VERSION=13010", "DRIVER=13000");
    CHECK_OUTPUT("-arch=sm_90 --fmad=false");
}

CPU_TEST(an_nvrtc_older_than_the_gpu_gives_ptx) {
    enter_new_folder();
    CHILD_SAYS("code: ptx", "MOCK_VERSION=12040", "GPU=120");
    CHECK_OUTPUT("-arch=compute_90");
    CHECK(!strstr(output(), "--no-cache"));
}

CPU_TEST(a_hopeless_mismatch_names_both_versions) {
    enter_new_folder();
    EQUAL(run_child("MOCK_VERSION=14000", "DRIVER=13020"), PAR_ERROR_UNAVAILABLE);
    CHECK_OUTPUT("NVRTC 14.0");
    CHECK_OUTPUT("CUDA 13.2");
    EQUAL(run_child("MOCK_VERSION=13010", "GPU=120"), PAR_ERROR_UNAVAILABLE);
    EQUAL(run_child("GPU=70"), PAR_ERROR_UNAVAILABLE);
    CHECK_OUTPUT("sm_70");
}

CPU_TEST(an_entry_too_new_for_the_driver_is_replaced) {
    enter_new_folder();
    CHILD_SAYS("compiled", "MOCK_VERSION=14000", "DRIVER=14000");
    CHILD_SAYS("compiled", AS_USUAL);
    CHILD_SAYS("cache hit", "MOCK_VERSION=14000", "DRIVER=14000");
}

CPU_TEST(a_fork_in_mid_compile_gives_an_error_and_no_hang) {
    enter_new_folder();
    EQUAL(run_child("TWIST=fork"), PAR_ERROR_UNAVAILABLE);
    CHECK_OUTPUT("fork");
}

/* A hit under the C locale shows that the other locale changed nothing in the source. */
static void check_locale(const char *role) {
    enter_new_folder();
    if (run("localedef", "-i", "de_DE", "-f", "UTF-8", "./de_DE.UTF-8") != 0) skip_test();
    CHILD_SAYS("locale: UTF-8 0,5", role, "LOCPATH=.", "LOCALE=de_DE.UTF-8", "TWIST=locale");
    CHILD_SAYS("locale: UTF-8 0,5", role, "LOCPATH=.", "LOCALE=de_DE.UTF-8", "TWIST=thread-locale", "FUNCTION=1");
    CHECK_OUTPUT("compiled");
    CHILD_SAYS("cache hit", role);
}

CPU_TEST(the_locale_survives_an_nvrtc_that_resets_it) { check_locale(child_role()); }
CPU_TEST(the_locale_survives_the_real_nvrtc) { need_nvrtc(), check_locale("PAR_TEST_ROLE=real"); }
GPU_TEST(a_decimal_comma_changes_no_result) { check_locale(child_role()); }
