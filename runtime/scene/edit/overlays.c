#include "scene/edit/overlays.h"

#include "scene/edit/cells.h"
#include "scene/tiles/tiles.h"

#include <string.h>

#define MOST_OBJECTS 512U /* in one overlay, which one step lists */
#define MOST_MERGED 8U    /* older overlays that it looks through */

typedef struct roster {
    rst_edit *edits[MOST_OBJECTS];
    uint32_t count, arrival_count;
} roster;

static void end_loading(rst_task *task)
{
    rst_overlay *overlay = RST_OWNER(task, rst_overlay, task);
    rst_park(task);
    overlay->editor->scene->loading_overlay_count -= rst_link_is_listed(&overlay->loading);
    rst_link_remove(&overlay->loading);
    rst_edits_review(overlay->editor, &overlay->waiters);
    rst_editor_wake_tiles(overlay->editor);
}

void rst_overlay_dismiss(rst_overlay *overlay)
{
    if (!overlay->cell)
        return;
    end_loading(&overlay->task);
    rst_use_end(&overlay->use);
    rst_link_remove(&overlay->in_cell);
    rst_cell_release(overlay->cell);
    overlay->cell = NULL;
}

void rst_overlay_release(rst_overlay *overlay)
{
    if (!overlay || --overlay->holds)
        return;
    rst_overlay_dismiss(overlay);
    if (!overlay->tile)
        rst_free(overlay);
}

void rst_overlay_lose_tile(rst_overlay *overlay)
{
    overlay->editor->scene->overlay_count--;
    overlay->tile = NULL;
    if (!overlay->holds)
        rst_free(overlay);
}

/* An instance would start its animation anew, and a building is slow to make. */
static bool can_merge(const rst_overlay *overlay, const rst_occurrence *occurrence)
{
    const rst_edit *edit = occurrence->edit;
    const rst_batch *batch = overlay->tile->index->states[occurrence->head].batch;
    return edit && edit->overlay == overlay && edit->state == RST_EDIT_PLACED && !edit->is_wished &&
           !edit->is_building && batch && !batch->instances;
}

/* A new overlay takes over those that are no larger, as the digits of a binary counter carry. Objects that
 * are added one by one then share few batches, and each is made again only a few times. */
static void merge_smaller(const rst_cell *cell, roster *list)
{
    const rst_link *link = cell->overlays.previous;
    for (unsigned i = 0; i < MOST_MERGED && link != &cell->overlays; i++, link = link->previous) {
        const rst_overlay *older = RST_OWNER(link, const rst_overlay, in_cell);
        const rst_tile_index *index = older->tile->resource.state == RST_SETTLED ? older->tile->index : NULL;
        if (!index || index->edited_count > list->count || list->count + index->edited_count > MOST_OBJECTS)
            continue;
        for (uint32_t k = 0; k < index->occurrence_count; k++)
            if (can_merge(older, &index->occurrences[k]))
                list->edits[list->count++] = index->occurrences[k].edit;
    }
}

/* Models first, each with a path of its own. Returns the block, or NULL when memory is refused. */
static void *write_listing(rst_base *base, const roster *list, roost_listing *listing)
{
    size_t size = list->count * (sizeof(roost_placement) + sizeof(char *));
    uint32_t model_count = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        size += strlen(list->edits[i]->path) + 1;
        model_count += !list->edits[i]->is_building;
    }
    roost_placement *placements = rst_main_alloc(base, size);
    if (!placements)
        return NULL;
    const char **paths = (const char **)(placements + list->count);
    char *text = (char *)(paths + list->count);
    uint32_t counts[2] = {0};
    for (uint32_t i = 0; i < list->count; i++) {
        const rst_edit *edit = list->edits[i];
        uint32_t number = counts[edit->is_building]++;
        uint32_t at = edit->is_building ? model_count + number : number;
        size_t text_size = strlen(edit->path) + 1;
        placements[at] = (roost_placement){rst_transform_as_listed(&edit->transform, base->settings.up_axis),
                                           edit->identity, number};
        paths[at] = memcpy(text, edit->path, text_size);
        text += text_size;
    }
    *listing = (roost_listing){.model_paths = paths,
                               .placements = placements,
                               .building_paths = paths + model_count,
                               .buildings = placements + model_count,
                               .model_path_count = counts[0],
                               .placement_count = counts[0],
                               .building_path_count = counts[1],
                               .building_count = counts[1]};
    return placements;
}

static rst_overlay *start(rst_cell *cell, const rst_tile *parent, const roster *list)
{
    static const rst_step settled = {end_loading, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};
    rst_scene *scene = cell->editor->scene;
    roost_listing listing;
    void *copy = write_listing(scene->base, list, &listing);
    rst_overlay *overlay = copy ? rst_main_alloc(scene->base, sizeof *overlay) : NULL;
    if (overlay)
        *overlay =
            (rst_overlay){.task = {.entry.level = rst_resource_level(&parent->resource), .step = &settled},
                          .editor = cell->editor,
                          .cell = cell};
    if (!overlay || !rst_tile_place_overlay(parent, overlay, &listing, copy, &overlay->use, &overlay->task)) {
        rst_free(overlay);
        rst_free(copy);
        return NULL;
    }
    overlay->tile = (rst_tile *)overlay->use.resource;
    rst_list_init(&overlay->waiters);
    rst_list_append(&cell->overlays, &overlay->in_cell);
    rst_list_append(&cell->loading_overlays, &overlay->loading);
    overlay->number = cell->editor->overlays_made++;
    cell->holds++;
    scene->overlay_count++;
    scene->loading_overlay_count++;
    return overlay;
}

static void hold_or_give_up(rst_cell *cell, const char *path)
{
    rst_scene *scene = cell->editor->scene;
    if (rst_pressure_hold_task(scene->resources, &cell->task))
        return;
    rst_list_splice(&cell->editor->waiting, &cell->arrivals);
    rst_log_refusal(scene->base, path);
}

static void make_overlay(rst_task *task)
{
    rst_cell *cell = RST_OWNER(task, rst_cell, task);
    const rst_tile *parent = rst_cell_tile(cell);
    roster list = {0};
    rst_park(task);
    rst_editor_wake_tiles(cell->editor);
    for (rst_link *link = cell->arrivals.next; parent && link != &cell->arrivals && list.count < MOST_OBJECTS;
         link = link->next)
        list.edits[list.count++] = RST_OWNER(link, rst_edit, queued);
    if (!(list.arrival_count = list.count)) {
        rst_edits_review(cell->editor, &cell->arrivals);
        return;
    }
    merge_smaller(cell, &list);
    rst_overlay *overlay = start(cell, parent, &list);
    if (!overlay) {
        hold_or_give_up(cell, parent->resource.path);
        return;
    }
    overlay->holds = list.count;
    for (uint32_t i = 0; i < list.count; i++) {
        rst_edit_leave_overlay(list.edits[i]);
        list.edits[i]->overlay = overlay;
        if (i < list.arrival_count)
            rst_edit_move_to(&overlay->waiters, list.edits[i]);
    }
    if (!rst_list_is_empty(&cell->arrivals))
        rst_overlays_request(cell);
}

void rst_overlays_request(rst_cell *cell)
{
    static const rst_cost_kind cost = {"make overlay"};
    static const rst_step step = {make_overlay, ROOST_LANE_BUILD, &cost};
    rst_schedule_once(cell->editor->scene->tasks, &cell->task, &step);
}
