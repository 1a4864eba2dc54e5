#include "listing.h"

#define ADT_VERSION 18
#define HALF_MAP_YARDS (32 * 1600.0 / 3)

enum {
    MCIN = RST_LISTING_CHUNKS,
    ADT_CHUNKS
};

/* The start of MHDR. Offsets count from its payload, and 0 means that there is no such chunk. */
typedef struct adt_header {
    uint32_t flags, mcin, mtex;
    uint32_t offsets[RST_MODF + 1]; /* in the order of RST_LISTING_TAGS */
} adt_header;

static bool has_both_lists(const rst_walk *walk)
{
    return walk->chunks[RST_MDDF].offset && walk->chunks[RST_MODF].offset;
}

/* Editors may put chunks after the terrain, so it is passed over unless nothing more can be expected. */
static bool can_stop_at_terrain(const rst_walk *walk, const adt_header *header)
{
    const rst_chunk *chunks = walk->chunks;
    for (int i = 0; i <= RST_MODF; i++)
        if (header->offsets[i] && !chunks[i].offset)
            return false;
    bool is_split_root = chunks[RST_MHDR].offset && !chunks[MCIN].offset && !chunks[RST_MDDF].offset;
    return is_split_root || has_both_lists(walk);
}

static roost_code check_ending(const rst_walk *walk, const adt_header *header)
{
    const rst_chunk *chunks = walk->chunks;
    /* Damage to the terrain costs no placement once the doodads are in hand. */
    if (walk->is_cut && !has_both_lists(walk) && !(walk->is_in_terrain && chunks[RST_MDDF].offset))
        return rst_walk_cut_off(walk, walk->tag);
    for (size_t i = 0; i <= RST_MODF; i++)
        if (!chunks[i].offset && header->offsets[i] &&
            chunks[RST_MHDR].offset + header->offsets[i] >= walk->file->size)
            return rst_walk_cut_off(walk, &RST_LISTING_TAGS[4 * i]);
    if (!chunks[RST_MHDR].offset && !chunks[RST_MDDF].offset && !walk->is_in_terrain)
        return rst_fail(walk->context->error, ROOST_CORRUPT,
                        "%s: MHDR: there is none, nor placements or terrain: it is cut off, or not a tile",
                        walk->file->path);
    /* An _obj0 file has no MHDR to say what it should hold, but always has both lists. */
    rst_note_cut(walk->context, !chunks[RST_MHDR].offset && !has_both_lists(walk));
    return ROOST_OK;
}

static roost_code find_chunks(rst_walk *walk)
{
    const rst_chunk *mhdr = &walk->chunks[RST_MHDR];
    adt_header header = {0};
    roost_code code = rst_walk_start(walk, "tile (ADT)", ADT_VERSION);
    while (!code && !walk->is_over) {
        code = rst_walk_step(walk);
        if (!code && strcmp(walk->tag, "MHDR") == 0 && mhdr->size >= sizeof header)
            code = rst_walk_read(walk, mhdr->offset, &header, sizeof header);
        if (!code && strcmp(walk->tag, "MCNK") == 0) {
            if (can_stop_at_terrain(walk, &header))
                return ROOST_OK;
            walk->is_in_terrain = true;
        }
    }
    return code ? code : check_ending(walk, &header);
}

roost_code rst_adt_read(const rst_context *context, const rst_reader *file, roost_listing **listing,
                        bool *is_split)
{
    rst_chunk chunks[ADT_CHUNKS] = {0};
    rst_walk walk = {.context = context, .file = file, .tags = RST_LISTING_TAGS "MCIN", .chunks = chunks};
    *listing = NULL;
    roost_code code = find_chunks(&walk);
    *is_split = !code && !chunks[RST_MDDF].offset;
    return code ? code : rst_listing_build(&walk, HALF_MAP_YARDS, sizeof **listing, listing);
}
