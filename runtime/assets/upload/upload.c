#include "assets/upload/upload.h"

/* Copying into pages that were never touched is ten times slower than the learned cost says, at 1 to 2
 * bytes a nanosecond. A slice is kept to a sixteenth of the frame at that speed. */
#define SLICE_BYTES_ALWAYS 65536U
#define FRAME_NS_FOR_A_SLICE_BYTE 16U

/* Whole multiples of `grain`, or all that is `left`. */
static uint32_t admit_slice(rst_tasks *tasks, const rst_cost_kind *cost, uint32_t grain, uint32_t left)
{
    uint64_t most = tasks->budget.limits.time_ns / FRAME_NS_FOR_A_SLICE_BYTE;
    most = most > SLICE_BYTES_ALWAYS ? most : SLICE_BYTES_ALWAYS;
    most = most < ROOST_MAX_SLICE_BYTES ? most : ROOST_MAX_SLICE_BYTES;
    uint32_t size =
        rst_admit_bytes(tasks, cost, grain < left ? grain : left, most < left ? (uint32_t)most : left);
    if (size && size < left)
        rst_budget_revise(&tasks->budget, size -= size % grain);
    return size;
}

static bool fill(rst_tasks *tasks, rst_upload *upload, roost_code *code)
{
    rst_byte_range range = upload->kind->range(upload, upload->range);
    uint32_t left = range.size - upload->range_offset;
    /* A renderer makes room in an existing object when the first slice comes. That slice is kept small
     * and has its own cost, or it would be priced as a plain copy. */
    static const rst_cost_kind extend_cost = {"extend an object"};
    uint32_t least = range.grain < left ? range.grain : left;
    uint32_t size = !upload->sent && upload->extends
                        ? rst_admit_bytes(tasks, &extend_cost, least, least)
                        : admit_slice(tasks, upload->kind->fill_cost, range.grain, left);
    if (!size)
        return false;
    *code = upload->kind->fill(&tasks->base->renderer, upload, range.bytes + upload->range_offset, size);
    if (*code == ROOST_OK) {
        upload->sent += size;
        upload->range += size == left;
        upload->range_offset = size == left ? 0 : upload->range_offset + size;
    }
    return true;
}

static bool create(rst_tasks *tasks, const char *path, rst_upload *upload, roost_code *code)
{
    const roost_renderer *renderer = &tasks->base->renderer;
    bool has_parts = upload->staged && renderer->upload_part;
    uint32_t part_size = has_parts ? renderer->next_part_size(renderer->user, upload->staged) : 0;
    if (part_size) {
        if (!rst_admit_bytes(tasks, upload->kind->part_cost, part_size, part_size))
            return false;
        *code = renderer->upload_part(renderer->user, upload->staged);
        return true;
    }
    uint32_t units = upload->has_create && !has_parts ? upload->size : 1;
    bool takes_bytes = upload->has_create && !upload->has_fill && !has_parts;
    if (!(takes_bytes ? rst_admit_bytes : rst_admit)(tasks, upload->kind->create_cost, units, units))
        return false;
    roost_object object = 0;
    if (upload->has_create)
        *code = upload->kind->create(renderer, upload, path, &object);
    if (*code == ROOST_OK) {
        upload->object = object;
        upload->has_begun = true;
        upload->is_created = upload->has_create;
        upload->sent = upload->has_fill ? 0 : upload->size;
    }
    return true;
}

static void unstage(const roost_renderer *renderer, rst_upload *upload)
{
    if (upload->staged && renderer->unstage)
        renderer->unstage(renderer->user, upload->staged);
    upload->staged = 0;
}

static void destroy(const roost_renderer *renderer, rst_upload *upload)
{
    unstage(renderer, upload);
    if (upload->is_created)
        upload->kind->destroy(renderer, upload->object);
    upload->is_created = false;
    upload->object = 0;
}

static void fail(rst_resource *resource, rst_upload *upload, roost_code answer)
{
    roost_error error;
    rst_fail(&error, ROOST_RENDERER_FAILED, "%s: %s_%s: the renderer answered \"%s\"", resource->path,
             upload->has_begun ? "fill" : "create", upload->kind->name, roost_code_name(answer));
    rst_budget_revise(&resource->resources->tasks->budget, 0);
    destroy(&resource->resources->base->renderer, upload);
    rst_resource_fail(resource, &error);
}

bool rst_upload_step(rst_resource *resource, rst_upload *upload)
{
    rst_tasks *tasks = resource->resources->tasks;
    roost_code code = ROOST_OK;
    /* Its last user is only waiting for a cancelled job. */
    if (tasks->base->is_closing) {
        rst_park(&resource->async.task);
        return false;
    }
    if (!(upload->has_begun ? fill(tasks, upload, &code) : create(tasks, resource->path, upload, &code)))
        return false;
    if (rst_host_answer(code) == ROOST_NOT_NOW) {
        rst_yield_to_renderer(tasks, &resource->async.task);
        return false;
    }
    if (code != ROOST_OK) {
        fail(resource, upload, code);
        return true;
    }
    rst_resource_set_progress(resource, upload->sent, (uint64_t)upload->size + 1);
    if (upload->sent < upload->size)
        return false;
    unstage(&tasks->base->renderer, upload);
    return true;
}

bool rst_upload_destroy(rst_tasks *tasks, rst_upload *upload)
{
    bool is_admitted = upload->is_created
                           ? rst_admit(tasks, upload->kind->destroy_cost, upload->size, upload->size)
                           : rst_admit_bookkeeping(tasks);
    if (is_admitted)
        destroy(&tasks->base->renderer, upload);
    return is_admitted;
}
