/* The step that carries edits out. It takes as many parts of as many objects as fit, and changes each in all
 * of its occurrences at once, so that it is shown exactly once before and after. */
#include "scene/build_queue.h"
#include "scene/edit/homes.h"
#include "scene/edit/overlays.h"
#include "scene/tiles/edited_colliders.h"

/* A renderer that keeps taking some of the new batches, but never all in one frame, gets them one by one. */
#define MOST_REFUSALS 8U

typedef struct edit_step {
    rst_editor *editor;
    rst_link taken; /* edits */
    uint32_t room;  /* parts */
    bool is_full;
    bool is_refused; /* memory */
} edit_step;

/* Where the part should be shown, in `buffer`; or NULL. */
static const roost_transform *wanted(const rst_edit *edit, const rst_occurrence *occurrence, uint32_t part,
                                     roost_transform *buffer)
{
    bool is_shown = edit->is_waiting
                        ? !occurrence->tile->index->states[rst_occurrence_part(occurrence, part)].is_hidden
                        : rst_is_at_home(edit, occurrence);
    return is_shown && rst_edit_place(edit, occurrence, part, buffer) ? buffer : NULL;
}

static bool is_light_enough(const rst_changes *changes, const rst_edit *edit, uint32_t part)
{
    uint32_t weight = changes->weight;
    roost_transform buffer;
    for (const rst_occurrence *each = NULL; changes->weight && (each = rst_edit_next(edit, each));)
        if (part < each->count)
            weight += rst_changes_weigh(changes, each->tile, rst_occurrence_part(each, part),
                                        wanted(edit, each, part, &buffer));
    return weight == changes->weight || weight <= RST_WEIGHT_A_STEP;
}

static void change_part(rst_changes *changes, const rst_edit *edit, uint32_t part)
{
    roost_transform buffer;
    for (const rst_occurrence *each = NULL; (each = rst_edit_next(edit, each));)
        if (part < each->count)
            rst_changes_add(changes, each->tile, rst_occurrence_part(each, part),
                            wanted(edit, each, part, &buffer));
}

/* Hides before it shows, and stops at the first batch. True if it has changed none. */
static bool change_part_singly(rst_changes *changes, const rst_edit *edit, uint32_t part)
{
    roost_transform buffer;
    for (unsigned shows = 0; shows < 2; shows++) {
        for (const rst_occurrence *each = NULL;
             !changes->touch_count && (each = rst_edit_next(edit, each));) {
            const roost_transform *transform = part < each->count ? wanted(edit, each, part, &buffer) : NULL;
            if (part < each->count && (transform != NULL) == shows)
                rst_changes_add(changes, each->tile, rst_occurrence_part(each, part), transform);
        }
    }
    return !changes->touch_count;
}

static void take_parts(edit_step *step, rst_edit *edit, uint32_t part_count, uint32_t occurrence_count)
{
    rst_changes *changes = &step->editor->changes;
    while (edit->taken < edit->left && step->room && !step->is_full) {
        uint32_t part = (edit->cursor + edit->taken) % part_count;
        if (!rst_changes_reserve(changes, occurrence_count)) {
            step->is_refused = !changes->count && !changes->touch_count;
            step->is_full = true;
        } else if (edit->refusals >= MOST_REFUSALS) {
            edit->taken += change_part_singly(changes, edit, part);
            step->is_full = true;
        } else if (is_light_enough(changes, edit, part)) {
            change_part(changes, edit, part);
            edit->taken++;
            step->room--;
            step->is_full = edit->refusals > 0;
        } else {
            step->is_full = true;
        }
    }
}

static void take(edit_step *step, rst_edit *edit)
{
    rst_home old_home = edit->home;
    bool was_waiting = edit->is_waiting;
    bool has_ended = edit->cell && edit->cell->is_closed;
    uint32_t part_count = 0;
    uint32_t occurrence_count = 0;
    rst_edit_move_to(&step->taken, edit);
    if (has_ended)
        rst_edit_leave_overlay(edit);
    edit->rest = has_ended ? NULL : rst_edit_choose_home(step->editor, edit);
    step->editor->waiting_count += (uint32_t)(edit->is_waiting - was_waiting);
    for (const rst_occurrence *each = NULL; !has_ended && (each = rst_edit_next(edit, each));
         occurrence_count++)
        part_count = each->count > part_count ? each->count : part_count;
    if (edit->is_outdated || !edit->left || edit->left > part_count || was_waiting != edit->is_waiting ||
        old_home.overlay != edit->home.overlay || old_home.is_listed != edit->home.is_listed)
        edit->left = part_count;
    edit->is_outdated = edit->is_wished = false;
    edit->cursor = part_count ? edit->cursor % part_count : 0;
    edit->taken = 0;
    step->room -= !edit->left;
    take_parts(step, edit, part_count, occurrence_count);
}

/* A batch that is replaced takes the simple edits of its other members along, or dragging them all would
 * replace it once for each. Their own passes then find little left to do. */
