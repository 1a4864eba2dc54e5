/* An archive as a layer. */
#include "files/layer.h"
#include "mpq.h"

#include <roost/m2/checked.h>

#include <string.h>
#include <uv.h>

#ifdef RST_MPQ

typedef struct archive_layer {
    rst_layer layer;
    rst_disk_file file;
    uint32_t sector_size;
    bool is_crowded;
    uv_mutex_t lock; /* guards `stormlib`, whose lookups touch only memory */
    rst_stormlib *stormlib;
    char path[];
} archive_layer;

static roost_code find(archive_layer *archive, const char *path, rst_mpq_entry *entry)
{
    uv_mutex_lock(&archive->lock);
    roost_code code = rst_stormlib_find(archive->stormlib, path, entry);
    uv_mutex_unlock(&archive->lock);
    return code;
}

static roost_code with_file(rst_layer *layer, rst_lookup *lookup)
{
    archive_layer *archive = (archive_layer *)layer;
    const rst_context *context = lookup->context;
    rst_mpq_file file = {.archive = archive->file, .path = lookup->path, .sector_size = archive->sector_size};
    file.archive.context = context;
    roost_code code = find(archive, lookup->path, &file.entry);
    if (code == ROOST_NOT_FOUND)
        return code;
    lookup->is_answered = true;
    if (code)
        return rst_fail(context->error, code, "%s: in %s: damaged: its entry is bad", lookup->path,
                        archive->path);
    if (file.entry.is_deleted)
        return rst_fail(context->error, ROOST_NOT_FOUND, "%s: no such file: %s deletes it", lookup->path,
                        archive->path);
    rst_reader reader;
    code = rst_mpq_file_open(&file, &reader);
    if (!code)
        code = rst_lookup_serve(lookup, &reader);
    context->free(context->user, file.buffers);
    return code;
}

typedef struct archive_walk {
    archive_layer *archive;
    rst_walk *walk;
    char name[ROOST_MAX_PATH + 1]; /* the one being read; an overlong one is cut where it is still too long */
    size_t length;
} archive_walk;

/* The list is only a hint, and may name files that are not there. In a crowded archive it is believed, since
 * looking up every name would take quadratic time. */
static bool seems_present(archive_layer *archive, const char *path)
{
    rst_mpq_entry entry = {0};
    return archive->is_crowded || (find(archive, path, &entry) != ROOST_NOT_FOUND && !entry.is_deleted);
}

static void end_name(archive_walk *self)
{
    rst_walk *walk = self->walk;
    char normal[ROOST_MAX_PATH];
    self->name[self->length] = '\0';
    if (self->length && !walk->is_stopped && rst_walk_covers(walk, self->name, normal) &&
        seems_present(self->archive, normal))
        walk->is_stopped = !walk->visit(walk->user, normal);
    self->length = 0;
}

static roost_code read_names(void *user, const rst_reader *file)
{
    archive_walk *self = user;
    char piece[4096];
    for (uint64_t offset = 0; offset < file->size && !self->walk->is_stopped; offset += sizeof piece) {
        size_t size = file->size - offset < sizeof piece ? (size_t)(file->size - offset) : sizeof piece;
        roost_code code = rst_reader_fill(self->walk->context, file, offset, piece, size);
        if (code)
            return code;
        for (size_t i = 0; i < size; i++) {
            if (piece[i] == '\r' || piece[i] == '\n' || piece[i] == ';')
                end_name(self);
            else if (self->length < ROOST_MAX_PATH)
                self->name[self->length++] = piece[i];
        }
    }
    end_name(self);
    return ROOST_OK;
}

static roost_code list_files(rst_layer *layer, rst_walk *walk)
{
    archive_walk self = {.archive = (archive_layer *)layer, .walk = walk};
    rst_lookup lookup = {.context = walk->context, .path = "(listfile)", .use = read_names, .user = &self};
    roost_code code = with_file(layer, &lookup);
    if (code == ROOST_OK || code == ROOST_NO_MEMORY || code == ROOST_CANCELLED)
        return code;
    walk->unlisted = self.archive->path;
    return ROOST_OK;
}

static void close_archive(rst_layer *layer)
{
    archive_layer *archive = (archive_layer *)layer;
    rst_stormlib_close(archive->stormlib);
    rst_os_file_close(archive->file.descriptor);
    uv_mutex_destroy(&archive->lock);
}

static roost_code open_tables(const rst_disk_file *file, const rst_mpq_shape *shape, archive_layer *archive)
{
    const rst_context *context = file->context;
    /* StormLib would open only the part of the path before it. */
    if (strchr(archive->path, '*'))
        return rst_fail(context->error, ROOST_INVALID, "%s: path: an archive's cannot contain \"*\"",
                        archive->path);
    archive->stormlib = rst_stormlib_open(archive->path, shape);
    if (!archive->stormlib)
        return rst_fail(context->error, ROOST_CORRUPT, "%s: tables: damaged: StormLib cannot read them",
                        archive->path);
    roost_code code =
        rst_stormlib_check_tables(archive->stormlib, context, &file->reader, shape, &archive->is_crowded);
    if (!code && uv_mutex_init(&archive->lock) != 0)
        code = rst_fail(context->error, ROOST_NO_MEMORY, "%s: lock: the system refused one", archive->path);
    if (code)
        rst_stormlib_close(archive->stormlib);
    return code;
}

/* On success, the layer owns the file's descriptor. */
static roost_code push_layer(const rst_disk_file *file, const rst_mpq_shape *shape, rst_layer **top)
{
    const rst_context *context = file->context;
    const char *path = file->reader.path;
    archive_layer *archive = rst_checked_alloc(context, path, sizeof *archive + strlen(path) + 1);
    if (!archive)
        return ROOST_NO_MEMORY;
    *archive = (archive_layer){.layer = {with_file, list_files, close_archive, *top},
                               .file = {.reader = {.path = archive->path, .size = file->reader.size},
                                        .descriptor = file->descriptor},
                               .sector_size = shape->sector_size};
    stpcpy(archive->path, path);
    roost_code code = open_tables(file, shape, archive);
    if (code)
        context->free(context->user, archive);
    else
        *top = &archive->layer;
    return code;
}

#else

static roost_code push_layer(const rst_disk_file *file, const rst_mpq_shape *shape, rst_layer **top)
{
    (void)shape;
    (void)top;
    return rst_fail(file->context->error, ROOST_UNSUPPORTED, "%s: archive: Roost was built without ROOST_MPQ",
                    file->reader.path);
}

#endif

roost_code rst_push_archive(const rst_context *context, const char *file, rst_layer **top)
{
    rst_disk_file opened = {.context = context, .reader.path = file};
    roost_code code = rst_disk_open(&opened, file);
    if (code == ROOST_NOT_FOUND)
        return rst_fail(context->error, ROOST_INVALID, "%s: data path: no such folder or archive", file);
    if (code)
        return code;
    rst_mpq_shape shape;
    code = rst_mpq_check_header(context, &opened.reader, &shape);
    if (!code)
        code = push_layer(&opened, &shape, top);
    if (code)
        rst_os_file_close(opened.descriptor);
    return code;
}
