/* Blocking reads from folders and archives, through a streamer without workers. */
#ifndef DATA_GAME_DATA_H
#define DATA_GAME_DATA_H

#include "generate/bytes.h"
#include "list.h"

#include <roost/compiler.h>
#include <roost/load.h>
#include <roost/streamer.h>

typedef struct game_data game_data;

/* Of `options`, the settings and `on_warning` apply. They must outlive the result. NULL, with the cause, on
 * failure. */
game_data *game_data_open(const char *const *paths, size_t path_count, const roost_load_desc *options,
                          roost_error *error);

/* Takes NULL. */
void game_data_close(game_data *data);

/* Give `bytes` to gen_bytes_free, whatever the result. */
roost_code game_data_read(game_data *data, const char *path, gen_bytes *bytes, roost_error *error);

/* Adds the files under `folder` ("" for all) that have this extension, or with NULL any. */
roost_code game_data_list(game_data *data, const char *folder, const char *extension, names *paths,
                          roost_error *error);

/* In any letter case. */
bool has_extension(const char *path, const char *extension);

/* Fills `error`, and returns `code`. */
roost_code fail_with(roost_error *error, roost_code code, const char *format, ...) RST_PRINTF(3);

#endif
