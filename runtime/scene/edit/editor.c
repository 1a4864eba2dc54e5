/* The editor's queues, and the life of an edit's record. */
#include "scene/edit/cells.h"
#include "scene/edit/overlays.h"

bool rst_editor_init(rst_scene *scene)
{
    if (!scene->base->host.editable)
        return true;
    rst_editor *editor = scene->editor = rst_main_alloc_zeroed(scene->base, sizeof *editor);
    if (!editor)
        return false;
    scene->edit_hooks = &rst_editor_hooks;
    editor->scene = editor->changes.scene = scene;
    editor->task.entry.level = RST_LEVEL_URGENT;
    editor->next_id = ROOST_FIRST_ADDED_ID;
    rst_list_init(&editor->all_edits);
    rst_list_init(&editor->all_cells);
    rst_list_init(&editor->map_tiles);
    rst_list_init(&editor->wished);
    rst_list_init(&editor->reviewed);
    rst_list_init(&editor->waiting);
    rst_list_init(&editor->unfinished);
    rst_list_init(&editor->finishing);
    return true;
}

void rst_editor_close(rst_scene *scene)
{
    for (rst_link *link = scene->tiles.next; scene->overlay_count && link != &scene->tiles;
         link = link->next) {
        rst_overlay *overlay = RST_OWNER(link, rst_tile, in_scene)->overlay;
        if (overlay)
            rst_overlay_dismiss(overlay);
    }
}

void rst_editor_free(rst_scene *scene)
{
    rst_editor *editor = scene->editor;
    if (!editor)
        return;
    while (!rst_list_is_empty(&editor->all_edits))
        rst_edit_free(editor, RST_OWNER(editor->all_edits.next, rst_edit, in_editor));
    rst_changes_free(&editor->changes);
    rst_free(editor);
}

void rst_editor_retry(rst_scene *scene)
{
    if (scene->editor)
        rst_edits_review(scene->editor, &scene->editor->waiting);
}

static void schedule(rst_editor *editor)
{
    if (!editor->scene->base->is_closing)
        rst_schedule_once(editor->scene->tasks, &editor->task, &rst_apply_edits_step);
}

/* One that is queued keeps its place, or objects that are dragged in one order would starve the last. */
void rst_edit_wish(rst_editor *editor, rst_edit *edit)
{
    if (!edit->is_wished)
        rst_edit_move_to(&editor->wished, edit);
    edit->is_wished = edit->is_outdated = true;
    schedule(editor);
}

void rst_edit_review(rst_editor *editor, rst_edit *edit)
{
    if (!edit->is_wished)
        rst_edit_move_to(&editor->reviewed, edit);
    edit->is_outdated = true;
    schedule(editor);
}

void rst_edits_review(rst_editor *editor, rst_link *list)
{
    if (rst_list_is_empty(list))
        return;
    rst_list_splice(&editor->reviewed, list);
    schedule(editor);
}

static void finish_tiles(rst_task *task)
{
    rst_editor *editor = RST_OWNER(task, rst_editor, finisher);
    for (unsigned i = 0; i < RST_ITEMS_A_STEP && !rst_list_is_empty(&editor->finishing); i++) {
        rst_tile_index *index = RST_OWNER(editor->finishing.next, rst_tile_index, unfinished);
        rst_link_remove(&index->unfinished);
        rst_resource_continue(&index->tile->resource, index->tile->resource.async.task.step);
    }
    if (rst_list_is_empty(&editor->finishing))
        rst_park(task);
}

void rst_editor_wake_tiles(rst_editor *editor)
{
    static const rst_step step = {finish_tiles, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};
    if (rst_list_is_empty(&editor->unfinished) || !rst_list_is_empty(&editor->reviewed))
        return;
    rst_list_splice(&editor->finishing, &editor->unfinished);
    rst_schedule_once(editor->scene->tasks, &editor->finisher, &step);
}

void rst_edit_attach(rst_edit *edit, rst_occurrence *occurrence)
{
    rst_tile *tile = occurrence->tile;
    occurrence->edit = edit;
    rst_list_append(&edit->occurrences, &occurrence->in_edit);
    tile->index->edited_count++;
    if (tile->overlay)
        tile->overlay->holds++;
    else
        edit->is_added = false;
}

void rst_edit_detach(rst_occurrence *occurrence)
{
    rst_tile *tile = occurrence->tile;
    if (tile->overlay && occurrence->edit->home.overlay == tile->overlay)
        occurrence->edit->home.overlay = NULL;
    occurrence->edit = NULL;
    rst_link_remove(&occurrence->in_edit);
    tile->index->edited_count--;
    rst_overlay_release(tile->overlay);
}

void rst_edit_free(rst_editor *editor, rst_edit *edit)
{
    rst_link_remove(&edit->queued);
    rst_link_remove(&edit->in_editor);
    editor->waiting_count -= edit->is_waiting;
    for (rst_occurrence *each = rst_edit_next(edit, NULL), *next; each; each = next) {
        next = rst_edit_next(edit, each);
        rst_edit_detach(each);
    }
    rst_edit_leave_overlay(edit);
    rst_cell_release(edit->cell);
    rst_table_remove(&editor->edits, edit->key);
    rst_free(edit->path);
    rst_free(edit);
}
