#include "listing.h"

#define WDT_VERSION 18
#define MAP_IS_ONE_BUILDING 0x1U
#define TILE_EXISTS 0x1U

enum {
    MPHD = RST_LISTING_CHUNKS,
    MAIN,
    WDT_CHUNKS
};

typedef struct main_entry {
    uint32_t flags, unused;
} main_entry;

static roost_code find_chunks(rst_walk *walk, uint32_t *flags)
{
    const rst_chunk *chunks = walk->chunks;
    roost_code code = rst_walk_start(walk, "map (WDT)", WDT_VERSION);
    while (!code && !walk->is_over)
        code = rst_walk_step(walk);
    if (!code && chunks[MPHD].size >= sizeof *flags)
        code = rst_walk_read(walk, chunks[MPHD].offset, flags, sizeof *flags);
    if (code)
        return code;
    if (chunks[MAIN].size < sizeof(main_entry) * ROOST_MAP_SIDE * ROOST_MAP_SIDE)
        return rst_fail(walk->context->error, ROOST_CORRUPT,
                        "%s: MAIN: it has %u bytes, too few for 64 x 64 tiles: it is cut off, or not a map",
                        walk->file->path, chunks[MAIN].size);
    if (*flags & MAP_IS_ONE_BUILDING && !chunks[RST_MODF].offset)
        return rst_fail(walk->context->error, ROOST_CORRUPT,
                        "%s: MODF: the map is one building, but is cut off before it", walk->file->path);
    return ROOST_OK;
}

static roost_code read_tiles(const rst_walk *walk, uint64_t tiles[ROOST_MAP_SIDE])
{
    main_entry entries[8 * ROOST_MAP_SIDE];
    size_t count = sizeof entries / sizeof *entries;
    for (size_t first = 0; first < (size_t)ROOST_MAP_SIDE * ROOST_MAP_SIDE; first += count) {
        roost_code code =
            rst_walk_read(walk, walk->chunks[MAIN].offset + first * sizeof *entries, entries, sizeof entries);
        if (code)
            return code;
        for (size_t i = 0; i < count; i++)
            tiles[(first + i) / ROOST_MAP_SIDE] |= (uint64_t)(entries[i].flags & TILE_EXISTS)
                                                   << i % ROOST_MAP_SIDE;
    }
    return ROOST_OK;
}

roost_code rst_wdt_read(const rst_context *context, const rst_reader *file, rst_map **map)
{
    rst_chunk chunks[WDT_CHUNKS] = {0};
    rst_walk walk = {.context = context, .file = file, .tags = RST_LISTING_TAGS "MPHDMAIN", .chunks = chunks};
    uint64_t tiles[ROOST_MAP_SIDE] = {0};
    roost_listing *listing = NULL;
    uint32_t flags = 0;
    roost_code code = find_chunks(&walk, &flags);
    if (!code)
        code = read_tiles(&walk, tiles);
    /* Unlike a tile's records, a map's own are measured from its centre. */
    if (!code)
        code = rst_listing_build(&walk, 0, sizeof **map, &listing);
    *map = (rst_map *)listing;
    if (listing) {
        memcpy((*map)->tiles, tiles, sizeof tiles);
        (*map)->flags = flags;
    }
    return code;
}
