#include "base/options.h"

#include <roost/m2/context.h>

#include <string.h>

#define LARGEST_PLAUSIBLE_SIZE 16384U

roost_code rst_options_read(void *known, size_t known_size, const void *given, const char *type_name,
                            roost_error *error)
{
    if (!given)
        return rst_fail(error, ROOST_INVALID, "%s: it is NULL", type_name);
    size_t size = *(const size_t *)given;
    if (size < sizeof size || size > LARGEST_PLAUSIBLE_SIZE)
        return rst_fail(error, ROOST_INVALID, "%s: size: it is %zu; set it to sizeof(%s)", type_name, size,
                        type_name);
    for (size_t i = known_size; i < size; i++)
        if (((const unsigned char *)given)[i])
            return rst_fail(error, ROOST_UNSUPPORTED, "%s: it sets a field that Roost %s does not have",
                            type_name, roost_version());
    memcpy(known, given, size < known_size ? size : known_size);
    memcpy(known, &known_size, sizeof known_size);
    return ROOST_OK;
}
