#ifndef TESTS_STAGING_REQUIRE_H
#define TESTS_STAGING_REQUIRE_H

#include <stdio.h>
#include <stdlib.h>

/* Like assert, but in every build. */
#define REQUIRE(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: %s is false\n", __FILE__, __LINE__, #condition), abort()))

#endif
