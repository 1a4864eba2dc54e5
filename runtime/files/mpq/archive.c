/* An archive as a layer. */
#include "files/layer.h"
#include "mpq.h"

#include <roost/m2/checked.h>

#include <stdlib.h>
#include <string.h>

#ifdef RST_MPQ

typedef struct archive_layer {
    rst_layer layer;
    rst_disk_file file;
    bool was_just_written; /* when it was opened, so its status may hide a later write */
    uint64_t version;      /* of all its files */
    atomic_uint *generation;
    rst_mpq_tables *tables;
    char path[];
} archive_layer;

static roost_code with_file(rst_layer *layer, rst_lookup *lookup)
{
    archive_layer *archive = (archive_layer *)layer;
    const rst_context *context = lookup->context;
    rst_mpq_file file = {.archive = archive->file,
                         .path = lookup->path,
                         .sector_size = archive->tables->layout.sector_size,
                         .numbers = &archive->tables->numbers};
    file.archive.context = context;
    roost_code code = rst_mpq_find(archive->tables, lookup->path, &file.entry);
    if (code == ROOST_NOT_FOUND)
        return code;
    lookup->is_answered = true;
    lookup->version = archive->version;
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
    rst_mpq_file_close(&file);
    if (file.is_outdated)
        ++*archive->generation;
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
static bool seems_present(const archive_layer *archive, const char *path)
{
    rst_mpq_entry entry = {0};
    return archive->tables->is_crowded ||
           (rst_mpq_find(archive->tables, path, &entry) != ROOST_NOT_FOUND && !entry.is_deleted);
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
    if (code == ROOST_OK || code == ROOST_IO_ERROR || code == ROOST_NO_MEMORY || code == ROOST_CANCELLED)
        return code;
    walk->unlisted = self.archive->path;
    return ROOST_OK;
}

static void close_archive(rst_layer *layer)
{
    archive_layer *archive = (archive_layer *)layer;
    free(archive->tables);
    rst_os_file_close(archive->file.descriptor);
}

roost_code rst_archive_layer_create(const rst_disk_file *file, atomic_uint *generation, rst_layer **layer,
                                    uint32_t *lost_count)
{
    const rst_context *context = file->context;
    const char *path = file->reader.path;
    bool was_just_written = rst_os_was_just_written(&file->status);
    uint64_t version = rst_version_of_status(&file->status, RST_BY_ARCHIVE);
    rst_mpq_layout layout;
    rst_mpq_tables *tables;
    roost_code code = rst_mpq_check_header(context, &file->reader, &layout);
    if (!code)
        code = rst_mpq_tables_read(context, &file->reader, &layout, &tables);
    if (code)
        return code;
    archive_layer *archive = rst_checked_alloc(context, path, sizeof *archive + strlen(path) + 1);
    if (!archive) {
        free(tables);
        return ROOST_NO_MEMORY;
    }
    *archive = (archive_layer){.layer = {with_file, list_files, close_archive, archive->path, 1, NULL},
                               .file = {.reader = {.path = archive->path, .size = file->reader.size},
                                        .descriptor = file->descriptor,
                                        .status = file->status},
                               .was_just_written = was_just_written,
                               .version = version,
                               .tables = tables};
    archive->generation = generation;
    rst_stpcpy(archive->path, path);
    *layer = &archive->layer;
    *lost_count = tables->lost_count;
    return ROOST_OK;
}

bool rst_archive_layer_is_current(const rst_layer *layer)
{
    const archive_layer *archive = (const archive_layer *)layer;
    const rst_os_status *then = &archive->file.status;
    rst_os_status now;
    return !archive->was_just_written && rst_os_path_status(archive->path, &now) == 0 &&
           now.device == then->device && now.inode == then->inode && now.size == then->size &&
           now.written_ns == then->written_ns && now.changed_ns == then->changed_ns;
}

#else

roost_code rst_archive_layer_create(const rst_disk_file *file, atomic_uint *generation, rst_layer **layer,
                                    uint32_t *lost_count)
{
    (void)generation, (void)layer, (void)lost_count;
    rst_mpq_layout layout;
    roost_code code = rst_mpq_check_header(file->context, &file->reader, &layout);
    return code ? code
                : rst_fail(file->context->error, ROOST_UNSUPPORTED,
                           "%s: archive: Roost was built without ROOST_MPQ", file->reader.path);
}

bool rst_archive_layer_is_current(const rst_layer *layer)
{
    (void)layer;
    return false;
}

#endif
