/* Game paths. The normal form, which is also the cache key, is lower-case ASCII with single forward
 * slashes, relative to the data root. */
#ifndef RST_M2_PATH_H
#define RST_M2_PATH_H

#include <roost/base.h>

/* ASCII only: tolower would follow the host's locale. */
static inline char rst_lowered(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

/* Also turns .mdx and .mdl into .m2. Refuses empty, absolute and overlong paths, and "..". */
roost_code rst_path_normalize(char out[ROOST_MAX_PATH], const char *path, roost_error *error);

#endif
