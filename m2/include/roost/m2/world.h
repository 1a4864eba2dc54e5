/* The files that place models (ADT, WDT, WMO), and the grouping of their placements by model.
 * Each result is the start of one block. Paths in results are in normal form, except those that have
 * none, which stay as stored so that loading them fails with the cause. */
#ifndef RST_M2_WORLD_H
#define RST_M2_WORLD_H

#include <roost/m2/context.h>
#include <roost/placement.h>

/* A file read in pieces, so that terrain is never read. `read` fills the context's error. */
typedef struct rst_reader {
    const char *path;
    uint64_t size;
    void *user;
    roost_code (*read)(void *user, uint64_t offset, void *buffer, size_t size);
} rst_reader;

/* Refuses a file that is over ROOST_MAX_FILE_BYTES. */
roost_code rst_reader_check_size(const rst_context *context, const rst_reader *file);

/* Reads a range of any length in pieces, with the context's `proceed` before each. */
roost_code rst_reader_fill(const rst_context *context, const rst_reader *file, uint64_t offset, void *buffer,
                           size_t size);

/* Reads all of a file into a new block. */
roost_code rst_reader_take_all(const rst_context *context, const rst_reader *file, rst_bytes *bytes);

/* Reads an ADT, or an _obj0 one, in the game's axes. `is_split` says that this is a root without an
 * MDDF chunk: the listing is then empty, and the placements are in the _obj0 file if there is one. */
roost_code rst_adt_read(const rst_context *context, const rst_reader *file, roost_listing **listing,
                        bool *is_split);

typedef struct rst_map {
    roost_listing listing;          /* the one building of a map without terrain; otherwise empty */
    uint64_t tiles[ROOST_MAP_SIDE]; /* bit `col` of word `row` is set where a tile exists */
    uint32_t flags;                 /* MPHD's, which say how terrain stores its alpha maps */
    bool has_flags;                 /* it was read from a WDT */
} rst_map;

roost_code rst_wdt_read(const rst_context *context, const rst_reader *file, rst_map **map);

/* The doodads and doodad sets of a WMO root. */
typedef struct rst_building rst_building;

roost_code rst_wmo_read(const rst_context *context, const rst_reader *file, rst_building **building);

void rst_box_enclose(roost_box *box, const roost_box *other);
/* The box round `count` placed copies of `box`; `count` is at least 1. */
roost_box rst_placed_bounds(const roost_box *box, const roost_transform *transforms, uint32_t count);

/* The placements of one model or one building: a run of the grouping's arrays. */
typedef struct rst_group {
    const char *path;
    uint32_t first;
    uint32_t count; /* at least 1 */
    bool is_building;
    roost_box bounds; /* buildings only: round all of them, in world space */
} rst_group;

#define RST_NO_PARENT UINT32_MAX

/* What ties a doodad to its building. */
typedef struct rst_anchor {
    roost_transform local; /* in the building's space, and the game's axes */
    uint32_t building;     /* a placement of the grouping, or RST_NO_PARENT for what is no doodad */
} rst_anchor;

/* Groups have distinct paths and come in order of first use; each keeps its placements' order until it is
 * split. */
typedef struct rst_grouping {
    const rst_group *groups;
    const roost_transform *transforms;
    const roost_identity *identities;
    uint32_t group_count;
    uint32_t placement_count;
    const uint32_t *parents; /* NULL unless by building: the group of each one's building, or RST_NO_PARENT */
    /* NULL unless split. For each placement of a model: the index in its group before which its run ends. */
    const uint32_t *run_ends;
    const uint32_t *listed_indices; /* likewise: the index in its group that it had before */
    const rst_anchor *anchors; /* NULL unless anchored: one for each placement, as they were before a split */
} rst_grouping;

/* `listing` may be the host's own, so its indices, paths and floats are checked: a bad placement is
 * left out with a warning. `buildings` is NULL, or has an entry (NULL for none) for each building path.
 * With ROOST_UP_Y every transform M becomes C M inverse(C), to suit models built with that axis.
 * `is_by_building` puts the buildings' groups first, and the doodads of one building's placements together.
 */
roost_code rst_group_placements(const rst_context *context, const char *path, const roost_listing *listing,
                                const rst_building *const *buildings, roost_up_axis up_axis,
                                bool is_by_building, rst_grouping **grouping);

/* The same, with `anchors` if the listing has buildings, so that those can be moved later. */
roost_code rst_group_anchored_placements(const rst_context *context, const char *path,
                                         const roost_listing *listing, const rst_building *const *buildings,
                                         roost_up_axis up_axis, bool is_by_building, rst_grouping **grouping);

/* Takes a transform of a grouping back to the axes of a listing, exactly. */
roost_transform rst_transform_as_listed(const roost_transform *transform, roost_up_axis up_axis);
/* What grouping gives, to the bit, for a doodad of a building at `building`. False if that is not finite. */
bool rst_place_doodad(const roost_transform *building, const rst_anchor *anchor, roost_up_axis up_axis,
                      roost_transform *placed);

/* Reorders each model's placements into runs that lie close together, and have one parent. The grouping
 * borrows `room`, which holds two numbers for each placement. After a failure the grouping can only be freed.
 */
roost_code rst_split_groups(const rst_context *context, const char *path, rst_grouping *grouping,
                            uint32_t *room);

#endif
