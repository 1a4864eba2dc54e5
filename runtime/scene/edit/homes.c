#include "scene/edit/homes.h"

#include "scene/edit/cells.h"
#include "scene/edit/overlays.h"

#include <string.h>

static const roost_transform *listed_transform(const rst_occurrence *occurrence)
{
    return &occurrence->tile->grouping->transforms[occurrence->head];
}

static const roost_identity *listed_identity(const rst_occurrence *occurrence)
{
    return &occurrence->tile->grouping->identities[occurrence->head];
}

/* As claims have it. */
bool rst_are_one_object(const rst_occurrence *one, const rst_occurrence *other)
{
    return rst_is_shared_by_map(one->tile->map, listed_identity(one)) && !one->tile->overlay &&
           !other->tile->overlay && rst_are_same_transform(listed_transform(one), listed_transform(other)) &&
           strcmp(rst_occurrence_group(one)->path, rst_occurrence_group(other)->path) == 0;
}

static bool is_as_wished(const rst_edit *edit, const rst_occurrence *occurrence)
{
    const rst_group *group = rst_occurrence_group(occurrence);
    return group->is_building == edit->is_building && strcmp(group->path, edit->path) == 0 &&
           memcmp(listed_identity(occurrence), &edit->identity, offsetof(roost_identity, origin)) == 0;
}

/* A large object reaches into the tiles round the one that it stands in, so they keep it until it leaves
 * that.
 */
static bool keeps(const rst_occurrence *occurrence, const rst_cell *cell)
{
    const roost_tile *tile = &occurrence->tile->info;
    return tile->col == ROOST_NO_TILE || (tile->col == cell->col && tile->row == cell->row) ||
           rst_cell_has_name(cell, rst_cell_under(cell->editor, cell->scope, listed_transform(occurrence)));
}

/* A reload may take the object out of the tile's list, so it goes to an overlay if the successor lacks it. */
static bool is_leaving(const rst_edit *edit, const rst_tile *tile)
{
    const rst_tile *successor = rst_tile_is_outgoing(tile) ? tile->successor : NULL;
    return successor && successor->is_grouped && successor->index->is_enrolled && rst_edit_destination(edit);
}

bool rst_edit_stays_listed(const rst_edit *edit)
{
    if (edit->state != RST_EDIT_PLACED)
        return edit->state == RST_EDIT_DROPPED;
    const rst_occurrence *first = NULL;
    bool is_kept = false;
    bool matches = false;
    for (const rst_occurrence *each = NULL; (each = rst_edit_next(edit, each));) {
        if (each->tile->overlay)
            continue;
        if (first && !rst_are_one_object(first, each))
            return false;
        first = first ? first : each;
        matches = matches || is_as_wished(edit, each);
        is_kept = is_kept ||
                  (rst_tile_is_live(each->tile) && !is_leaving(edit, each->tile) && keeps(each, edit->cell));
    }
    return is_kept && matches;
}

static bool is_on_show(const rst_edit *edit)
{
    for (const rst_occurrence *each = NULL; (each = rst_edit_next(edit, each));)
        if (each->shown_count && !each->tile->is_unloading)
            return true;
    return false;
}

static bool are_listing_tiles_built(const rst_edit *edit)
{
    for (const rst_occurrence *each = NULL; (each = rst_edit_next(edit, each));)
        if (!each->tile->overlay &&
            (each->tile->resource.state == RST_LOADING || each->tile->resource.is_successor))
            return false;
    return true;
}

static bool occurs_in(const rst_edit *edit, const rst_tile *tile)
{
    for (const rst_occurrence *each = NULL; (each = rst_edit_next(edit, each));)
        if (each->tile == tile)
            return true;
    return false;
}

/* An overlay that failed is tried again at the host's next wish, and one that lacks something when there is
 * room.
 */
static bool has_fit_overlay(const rst_edit *edit, const rst_cell *cell)
{
    const rst_tile *tile = edit->overlay && edit->overlay->cell == cell ? edit->overlay->tile : NULL;
    return tile && !tile->resource.is_outdated && tile->info.id == rst_cell_tile(cell)->info.id &&
           !(tile->resource.state == RST_SETTLED &&
             (rst_pressure_may_fit_now(&tile->resource) || (tile->resource.code && edit->is_wished)));
}

/* An object that is on show changes its home only once the new one can draw it at once. */
static void move_in(rst_edit *edit, rst_home home, bool is_ready)
{
    bool is_there =
        home.overlay ? home.overlay == edit->home.overlay : home.is_listed && edit->home.is_listed;
    edit->is_waiting = !is_there && !is_ready && is_on_show(edit);
    if (!edit->is_waiting)
        edit->home = home;
}

static rst_link *choose_overlay(rst_editor *editor, rst_edit *edit, rst_cell *cell)
{
    if (!has_fit_overlay(edit, cell)) {
        rst_edit_leave_overlay(edit);
        move_in(edit, (rst_home){0}, false);
        rst_overlays_request(cell);
        return &cell->arrivals;
    }
    rst_overlay *overlay = edit->overlay;
    const rst_resource *resource = &overlay->tile->resource;
    bool is_there = occurs_in(edit, overlay->tile);
    move_in(edit, (rst_home){.overlay = is_there ? overlay : NULL},
            is_there && resource->state == RST_SETTLED);
    if (resource->state == RST_LOADING)
        return &overlay->waiters;
    return resource->shortage || resource->code ? &editor->waiting : &edit->cell->residents;
}

rst_link *rst_edit_choose_home(rst_editor *editor, rst_edit *edit)
{
    bool is_listed = rst_edit_stays_listed(edit);
    rst_cell *cell = !is_listed && edit->state == RST_EDIT_PLACED ? rst_edit_destination(edit) : NULL;
    if (cell)
        return choose_overlay(editor, edit, cell);
    rst_edit_leave_overlay(edit);
    move_in(edit, (rst_home){.is_listed = is_listed}, !is_listed || are_listing_tiles_built(edit));
    return edit->is_waiting ? &editor->waiting : edit->cell ? &edit->cell->residents : NULL;
}

bool rst_edit_place(const rst_edit *edit, const rst_occurrence *occurrence, uint32_t part,
                    roost_transform *transform)
{
    const rst_tile *tile = occurrence->tile;
    if (edit->state != RST_EDIT_DROPPED || tile->overlay)
        return rst_occurrence_place(occurrence, part, &edit->transform, transform);
    *transform = tile->grouping->transforms[rst_occurrence_part(occurrence, part)];
    return true;
}
