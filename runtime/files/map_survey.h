/* Finds which of a map's tiles the data really has, and a place to stand. */
#ifndef RST_MAP_SURVEY_H
#define RST_MAP_SURVEY_H

#include "files/files.h"

#include <roost/map.h>

/* `wdt` is what rst_map_load made of `path`, which is in normal form; tiles are sought beside that. A damaged
 * tile or building is passed over in silence, since loading it will say so. The result is one block. */
roost_code rst_map_survey(rst_files *files, const rst_context *context, const char *path, const rst_map *wdt,
                          roost_up_axis up_axis, roost_map **map);

#endif
