/* A renderer that copies all that it is given, and checks the order in which it comes. */
#ifndef AUDIT_RENDERER_H
#define AUDIT_RENDERER_H

#include "audit.h"

/* No callback does more than copy its arguments and a constant amount besides. */
roost_renderer audit_renderer(audit *a);

#endif