static void catch_up(rst_batch *batch)
{
    rst_tile *tile = batch->job->tile;
    for (uint32_t i = 0; i < batch->count; i++) {
        uint32_t placement = batch->job->group->first + batch->members[i];
        const rst_placement_state *state = &tile->index->states[placement];
        const rst_occurrence *occurrence = &tile->index->occurrences[state->occurrence];
        const rst_edit *edit = occurrence->edit;
        if (!edit || !edit->is_wished || state->is_hidden || occurrence->count > 1)
            continue;
        bool is_alone = edit->occurrences.next == edit->occurrences.previous;
        if (edit->state == RST_EDIT_PLACED || (edit->state == RST_EDIT_REMOVED && is_alone)) {
            rst_placement_set(tile, placement, edit->state == RST_EDIT_PLACED ? &edit->transform : NULL);
            batch->is_outdated = true;
        }
    }
}

static void leave_old_overlays(rst_edit *edit)
{
    for (rst_occurrence *each = rst_edit_next(edit, NULL), *next; each; each = next) {
        const rst_overlay *overlay = each->tile->overlay;
        next = rst_edit_next(edit, each);
        if (overlay && overlay != edit->home.overlay && overlay != edit->overlay)
            rst_edit_detach(each);
    }
}

static void end_pass(rst_editor *editor, rst_edit *edit)
{
    rst_link_remove(&edit->queued);
    if (edit->cell && edit->cell->is_closed) {
        if (!rst_edit_next(edit, NULL))
            rst_edit_free(editor, edit);
        return;
    }
    if (edit->state == RST_EDIT_DROPPED && !edit->is_waiting) {
        rst_edit_free(editor, edit);
        return;
    }
    if (edit->rest)
        rst_list_append(edit->rest, &edit->queued);
    if (!edit->is_waiting)
        leave_old_overlays(edit);
}

static void conclude(edit_step *step, rst_link *queue, rst_change_result result)
{
    rst_editor *editor = step->editor;
    while (!rst_list_is_empty(&step->taken)) {
        rst_edit *edit = RST_OWNER(step->taken.next, rst_edit, queued);
        if (result == RST_CHANGES_MADE) {
            edit->cursor += edit->taken;
            edit->left -= edit->taken;
            edit->refusals = edit->taken ? 0 : edit->refusals;
        } else if (result == RST_CHANGES_PARTLY_TAKEN && edit->refusals < MOST_REFUSALS) {
            edit->refusals++;
        }
        if (!edit->left) {
            end_pass(editor, edit);
        } else {
            rst_edit_move_to(queue, edit);
            edit->is_wished = queue == &editor->wished;
        }
    }
}

/* The edits and their task stay first in line, for only a frame's first step is sure to be admitted. */
static void put_back(edit_step *step, rst_link *queue)
{
    while (!rst_list_is_empty(&step->taken)) {
        rst_edit *edit = RST_OWNER(step->taken.previous, rst_edit, queued);
        rst_link_remove(&edit->queued);
        rst_list_prepend(queue, &edit->queued);
        edit->is_wished = queue == &step->editor->wished;
    }
}

static void apply(rst_task *task)
{
    static const rst_cost_kind costs[] = {{"edit placements"}, {"review edits"}};
    rst_editor *editor = RST_OWNER(task, rst_editor, task);
    rst_scene *scene = editor->scene;
    bool is_review = rst_list_is_empty(&editor->wished) ||
                     (editor->is_turn_of_reviewed && !rst_list_is_empty(&editor->reviewed));
    rst_link *queue = is_review ? &editor->reviewed : &editor->wished;
    uint32_t admitted = rst_admit(scene->tasks, &costs[is_review], 1, RST_PARTS_A_STEP);
    if (!admitted)
        return;
    edit_step step = {.editor = editor, .room = admitted};
    rst_list_init(&step.taken);
    while (step.room && !step.is_full && !rst_list_is_empty(queue) && !scene->base->is_closing) {
        rst_edit *edit = RST_OWNER(queue->next, rst_edit, queued);
        if (edit->refusals && !rst_list_is_empty(&step.taken))
            break;
        take(&step, edit);
    }
    rst_budget_revise(&scene->tasks->budget, admitted - step.room);
    rst_change_result result =
        step.is_refused ? RST_CHANGES_NO_MEMORY : rst_changes_flush(&editor->changes, catch_up);
    if (result == RST_CHANGES_TOO_SLOW) {
        put_back(&step, queue);
        editor->is_turn_of_reviewed = is_review;
        return;
    }
    editor->is_turn_of_reviewed = !is_review;
    bool is_held = result == RST_CHANGES_NO_MEMORY && rst_pressure_hold_task(scene->resources, task);
    bool gives_up = result == RST_CHANGES_NO_MEMORY && !is_held;
    conclude(&step, gives_up ? &editor->waiting : queue, result);
    if (result == RST_CHANGES_REFUSED || result == RST_CHANGES_PARTLY_TAKEN) {
        rst_budget_revise(&scene->tasks->budget, 0);
        rst_postpone(scene->tasks, task);
    } else if (scene->base->is_closing ||
               (rst_list_is_empty(&editor->wished) && rst_list_is_empty(&editor->reviewed))) {
        rst_park(task);
    } else if (!is_held) {
        rst_schedule(scene->tasks, task, task->step);
    }
    rst_editor_wake_tiles(editor);
    if (gives_up)
        rst_log_refusal(scene->base, "edits");
}

const rst_step rst_apply_edits_step = {apply, ROOST_LANE_BUILD, NULL};
