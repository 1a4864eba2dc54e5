#include "ground.h"

#include "script.h"

#include <roost/load.h>
#include <stdio.h>

bool ground_find_middle(const site *where, const roost_settings *settings, tile_coord tile, float spot[3])
{
    char path[2 * ROOST_MAX_PATH];
    snprintf(path, sizeof path, "world/maps/%s/%s_%d_%d.adt", where->map, where->map, tile.col, tile.row);
    roost_load_desc desc = {.size = sizeof desc,
                            .settings = settings,
                            .data_paths = where->data_paths,
                            .data_path_count = where->data_path_count};
    const roost_terrain *terrain = NULL;
    roost_error error;
    if (roost_load_terrain(path, &desc, &terrain, &error) != ROOST_OK) {
        complain(EXIT_BAD_DATA, "--at: %s", error.message);
        return false;
    }
    script_world_point(settings, (point){tile.col + 0.5, tile.row + 0.5}, spot);
    size_t up = settings->up_axis == ROOST_UP_Y ? 1 : 2;
    const roost_terrain_chunk *chunk = roost_terrain_chunk_at(terrain, spot);
    roost_ground ground;
    if (roost_terrain_ground_at(terrain, spot, &ground))
        spot[up] = ground.height;
    else if (chunk) /* over a hole */
        spot[up] = chunk->bounds.max[up];
    roost_terrain_release(terrain);
    return true;
}
