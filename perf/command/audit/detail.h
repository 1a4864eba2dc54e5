/* How near to a camera the scene lacks detail. */
#ifndef AUDIT_DETAIL_H
#define AUDIT_DETAIL_H

#include "audit.h"

/* Yards from `camera` to the box of the nearest instance, building, chunk of terrain or water that has a
 * texture without its finest level. INFINITY if none has. Keep it out of timed frames. */
double audit_nearest_coarse(const audit *a, const float camera[3]);

#endif
