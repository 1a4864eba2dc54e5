/* Files on disk that the command line names. */
#ifndef TOOLS_DISK_FILE_H
#define TOOLS_DISK_FILE_H

#include "data/game_data.h"

/* Reads up to `limit` bytes from the start. Give `bytes` to gen_bytes_free, whatever the result. */
roost_code disk_file_read(const char *path, size_t limit, gen_bytes *bytes, roost_error *error);

/* A folder, or an archive by its extension or its first bytes. */
bool is_container(const char *path);

#endif
