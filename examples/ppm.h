/* Binary PPM (P6) pictures. */
#ifndef PPM_H
#define PPM_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    size_t width, height;
    uint8_t *rgb; /* three bytes a pixel, row after row; the owner frees it */
} ppm_image;

/* Reads the first picture of a file that is in memory, and scales any maxval to 255. Returns NULL, or what is wrong
 * with the file, in which case there is nothing to free. */
const char *ppm_parse(const unsigned char *bytes, size_t size, ppm_image *image);

/* Returns NULL, or why the file could not be written. */
const char *ppm_write(const char *path, const ppm_image *image);

#endif
