#include "atlas.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool note_file(void *user, const char *path)
{
    atlas *chart = user;
    const char *name = strrchr(path, '/');
    size_t length = strlen(chart->map);
    if (!name || strncasecmp(name + 1, chart->map, length) != 0 || name[1 + length] != '_')
        return true;
    char *end;
    unsigned long col = strtoul(name + length + 2, &end, 10);
    unsigned long row = *end == '_' ? strtoul(end + 1, &end, 10) : ROOST_MAP_SIDE;
    if (col < ROOST_MAP_SIDE && row < ROOST_MAP_SIDE && strcasecmp(end, ".adt") == 0) {
        chart->tile_count += !chart->has_tile[row][col];
        chart->has_tile[row][col] = true;
    }
    return true;
}

static roost_code list_tiles(void *user, roost_job *job, roost_error *error)
{
    char folder[ROOST_MAX_PATH];
    snprintf(folder, sizeof folder, "world/maps/%s", ((atlas *)user)->map);
    roost_job_list(job, folder, note_file, user, error);
    return ROOST_OK; /* the focus will say what is wrong with the map or the data */
}

void atlas_read(atlas *chart, roost_streamer *streamer, const char *map)
{
    *chart = (atlas){.map = map};
    roost_job_desc job = {.size = sizeof job, .name = "atlas", .run = list_tiles, .user = chart};
    roost_request request;
    if (roost_request_job(streamer, &job, &request, NULL) != ROOST_OK)
        return;
    roost_finish(streamer, ROOST_OFF);
    roost_release(streamer, request);
}

/* The tile nearest to a place in the box round them all, given as shares of its width and height. */
static tile_coord nearest_tile(const atlas *chart, double across, double down)
{
    tile_coord low = {ROOST_MAP_SIDE, ROOST_MAP_SIDE}, high = {0, 0};
    tile_coord best = {ROOST_MAP_SIDE / 2, ROOST_MAP_SIDE / 2};
    for (int32_t i = 0; i < ROOST_MAP_SIDE * ROOST_MAP_SIDE; i++) {
        int32_t col = i % ROOST_MAP_SIDE, row = i / ROOST_MAP_SIDE;
        if (chart->has_tile[row][col]) {
            low = (tile_coord){col < low.col ? col : low.col, row < low.row ? row : low.row};
            high = (tile_coord){col > high.col ? col : high.col, row};
        }
    }
    double east = low.col + across * (high.col - low.col), south = low.row + down * (high.row - low.row);
    double least = INFINITY;
    for (int32_t i = 0; i < ROOST_MAP_SIDE * ROOST_MAP_SIDE; i++) {
        int32_t col = i % ROOST_MAP_SIDE, row = i / ROOST_MAP_SIDE;
        double distance = hypot(col - east, row - south);
        if (chart->has_tile[row][col] && distance <= least) {
            least = distance;
            best = (tile_coord){col, row};
        }
    }
    return best;
}

tile_coord atlas_middle(const atlas *chart)
{
    return nearest_tile(chart, 0.5, 0.5);
}

tile_coord atlas_jump(const atlas *chart, uint32_t jump)
{
    /* Steps of the plastic number's inverse powers cover a square evenly, and never land close by. */
    return nearest_tile(chart, fmod(0.5 + jump * 0.7548776662, 1), fmod(0.5 + jump * 0.5698402910, 1));
}
