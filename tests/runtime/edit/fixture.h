/* An editable streamer over three tiles in a row, and a renderer that can update in place. */
#ifndef TEST_EDIT_FIXTURE_H
#define TEST_EDIT_FIXTURE_H

#include "runtime/host/host.h"

#define EDIT_SUITE(name) TestSuite(name, .init = edit_set_up, .fini = host_tear_down, .timeout = 120)

/* Tiles 30 to 32 of row 32 each list a tree of their own, whose id is the column. The first two list the
 * rest, which stand in the first. The hut has two trees and a bird. */
enum {
    FIRST_COL = 30,
    SHARED_TREE = 100,
    SHARED_BIRD,
    SHARED_ABSENT,
    HUT
};

typedef struct update_counts {
    unsigned calls, members;
    roost_code answer;
} update_counts;

extern update_counts updates;

void edit_set_up(void);
void put_edited_tile(uint32_t col, float shared_tree_height);
void offer_updates(void);

/* In the middle of a tile of row 32, `yards` to the north of that. */
roost_transform standing_in(int32_t col, float yards);

roost_edit_desc on_map(roost_edit_action action, uint64_t id, roost_transform transform);
roost_edit_desc in_tile(roost_request tile, roost_edit_action action, uint64_t id, float x);
/* It must be accepted. Returns the id. */
uint64_t edit(roost_edit_desc desc);

/* The live batch or instance that has the id, which must be shown. A building's is its own batch. */
const made *holder_of(uint64_t id);
roost_transform transform_of(uint64_t id);
bool stands_at(uint64_t id, roost_transform transform);
/* Of every kind: one for a model, four for the hut. */
unsigned parts_shown(uint64_t id);
/* Settles one step at a time, checking after each that so many parts are shown. */
void settle_showing(uint64_t id, unsigned parts);

#endif
