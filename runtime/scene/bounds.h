#ifndef RST_BOUNDS_H
#define RST_BOUNDS_H

#include <roost/base.h>

/* The box round `count` placed copies of `box`; `count` is at least 1. */
roost_box rst_placed_bounds(const roost_box *box, const roost_transform *transforms, uint32_t count);

#endif
