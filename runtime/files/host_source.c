/* The host's own source. Nothing that it says is passed on unchecked. */
#include "base/options.h"
#include "layer.h"

#include <roost/m2/checked.h>

typedef struct host_layer {
    rst_layer layer;
    roost_source source;
} host_layer;

typedef struct host_file {
    const roost_source *source;
    const rst_lookup *lookup;
    void *handle;
} host_file;

typedef struct host_walk {
    rst_walk *walk;
    size_t visited;
    roost_code code;
} host_walk;

/* Only failures that describe the file keep their code. The others would tell the streamer things about
 * itself, such as that it had run out of memory, so they become a failed read. */
static roost_code fail_for_host(const rst_lookup *lookup, const char *step, roost_code code,
                                roost_error *cause)
{
    cause->message[sizeof cause->message - 1] = '\0';
    bool is_about_file = code == ROOST_CORRUPT || code == ROOST_UNSUPPORTED || code == ROOST_OVER_LIMIT ||
                         code == ROOST_INVALID;
    return rst_fail(lookup->context->error, is_about_file ? code : ROOST_IO_ERROR, "%s: the host's %s: %s",
                    lookup->path, step, cause->message[0] ? cause->message : roost_code_name(code));
}

static roost_code read_file(void *user, uint64_t offset, void *buffer, size_t size)
{
    const host_file *file = user;
    roost_error cause = {0};
    roost_code code = file->source->read(file->source->user, file->handle, offset, buffer, size, &cause);
    return code ? fail_for_host(file->lookup, "read", code, &cause) : ROOST_OK;
}

static roost_code with_file(rst_layer *layer, rst_lookup *lookup)
{
    const roost_source *source = &((host_layer *)layer)->source;
    host_file file = {source, lookup, NULL};
    rst_reader reader = {.path = lookup->path, .user = &file, .read = read_file};
    roost_error cause = {0};
    roost_code code = source->open(source->user, lookup->path, &file.handle, &reader.size, &cause);
    if (code)
        return code == ROOST_NOT_FOUND ? code : fail_for_host(lookup, "open", code, &cause);
    code = rst_lookup_serve(lookup, &reader);
    if (source->close)
        source->close(source->user, file.handle);
    return code;
}

static bool visit_path(void *user, const char *path)
{
    host_walk *host = user;
    rst_walk *walk = host->walk;
    char normal[ROOST_MAX_PATH];
    if (!host->code)
        host->code = rst_checked_pace(walk->context, walk->folder, host->visited++);
    if (!host->code && !walk->is_stopped && rst_walk_covers(walk, path, normal))
        walk->is_stopped = !walk->visit(walk->user, normal);
    return !host->code && !walk->is_stopped;
}

static roost_code list_files(rst_layer *layer, rst_walk *walk)
{
    const roost_source *source = &((host_layer *)layer)->source;
    host_walk host = {.walk = walk};
    if (source->list)
        source->list(source->user, walk->folder, visit_path, &host);
    else
        walk->unlisted = "the host's source";
    return host.code;
}

roost_code rst_host_layer_create(const rst_context *context, const roost_source *source, rst_layer **layer)
{
    roost_source known = {0};
    roost_code code = rst_options_read(&known, sizeof known, source, "roost_source", context->error);
    if (code)
        return code;
    if (!known.open || !known.read)
        return rst_fail(context->error, ROOST_INVALID, "roost_source: %s: it is NULL",
                        known.open ? "read" : "open");
    host_layer *host = rst_checked_alloc(context, "roost_source", sizeof *host);
    if (!host)
        return ROOST_NO_MEMORY;
    *host = (host_layer){{.with = with_file, .list = list_files, .references = 1}, known};
    *layer = &host->layer;
    return ROOST_OK;
}
