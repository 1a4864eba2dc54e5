/* Tiles come and go under the edits: a new one is given them before it builds anything. */
#include "scene/edit/cells.h"
#include "scene/edit/homes.h"
#include "scene/edit/overlays.h"
#include "scene/tiles/edited_colliders.h"

#include <inttypes.h>

#define PARTS_A_STEP 256U
#define MOST_FRAMES_TO_STAY 60U /* or a host that keeps editing could keep a released tile for ever */

static rst_editor *editor_of(const rst_tile *tile)
{
    return ((const rst_scene *)tile->resource.layer)->editor;
}

static bool join(rst_tile *tile)
{
    rst_editor *editor = editor_of(tile);
    rst_tile_index *index = tile->index;
    if (!tile->overlay) {
        if (!(index->cell = rst_cell_hold(editor, rst_cell_of_tile(tile))))
            return false;
        rst_list_append(&index->cell->tiles, &index->in_cell);
        if (tile->map[0])
            rst_list_append(&editor->map_tiles, &index->in_editor);
    }
    index->has_joined = true;
    return true;
}

/* An edit that was made before the tile was read could not be refused. */
static bool meets_namesake(const rst_edit *edit, const rst_occurrence *occurrence)
{
    for (const rst_occurrence *each = NULL; !occurrence->tile->overlay && (each = rst_edit_next(edit, each));)
        if (!each->tile->overlay && rst_tile_is_live(each->tile) &&
            (each->tile == occurrence->tile || each->tile->info.id != occurrence->tile->info.id))
            return !rst_are_one_object(each, occurrence);
    return false;
}

static void warn_of_namesake(const rst_editor *editor, const rst_occurrence *occurrence)
{
    const rst_tile *tile = occurrence->tile;
    roost_error warning;
    rst_fail(&warning, ROOST_INVALID,
             "%s: %s: id %" PRIu64 " names several objects, and its edit stands for all", tile->resource.path,
             rst_occurrence_group(occurrence)->path, tile->grouping->identities[occurrence->head].id);
    rst_log(editor->scene->base, ROOST_LOG_WARNING, tile->resource.path, &warning);
}

static void find_edit(rst_editor *editor, rst_occurrence *occurrence)
{
    void **found = occurrence->is_indexed ? rst_table_find(&editor->edits, occurrence->key) : NULL;
    rst_edit *edit = found ? *found : NULL;
    const rst_overlay *overlay = occurrence->tile->overlay;
    if (!edit || (overlay && edit->overlay != overlay))
        return;
    bool is_first = !rst_edit_next(edit, NULL);
    bool has_namesake = edit->state != RST_EDIT_DROPPED && meets_namesake(edit, occurrence);
    rst_edit_attach(edit, occurrence);
    if (is_first)
        edit->home = (rst_home){.is_listed = rst_edit_stays_listed(edit)};
    rst_edit_review(editor, edit);
    if (has_namesake)
        warn_of_namesake(editor, occurrence);
}

/* It may be handed the object at any moment, so it starts as the other tiles that list it are now. */
static void set_part(const rst_occurrence *occurrence, uint32_t part)
{
    const rst_edit *edit = occurrence->edit;
    roost_transform transform;
    bool is_hidden = !edit->home.is_listed || !rst_edit_place(edit, occurrence, part, &transform);
    for (const rst_occurrence *other = NULL; (other = rst_edit_next(edit, other));) {
        const rst_tile_index *index = other->tile->index;
        if (other == occurrence || part >= other->count || other->first + part >= index->enrolled)
            continue;
        const rst_placement_state *state = &index->states[rst_occurrence_part(other, part)];
        if (rst_are_one_object(occurrence, other)) {
            is_hidden = state->is_hidden;
            transform = state->transform;
            break;
        }
        is_hidden |= !state->is_hidden && (other->tile->overlay || edit->state != RST_EDIT_DROPPED);
    }
    rst_placement_set_at_first(occurrence->tile->index, rst_occurrence_part(occurrence, part),
                               is_hidden ? NULL : &transform);
}

static void review_residents(rst_editor *editor, rst_cell *cell, bool is_far_reaching)
{
    rst_edits_review(editor, &cell->residents);
    bool is_whole_map = (is_far_reaching || cell->col == ROOST_NO_TILE) && !cell->is_own;
    for (rst_link *link = editor->all_cells.next; is_whole_map && link != &editor->all_cells;
         link = link->next) {
        rst_cell *square = RST_OWNER(link, rst_cell, in_editor);
        if (square->scope == cell->scope)
            rst_edits_review(editor, &square->residents);
    }
}

