/* The input and output of the examples that work on a picture. */
#ifndef PICTURE_H
#define PICTURE_H

#include "ppm.h"

/* The picture in a file, or a drawn one if `path` is NULL. */
ppm_image picture_open(const char *path);

/* Prints the size and a checksum (FNV-1a) of the pixels, saves them unless `path` is NULL, and frees them. */
void picture_close(ppm_image *image, const char *path);

#endif
