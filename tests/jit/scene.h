/* Tests that need a process of their own start this program again, to play a scene and exit. */
#ifndef TESTS_JIT_SCENE_H
#define TESTS_JIT_SCENE_H

#include "shared.h"

#define SCENE(name)                                                \
    static void name(void);                                        \
    __attribute__((constructor)) static void offer_##name(void) {  \
        const char *wanted = getenv("PAR_TEST_SCENE");             \
        if (wanted && strcmp(wanted, #name) == 0) name(), exit(0); \
    }                                                              \
    static void name(void)

/* The exit status of a scene. Settings such as "NAME=value" may follow its name. */
#define play(...) PLAY_WITH(__VA_ARGS__, "/proc/self/exe")
#define PLAY_WITH(name, ...) run(("PAR_TEST_SCENE=" name), __VA_ARGS__)
#define PLAY(...) (play(__VA_ARGS__) == 0 ? (void)0 : FAIL("the scene failed: %s", output()))

#endif
