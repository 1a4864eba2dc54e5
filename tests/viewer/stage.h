/* A map without ground, seen from straight above, on which a test lays out square panels. */
#ifndef TEST_STAGE_H
#define TEST_STAGE_H

#include "screenshot.h"

#include <generate/m2.h>
#include <generate/map.h>

#define STAGE "--data . --map stage --camera=-100,-100,50,0,-89 "

/* Places are 10 yards apart, and counted from the middle of the picture, to the right and up. */
#define AT(right, up, height)                                                                                \
    {                                                                                                        \
        -100 + 10 * (up), -100 - 10 * (right), height                                                        \
    }

extern temp_dir stage_dir;

/* For TestSuite. The first makes red.blp, green.blp, blue.blp and grey.blp, whose channels are 0 or 200. */
void stage_set_up(void);
void stage_tear_down(void);

void stage_save_texture(const char *path, uint8_t red, uint8_t green, uint8_t blue, uint8_t alpha);
void stage_save_model(const char *path, gen_model model);

/* Saves the map, with this as its one tile. */
void stage_save_tile(gen_tile tile);

/* A level, unlit square of 8 yards. */
gen_model stage_panel(const char *texture);

/* At a place of height 0. */
pixel stage_pixel(const picture *image, double right, double up);

/* Runs the viewer on these lines, and fails the test unless it succeeds. */
viewer_run stage_script(const char *flags, const char *lines);

#endif
