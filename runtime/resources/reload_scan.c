/* Finds the resources that wishes, and the replacements of others, have outdated. Nothing points from a
 * resource to its users, and a forgotten one is in no index, so all are visited. */
#include "resources/resources.h"

#define VISITS_A_STEP 64U
#define MOST_CHECKS 512U /* under way at once, since each is a record */

static bool has_file(const rst_file_link *link, uint64_t key)
{
    while (link && link->key != key)
        link = link->next;
    return link != NULL;
}

/* Whether it, or a part of it, has met a failure that another try might not. */
static bool has_passing_failure(const rst_resource *resource)
{
    if (resource->state != RST_SETTLED)
        return false;
    bool has = !rst_is_verdict(resource->code) || resource->shortage;
    for (uint32_t i = 0; !has && i < resource->dependency_count; i++) {
        const rst_resource *dependency = resource->dependencies[i].resource;
        has = dependency && dependency->kind->is_part && has_passing_failure(dependency);
    }
    return has;
}

rst_reload_need rst_reload_need_of(const rst_resource *resource)
{
    const rst_reloads *reloads = &resource->resources->reloads;
    if (resource->seen_wishes == reloads->wish_count || !resource->kind->reloader)
        return RST_NEEDS_NOTHING;
    const rst_file_link *files = rst_files_of(resource);
    bool is_all_wished = reloads->wish_count - resource->seen_wishes > RST_WISHES_REMEMBERED;
    bool is_wished = false;
    for (uint32_t at = resource->seen_wishes; !is_all_wished && at != reloads->wish_count; at++) {
        uint64_t key = reloads->wishes[at % RST_WISHES_REMEMBERED].key;
        is_all_wished = key == RST_EVERY_FILE;
        if (is_all_wished || !has_file(files, key))
            continue;
        if (reloads->wishes[at % RST_WISHES_REMEMBERED].is_forced)
            return RST_NEEDS_SUCCESSOR;
        is_wished = true;
    }
    if (resource->must_reload ||
        (is_all_wished && (resource->has_lost_file || has_passing_failure(resource))))
        return RST_NEEDS_SUCCESSOR;
    return is_wished || (is_all_wished && files) ? RST_NEEDS_CHECK : RST_NEEDS_NOTHING;
}

static bool has_replaced_dependency(const rst_resource *whole, const rst_resource *part)
{
    for (uint32_t i = 0; i < part->dependency_count; i++) {
        rst_resource *dependency = part->dependencies[i].resource;
        if (rst_is_outdated_by(whole, dependency) ||
            (dependency && dependency->kind->is_part && has_replaced_dependency(whole, dependency)))
            return true;
    }
    return false;
}

/* Otherwise one old model that a host holds would keep every version since. */
static void skip_to_newest(rst_resource *replaced)
{
    rst_resource *newest = rst_newest(replaced);
    if (newest == replaced || newest == replaced->reload->awaited.resource)
        return;
    rst_use_move(&replaced->reload->awaited, newest);
}

/* Whatever is passed over here is visited again when its load or its reload has ended. False when memory is
 * refused. */
static bool visit(rst_resource *resource)
{
    const rst_reloader *reloader = resource->kind->reloader;
    if (resource->is_replaced)
        skip_to_newest(resource);
    if (resource->state != RST_SETTLED || resource->is_successor || resource->is_replaced || resource->reload)
        return true;
    rst_reload_need need = rst_reload_need_of(resource);
    if (has_replaced_dependency(resource, resource))
        need = RST_NEEDS_SUCCESSOR;
    bool is_put_off = false;
    if (reloader->review)
        need = reloader->review(resource, need, &is_put_off);
    if (need != RST_NEEDS_NOTHING)
        return rst_reload_begin(resource, need);
    if (!is_put_off)
        resource->seen_wishes = resource->resources->reloads.wish_count;
    return true;
}

static void move_to(rst_link *list, rst_resource *resource)
{
    rst_link_remove(&resource->in_scan);
    rst_list_append(list, &resource->in_scan);
}

static void scan(rst_task *task)
{
    rst_resources *resources = RST_OWNER(task, rst_resources, reloads.scan);
    rst_reloads *reloads = &resources->reloads;
    for (unsigned i = 0; i < VISITS_A_STEP; i++) {
        if (rst_list_is_empty(&reloads->unvisited) || reloads->check_count >= MOST_CHECKS ||
            resources->base->is_closing) {
            rst_park(task);
            return;
        }
        rst_resource *resource = RST_OWNER(reloads->unvisited.next, rst_resource, in_scan);
        move_to(&reloads->visited, resource);
        if (!visit(resource)) {
            if (rst_pressure_hold_task(resources, task)) {
                move_to(&reloads->unvisited, resource);
            } else {
                resource->must_reload = true;
                resource->tried_at = reloads->admissions;
                resource->seen_wishes = reloads->wish_count;
                rst_log_refusal(resources->base, resource->path);
            }
            return;
        }
        /* Starting a reload is as much work as many visits. */
        i += resource->reload && !resource->is_replaced ? RST_ITEMS_A_STEP / 2 : 0;
    }
}

static void schedule_scan(rst_resources *resources)
{
    static const rst_cost_kind cost = {"find what is outdated"};
    static const rst_step step = {scan, ROOST_LANE_MAILBOX, &cost};
    rst_schedule_once(resources->tasks, &resources->reloads.scan, &step);
}

void rst_reload_revisit(rst_resource *resource)
{
    rst_reloads *reloads = &resource->resources->reloads;
    if (!rst_has_reloads(resource->resources))
        return;
    if (rst_link_is_listed(&resource->in_scan))
        move_to(&reloads->unvisited, resource);
    if (!rst_list_is_empty(&reloads->unvisited))
        schedule_scan(resource->resources);
}

void rst_reload_revisit_all(rst_resources *resources)
{
    rst_list_splice(&resources->reloads.unvisited, &resources->reloads.visited);
    schedule_scan(resources);
}

void rst_reload_wish(rst_resources *resources, uint64_t key, bool is_forced)
{
    rst_reloads *reloads = &resources->reloads;
    uint32_t at = reloads->wish_count++ % RST_WISHES_REMEMBERED;
    reloads->wishes[at].key = key;
    reloads->wishes[at].is_forced = is_forced;
    if (key == RST_EVERY_FILE)
        rst_files_version_by_content(resources->files);
    rst_files_refresh(resources->files);
    rst_reload_revisit_all(resources);
}
