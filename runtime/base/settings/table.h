/* The one table behind the settings' defaults, range checks, names, flags and file keys. */
#ifndef RST_SETTINGS_TABLE_H
#define RST_SETTINGS_TABLE_H

#include <roost/settings.h>

typedef enum rst_storage {
    RST_STORE_INT32, /* enums too */
    RST_STORE_DOUBLE,
    RST_STORE_BOOL,
    RST_STORE_TEXT
} rst_storage;

typedef struct rst_setting {
    roost_setting_info info;
    size_t offset, size;
    rst_storage storage;
} rst_setting;

extern const rst_setting rst_settings[];
extern const size_t rst_setting_count;

/* Reads a host's settings of any release over the defaults, and checks them. NULL gives the defaults. */
roost_code rst_settings_adopt(roost_settings *settings, const roost_settings *given, roost_error *error);

/* Fails if a fixed setting differs. */
roost_code rst_settings_check_change(const roost_settings *from, const roost_settings *to,
                                     roost_error *error);

/* Whether a normal path contains one of the comma-separated parts, in any case; "*" matches every path. */
bool rst_path_matches(const char *path, const char *parts);

#endif
