/* Size-tagged option structs, which a host may have compiled against older or newer headers. */
#ifndef RST_OPTIONS_H
#define RST_OPTIONS_H

#include <roost/base.h>

/* Copies `given`, which starts with its own size, over `known`; fields that it lacks keep their values.
 * Refuses NULL, a size that was never set, and fields from a later release that are not zero. */
roost_code rst_options_read(void *known, size_t known_size, const void *given, const char *type_name,
                            roost_error *error);

#endif
