/* Runs roost-view without a display, on a generated world, and reads its pictures. */
#ifndef TEST_SCREENSHOT_H
#define TEST_SCREENSHOT_H

#include "support/temp_dir.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

enum {
    WIDTH = 320,
    HEIGHT = 240
};

typedef struct pixel {
    uint8_t r, g, b;
} pixel;

typedef struct picture {
    pixel at[HEIGHT][WIDTH];
} picture;

/* From the first pixel up to, but not at, the last. */
typedef struct region {
    int left, top, right, bottom;
} region;

typedef struct viewer_run {
    int status;
    char output[16384]; /* standard output and error; the end, if there is more */
} viewer_run;

/* Runs a shell command in `dir`, where $VIEW is the viewer and SDL draws offscreen. */
__attribute__((format(printf, 2, 3))) viewer_run viewer_shell(const temp_dir *dir, const char *format, ...);

/* Fails the test unless the viewer succeeds with these arguments. */
__attribute__((format(printf, 2, 3))) picture viewer_screenshot(const temp_dir *dir, const char *format, ...);

/* What --counts prints. */
typedef struct drawn {
    unsigned chunks, groups, models, texture_kb;
} drawn;

__attribute__((format(printf, 2, 3))) drawn viewer_counts(const temp_dir *dir, const char *format, ...);

/* These read and remove a picture; the second takes the one that viewer_counts left. */
picture read_screenshot(const char *file);
picture last_screenshot(void);

#define expect_color(actual, red, green, blue)                                                               \
    do {                                                                                                     \
        pixel p = actual;                                                                                    \
        cr_expect(abs(p.r - (red)) + abs(p.g - (green)) + abs(p.b - (blue)) < 16, #actual " is %d,%d,%d",    \
                  p.r, p.g, p.b);                                                                            \
    } while (0)

bool is_sky(pixel p);

double share_where(const picture *image, region area, bool (*is_match)(pixel));

/* The share of pixels that match in one picture only. */
double share_flipped(const picture *before, const picture *after, region area, bool (*is_match)(pixel));

/* The share of pixels that differ visibly. */
double share_changed(const picture *before, const picture *after, region area);

#endif
