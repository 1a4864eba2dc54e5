/* A job that finds out whether any file of a resource has changed since that was read. */
#include "resources/resources.h"

typedef struct version_check {
    rst_resource resource;
    rst_resource *reader; /* pinned, which keeps its files; more may be put in front of `others` meanwhile */
    uint64_t version;     /* of the file at its own path */
    const rst_file_link *others;
    bool has_found_change;
} version_check;

static roost_code load(rst_work *work, rst_resource *resource)
{
    version_check *self = (version_check *)resource;
    roost_code code = rst_files_compare(work->files, &work->context, resource->path, self->version,
                                        &self->has_found_change);
    for (const rst_file_link *link = self->others; link && !code && !self->has_found_change;
         link = link->next)
        code = rst_files_compare(work->files, &work->context, rst_other_file_path(link), link->version,
                                 &self->has_found_change);
    return code;
}

static bool destroy(rst_resource *resource)
{
    if (!rst_admit_bookkeeping(resource->resources->tasks))
        return false;
    rst_resource_unpin(((version_check *)resource)->reader);
    return true;
}

bool rst_version_check_start(rst_resource *subject, rst_use *use, rst_task *waiter)
{
    static const rst_resource_kind kind = {.name = "versions",
                                           .size = sizeof(version_check),
                                           .is_silent = true,
                                           .load = load,
                                           .destroy = destroy};
    const rst_file_link *own = rst_files_of(subject);
    version_check *self =
        (version_check *)rst_resource_create(subject->resources, &kind, NULL, subject->path);
    if (!self)
        return false;
    self->reader = own->resource;
    self->reader->pins++;
    self->version = own->version;
    self->others = own->next;
    rst_resource_start(&self->resource, use, waiter);
    return true;
}

bool rst_version_check_found_change(const rst_resource *check)
{
    return check->code != ROOST_OK || ((const version_check *)check)->has_found_change;
}
