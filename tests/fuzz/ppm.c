/* The examples' PPM reader: a picture is whole and no larger than its file, or there is a reason. */
#include "examples/ppm.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    ppm_image image;
    const char *problem = ppm_parse(bytes, size, &image);
    if (problem) {
        REQUIRE(*problem);
        return 0;
    }
    REQUIRE(image.width && image.height && image.width <= size / 3 / image.height);
    memset(image.rgb, 0, 3 * image.width * image.height);
    free(image.rgb);
    return 0;
}
