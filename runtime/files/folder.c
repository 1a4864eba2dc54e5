/* An extracted game folder. Game paths have no ".." and are never absolute, so only a symbolic link that the
 * folder's owner made leads out of it. */
#include "disk.h"
#include "layer.h"
#include "spellings.h"

#include <roost/m2/checked.h>

#include <string.h>

/* Links can give one folder any number of paths. These bound the search for one path, and one listing. */
#define MOST_SPELLINGS_TRIED 4096U
#define MOST_LINKS_FOLLOWED 16384U

typedef struct folder_layer {
    rst_layer layer;
    rst_spellings spellings;
    size_t root_length;
    char root[]; /* ends in a slash */
} folder_layer;

/* Tries each way that a game path is spelled on disk, until `on_match` gives something but ROOST_NOT_FOUND.
 */
typedef struct search {
    folder_layer *folder;
    const rst_context *context;
    const char *game_path;
    roost_code (*on_match)(struct search *search);
    rst_lookup *lookup;
    rst_walk *walk;
    uint32_t tried, links_followed;
    char disk_path[RST_OS_MAX_PATH]; /* the root, and after it as many bytes as the game path has */
} search;

typedef struct ancestor {
    const struct ancestor *parent;
    uint64_t device, inode;
} ancestor;

static bool should_continue(const search *self, roost_code code)
{
    return code == ROOST_NOT_FOUND && !(self->lookup && self->lookup->is_answered);
}

/* `done` bytes of the game path, up to and with a slash, are already spelled out in the disk path. */
static roost_code spell_rest(search *self, size_t done)
{
    char *spelling = self->disk_path + self->folder->root_length + done;
    const char *name = self->game_path + done;
    size_t length = strcspn(name, "/");
    roost_code code = ROOST_NOT_FOUND;
    for (size_t nth = 0; should_continue(self, code); nth++) {
        if (++self->tried > MOST_SPELLINGS_TRIED)
            return rst_fail(self->context->error, ROOST_OVER_LIMIT,
                            "%s: spellings on disk: over the limit of %u", self->game_path,
                            MOST_SPELLINGS_TRIED);
        char found[ROOST_MAX_PATH];
        *spelling = '\0';
        code = rst_spellings_find(&self->folder->spellings, self->context,
                                  (rst_spelling_query){self->disk_path, name, length, nth, found});
        if (code)
            return code;
        memcpy(spelling, found, length);
        spelling[length] = name[length];
        code = name[length] ? spell_rest(self, done + length + 1) : self->on_match(self);
    }
    return code;
}

static roost_code serve_file(search *self)
{
    rst_disk_file file = {.context = self->context, .reader.path = self->game_path};
    roost_code code = rst_disk_open(&file, self->disk_path);
    if (code)
        return code;
    code = rst_lookup_serve(self->lookup, &file.reader);
    rst_os_file_close(file.descriptor);
    return code;
}

static void start_search(search *self, rst_layer *layer, const rst_context *context, const char *game_path)
{
    /* The disk path is most of the struct, and need not be cleared. */
    memset(self, 0, offsetof(search, disk_path));
    self->folder = (folder_layer *)layer;
    self->context = context;
    self->game_path = game_path;
    stpcpy(stpcpy(self->disk_path, self->folder->root), game_path);
}

static roost_code with_file(rst_layer *layer, rst_lookup *lookup)
{
    search self;
    start_search(&self, layer, lookup->context, lookup->path);
    self.on_match = serve_file;
    self.lookup = lookup;
    /* A lower-case folder, or a disk that ignores case, needs no listing. */
    roost_code code = serve_file(&self);
    return should_continue(&self, code) ? spell_rest(&self, 0) : code;
}

static roost_code list_folder(search *self, const ancestor *parent);

