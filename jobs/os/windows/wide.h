/* Paths as the wide calls of Windows take them. */
#ifndef RST_OS_WINDOWS_WIDE_H
#define RST_OS_WINDOWS_WIDE_H

#include <roost/jobs/disk.h>

/* Absolute, and in the \\?\ form that has no limit of 260 characters. Returns false if it does not fit. */
bool rst_os_wide_path(const char *path, wchar_t wide[RST_OS_MAX_PATH]);

#endif
