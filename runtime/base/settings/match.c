#include "base/settings/table.h"

#include <roost/m2/path.h>

#include <string.h>

static char to_normal_form(char c)
{
    return (char)(c == '\\' ? '/' : rst_lowered(c));
}

static bool contains(const char *path, const char *part, size_t length)
{
    while (length && part[length - 1] == ' ')
        length--;
    if (length == 1 && part[0] == '*')
        return true;
    if (length == 0 || length >= ROOST_MAX_PATH)
        return false;
    char needle[ROOST_MAX_PATH];
    for (size_t i = 0; i < length; i++)
        needle[i] = to_normal_form(part[i]);
    needle[length] = '\0';
    return strstr(path, needle) != NULL;
}

bool rst_path_matches(const char *path, const char *parts)
{
    while (parts && *parts) {
        parts += strspn(parts, ", ");
        size_t length = strcspn(parts, ",");
        if (contains(path, parts, length))
            return true;
        parts += length;
    }
    return false;
}