static roost_code list_entry(search *self, const ancestor *parent, rst_os_kind kind)
{
    rst_walk *walk = self->walk;
    rst_os_status status;
    if (kind == RST_OS_LINK || kind == RST_OS_UNKNOWN) {
        if (rst_os_path_status(self->disk_path, &status) != 0)
            return ROOST_OK; /* a link to nowhere */
        if (kind == RST_OS_LINK && status.kind == RST_OS_FOLDER &&
            ++self->links_followed > MOST_LINKS_FOLLOWED)
            return rst_fail(self->context->error, ROOST_OVER_LIMIT,
                            "%s: links to folders: over the limit of %u", self->folder->root,
                            MOST_LINKS_FOLLOWED);
        kind = status.kind;
    }
    if (kind == RST_OS_FOLDER)
        return list_folder(self, parent);
    /* A name that its normal form would not lead back to, such as one with a backslash, is left out. */
    const char *path = self->disk_path + self->folder->root_length;
    char normal[ROOST_MAX_PATH];
    if (rst_walk_covers(walk, path, normal) && rst_compare_folded(path, normal, SIZE_MAX) == 0)
        walk->is_stopped = !walk->visit(walk->user, normal);
    return ROOST_OK;
}

static roost_code list_entries(search *self, const ancestor *parent, const rst_folder_listing *listing)
{
    char *end = self->disk_path + strlen(self->disk_path);
    if (end[-1] != '/')
        *end++ = '/';
    size_t used = (size_t)(end - self->disk_path) - self->folder->root_length;
    roost_code code = rst_checked_proceed(self->context, listing->path);
    for (size_t i = 0; !code && !self->walk->is_stopped && i < listing->count; i++) {
        const char *name = listing->names[i];
        code = rst_checked_pace(self->context, listing->path, i);
        if (!code && used + strlen(name) < ROOST_MAX_PATH) {
            stpcpy(end, name);
            code = list_entry(self, parent, (rst_os_kind)name[-1]);
        }
    }
    return code;
}

static roost_code list_folder(search *self, const ancestor *parent)
{
    rst_os_status status;
    if (rst_os_path_status(self->disk_path, &status) != 0)
        return ROOST_OK;
    for (const ancestor *above = parent; above; above = above->parent)
        if (above->device == status.device && above->inode == status.inode)
            return ROOST_OK; /* a loop of links */

    roost_error cause;
    rst_context attempt = *self->context;
    attempt.error = &cause;
    rst_folder_listing *listing;
    roost_code code = rst_folder_listing_read(&attempt, self->disk_path, &listing);
    if (code == ROOST_IO_ERROR)
        self->context->warn(self->context->user, &cause);
    if (code == ROOST_IO_ERROR || code == ROOST_NOT_FOUND)
        return ROOST_OK;
    if (code)
        return rst_fail(self->context->error, code, "%s", cause.message);
    code = list_entries(self, &(ancestor){parent, status.device, status.inode}, listing);
    self->context->free(self->context->user, listing);
    return code;
}

/* Finding nothing is what moves the search on to the folder's next spelling. */
static roost_code list_spelling(search *self)
{
    roost_code code = list_folder(self, NULL);
    return code || self->walk->is_stopped ? code : ROOST_NOT_FOUND;
}

static roost_code list_files(rst_layer *layer, rst_walk *walk)
{
    search self;
    start_search(&self, layer, walk->context, walk->folder);
    self.on_match = list_spelling;
    self.walk = walk;
    roost_code code = walk->folder[0] ? spell_rest(&self, 0) : list_spelling(&self);
    return code == ROOST_NOT_FOUND ? ROOST_OK : code;
}

static void close_folder(rst_layer *layer)
{
    rst_spellings_close(&((folder_layer *)layer)->spellings);
}

roost_code rst_push_folder(const rst_context *context, const char *folder, const atomic_uint *generation,
                           rst_layer **top)
{
    size_t length = strlen(folder);
    if (length > RST_OS_MAX_PATH - ROOST_MAX_PATH - 2)
        return rst_fail(context->error, ROOST_OVER_LIMIT, "%.60s...: path length: over the limit of %d bytes",
                        folder, RST_OS_MAX_PATH - ROOST_MAX_PATH - 2);
    folder_layer *made = rst_checked_alloc(context, folder, sizeof *made + length + 2);
    if (!made)
        return ROOST_NO_MEMORY;
    if (!rst_spellings_init(&made->spellings, context->release, generation)) {
        context->free(context->user, made);
        return rst_fail(context->error, ROOST_NO_MEMORY, "%s: lock: the system refused one", folder);
    }
    made->layer = (rst_layer){with_file, list_files, close_folder, *top};
    char *end = stpcpy(stpcpy(made->root, folder), length && folder[length - 1] == '/' ? "" : "/");
    made->root_length = (size_t)(end - made->root);
    *top = &made->layer;
    return ROOST_OK;
}
