/* Settings as an INI file. Every later release must read what this one reads and writes. */
#ifndef FLAGS_SETTINGS_FILE_H
#define FLAGS_SETTINGS_FILE_H

#include <roost/settings.h>
#include <stdio.h>

/* Applies the file to `settings`. Prints the line and cause, and returns false, for a bad file. */
bool settings_file_read(const char *path, roost_settings *settings);

/* Writes every setting, each under a line of help. */
void settings_file_write(FILE *out, const roost_settings *settings);

#endif
