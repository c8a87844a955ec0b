#include "picture.h"

#include "example.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A sun in an evening sky, over a chequered floor. */
static ppm_image draw(void) {
    enum { WIDTH = 960, HEIGHT = 640, HORIZON = 400, SUN = 110 };
    ppm_image image = {WIDTH, HEIGHT, example_alloc(WIDTH * HEIGHT, 3)};
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            int dx = x - 2 * WIDTH / 3, dy = y - HORIZON / 2, near = y - HORIZON + 40;
            uint8_t sky[] = {(uint8_t)(40 + y / 2), (uint8_t)(90 + y / 5), (uint8_t)(230 - y / 3)};
            static const uint8_t sun[] = {255, 225, 90}, tiles[][3] = {{30, 110, 70}, {215, 230, 205}};
            const uint8_t *colour = dx * dx + dy * dy < SUN * SUN ? sun : sky;
            if (y >= HORIZON) colour = tiles[((2 * x - WIDTH + 100 * near) / near + 1200 / near) % 2];
            memcpy(image.rgb + 3 * (y * WIDTH + x), colour, 3);
        }
    return image;
}

ppm_image picture_open(const char *path) {
    if (!path) return draw();
    size_t size;
    unsigned char *bytes = example_read(path, &size);
    ppm_image image;
    const char *cause = ppm_parse(bytes, size, &image);
    free(bytes);
    if (cause) example_fail("%s: %s", path, cause);
    return image;
}

void picture_close(ppm_image *image, const char *path) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < 3 * image->width * image->height; i++)
        hash = (hash ^ image->rgb[i]) * UINT64_C(0x100000001b3);
    printf("%zu x %zu pixels, checksum %016" PRIx64 "\n", image->width, image->height, hash);

    const char *cause = path ? ppm_write(path, image) : NULL;
    free(image->rgb);
    if (cause) example_fail("%s: %s", path, cause);
}
