#include "companion.h"

#include <roost/compiler.h>

#include <string.h>

/* "#" is any digit. No extension is longer than its suffix. */
static const struct {
    const char *suffix, *owner_extension;
} kinds[] = {{"##.skin", ".m2"},
             {"####-##.anim", ".m2"},
             {"_obj#.adt", ".adt"},
             {"_tex#.adt", ".adt"},
             {"_###.wmo", ".wmo"}};

static bool matches(const char *text, const char *pattern)
{
    for (; *pattern; text++, pattern++)
        if (*pattern == '#' ? *text < '0' || *text > '9' : *text != *pattern)
            return false;
    return true;
}

size_t rst_companion_owner(const char *path, char owner[ROOST_MAX_PATH])
{
    size_t length = strlen(path);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        size_t suffix_length = strlen(kinds[i].suffix);
        size_t shared = length - suffix_length;
        if (length > suffix_length && matches(path + shared, kinds[i].suffix)) {
            memcpy(owner, path, shared);
            rst_stpcpy(owner + shared, kinds[i].owner_extension);
            return shared;
        }
    }
    return 0;
}
