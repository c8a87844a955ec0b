#include "ppm.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const unsigned char *at, *end;
} cursor;

static size_t left(cursor c) { return (size_t)(c.end - c.at); }
static bool at_space(cursor c) { return left(c) && (*c.at == ' ' || (*c.at >= '\t' && *c.at <= '\r')); }
static bool at_digit(cursor c) { return left(c) && *c.at >= '0' && *c.at <= '9'; }
static bool at_text(cursor c, const char *text) { return left(c) >= strlen(text) && !memcmp(c.at, text, strlen(text)); }

static void skip_comment(cursor *c) {
    if (!at_text(*c, "#")) return;
    while (left(*c) && *c->at != '\n' && *c->at != '\r') c->at++;
}

static void skip_blanks(cursor *c) {
    for (skip_comment(c); at_space(*c); skip_comment(c)) c->at++;
}

static const char *other_format(cursor c) {
    static const struct {
        const char *magic, *cause;
    } formats[] = {
        {"P1", "this is a PBM bitmap (P1); convert it to binary PPM (P6)"},
        {"P2", "this is a grey PGM (P2); convert it to binary PPM (P6)"},
        {"P3", "this is a text PPM (P3); save it as binary, or raw, PPM (P6)"},
        {"P4", "this is a PBM bitmap (P4); convert it to binary PPM (P6)"},
        {"P5", "this is a grey PGM (P5); convert it to binary PPM (P6)"},
        {"P7", "this is a PAM (P7); convert it to binary PPM (P6)"},
        {"\x89PNG", "this is a PNG; convert it to binary PPM (P6)"},
        {"\xFF\xD8", "this is a JPEG; convert it to binary PPM (P6)"},
        {"\x1F\x8B", "this file is compressed; unpack it with gunzip"},
        {"\xEF\xBB\xBF", "this file starts with a byte order mark, so it was saved as text; use the original"},
    };
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (at_text(c, formats[i].magic)) return formats[i].cause;
    return left(c) ? "this is not a binary PPM, which starts with P6" : "the file is empty";
}

/* Returns 0 unless the next word is a number from 1 to `most`. */
static size_t read_number(cursor *c, size_t most) {
    uint64_t number = 0;
    skip_blanks(c);
    while (at_digit(*c) && number <= most) number = number * 10 + (uint64_t)(*c->at++ - '0');
    skip_comment(c);
    return number <= most && at_space(*c) ? (size_t)number : 0;
}

/* By the format, one blank ends the header, since a pixel may look like another. Some programs write more, such as
 * CR LF, and the file's length gives that away. */
static const char *find_pixels(cursor *c, size_t size) {
    cursor after = {c->at + size, c->end}, padding = {c->at, c->end - size};
    bool crlf = c->at[-1] == '\r' && at_text(padding, "\n");
    if (crlf) c->at++, after.at++;
    while (at_space(after)) after.at++;
    if (!left(after) || at_text(after, "P6")) return NULL;

    skip_blanks(&padding);
    if (left(padding)) return "there are more bytes than the header's size needs; was the file copied as text?";
    c->at = padding.at;
    return NULL;
}

const char *ppm_parse(const unsigned char *bytes, size_t size, ppm_image *image) {
    *image = (ppm_image){0};
    cursor c = {bytes, bytes + size};
    if (!at_text(c, "P6")) return other_format(c);
    c.at += 2;

    size_t width = read_number(&c, INT32_MAX), height = width ? read_number(&c, INT32_MAX) : 0;
    size_t maxval = height ? read_number(&c, UINT16_MAX) : 0;
    if (!left(c)) return "the file ends inside its header";
    if (!width) return "the width is not a number from 1 to 2147483647";
    if (!height) return "the height is not a number from 1 to 2147483647";
    if (!maxval) return "the maxval is not a number from 1 to 65535";
    c.at++;

    size_t depth = maxval > 255 ? 2 : 1;
    if (left(c) / (3 * depth) / width < height) return "the file ends before its last pixel";
    size_t samples = 3 * width * height;
    const char *cause = find_pixels(&c, samples * depth);
    if (cause) return cause;

    uint8_t *rgb = malloc(samples);
    if (!rgb) return "there is no memory for the picture";
    for (size_t i = 0; i < samples; i++, c.at += depth) {
        size_t sample = depth == 2 ? (size_t)c.at[0] << 8 | c.at[1] : c.at[0];
        if (sample > maxval) {
            free(rgb);
            return "a pixel is brighter than the header's maxval";
        }
        rgb[i] = (uint8_t)(maxval == 255 ? sample : (sample * 255 + maxval / 2) / maxval);
    }
    *image = (ppm_image){width, height, rgb};
    return NULL;
}

const char *ppm_write(const char *path, const ppm_image *image) {
    FILE *file = fopen(path, "wb");
    if (!file) return strerror(errno);
    fprintf(file, "P6\n%zu %zu\n255\n", image->width, image->height);
    bool whole = fwrite(image->rgb, 3 * image->width, image->height, file) == image->height;
    return fclose(file) == 0 && whole ? NULL : strerror(errno);
}