static bool enroll(rst_tile *tile)
{
    rst_editor *editor = editor_of(tile);
    rst_tile_index *index = tile->index;
    uint32_t end = tile->grouping->placement_count;
    if (!editor->edits.count)
        index->enrolled = end;
    for (unsigned i = 0; i < PARTS_A_STEP && index->enrolled < end; i++, index->enrolled++) {
        rst_occurrence *occurrence =
            &index->occurrences[index->states[index->parts[index->enrolled]].occurrence];
        if (index->enrolled == occurrence->first && !occurrence->edit)
            find_edit(editor, occurrence);
        if (occurrence->edit && !tile->overlay)
            set_part(occurrence, index->enrolled - occurrence->first);
    }
    if (index->enrolled < end)
        return false;
    index->is_enrolled = true;
    /* A reloaded file may no longer list an object that stands in another square. */
    if (index->cell)
        review_residents(editor, index->cell, tile->predecessor != NULL);
    return true;
}

/* Overlays that are made later do not count, so that a host that keeps editing cannot hold a tile up. */
static bool may_complete(rst_tile *tile)
{
    rst_editor *editor = editor_of(tile);
    rst_tile_index *index = tile->index;
    if (tile->overlay || !index->is_enrolled)
        return index->is_enrolled;
    bool is_quiet = rst_list_is_empty(&editor->reviewed);
    if (!index->overlay_mark && is_quiet && rst_list_is_empty(&index->cell->arrivals))
        index->overlay_mark = ++editor->overlays_made;
    const rst_link *loading = &index->cell->loading_overlays;
    bool is_ready = index->overlay_mark && is_quiet &&
                    (rst_list_is_empty(loading) ||
                     RST_OWNER(loading->next, const rst_overlay, loading)->number >= index->overlay_mark);
    rst_link_remove(&index->unfinished);
    if (!is_ready)
        rst_list_append(&editor->unfinished, &index->unfinished);
    return is_ready;
}

static void outdate_overlay(rst_tile *tile)
{
    if (tile->overlay->cell)
        review_residents(editor_of(tile), tile->overlay->cell, false);
    rst_editor_retry(tile->resource.layer);
}

static void complete(rst_tile *tile)
{
    rst_colliders_follow_edits(tile);
    if (!tile->overlay)
        rst_editor_retry(tile->resource.layer);
}

/* It does not ask which objects those are, since that would take time in proportion to the edits. */
static bool must_stay(rst_tile *tile)
{
    const rst_editor *editor = editor_of(tile);
    const rst_scene *scene = editor->scene;
    if (tile->overlay || !tile->map[0] || !tile->is_grouped || !tile->index->cell ||
        scene->base->is_closing || rst_pressure_has_waiters(&scene->resources->pressure))
        return false;
    bool has_edits = tile->index->edited_count || !rst_list_is_empty(&tile->index->cell->overlays);
    bool is_any_moving = editor->waiting_count || !rst_list_is_empty(&editor->wished);
    return has_edits && is_any_moving && tile->frames_stayed++ < MOST_FRAMES_TO_STAY;
}

static void begin_unloading(rst_tile *tile)
{
    rst_editor *editor = editor_of(tile);
    rst_cell *cell = tile->overlay ? NULL : rst_cell_find(editor, rst_cell_of_tile(tile));
    const rst_tile *successor = cell ? rst_cell_tile(cell) : NULL;
    if (!cell || (successor && successor->info.id == tile->info.id))
        return;
    cell->holds++;
    for (rst_link *link = cell->overlays.next, *next; link != &cell->overlays; link = next) {
        rst_overlay *overlay = RST_OWNER(link, rst_overlay, in_cell);
        next = link->next;
        if (overlay->tile->info.id == tile->info.id)
            rst_overlay_dismiss(overlay);
    }
    if ((cell->is_closed = cell->is_own)) {
        rst_edits_review(editor, &cell->residents);
        rst_edits_review(editor, &cell->arrivals);
    }
    rst_cell_release(cell);
}

static bool leave(rst_tile *tile)
{
    rst_editor *editor = editor_of(tile);
    rst_tile_index *index = tile->index;
    if (index)
        rst_link_remove(&index->in_editor);
    for (unsigned work = 0; index && index->edited_count; work++) {
        if (work >= 4 * PARTS_A_STEP)
            return false;
        rst_occurrence *occurrence = &index->occurrences[index->leave_cursor++];
        if (occurrence->edit) {
            rst_edit_review(editor, occurrence->edit);
            rst_edit_detach(occurrence);
            work += 8;
        }
    }
    if (index) {
        rst_link_remove(&index->in_cell);
        rst_link_remove(&index->unfinished);
        rst_cell_release(index->cell);
    }
    if (tile->overlay)
        rst_overlay_lose_tile(tile->overlay);
    rst_editor_retry(editor->scene);
    return true;
}

static const rst_tile *parent_of(const rst_tile *tile)
{
    return tile->overlay->cell ? rst_cell_tile(tile->overlay->cell) : NULL;
}

const rst_edit_hooks rst_editor_hooks = {.join = join,
                                         .enroll = enroll,
                                         .may_complete = may_complete,
                                         .complete = complete,
                                         .outdate_overlay = outdate_overlay,
                                         .must_stay = must_stay,
                                         .begin_unloading = begin_unloading,
                                         .leave = leave,
                                         .parent_of = parent_of};
