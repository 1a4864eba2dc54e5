/* What a host may ask about maps. The result is the payload. */
#ifndef RST_MAP_INFO_H
#define RST_MAP_INFO_H

#include "resources/resource.h"

extern const rst_resource_kind rst_map_info_kind; /* a roost_map; its path is that of the WDT */
extern const rst_resource_kind rst_map_list_kind; /* a roost_map_list; its path is RST_MAPS_FOLDER */

#endif
