/* One checker for every model that loads, however damaged its file was. It needs no test framework. */
#ifndef TEST_MODEL_CHECK_H
#define TEST_MODEL_CHECK_H

#include <roost/pose.h>

/* Follows every index, looks at every float and plays every sequence, which makes external ones wanted.
 * `mesh` may be NULL. Returns NULL, or the first promise that is broken. */
const char *model_check(const roost_model *model, const roost_mesh *mesh);

/* Where a pose's bones put a vertex. */
void model_skin_vertex(const roost_vertex *vertex, const roost_transform *bones, double position[3]);

#endif
