/* An extracted game folder. Game paths have no ".." and are never absolute, so only a symbolic link that the
 * folder's owner made leads out of it. */
#include "companion.h"
#include "layer.h"

#include <roost/m2/checked.h>

#include <string.h>

/* Links can give one folder any number of paths. These bound the search for one path, and one listing. */
#define MOST_SPELLINGS_TRIED 4096U
#define MOST_LINKS_FOLLOWED 16384U

typedef struct folder_layer {
    rst_layer layer;
    rst_spellings *spellings;
    const char *stem; /* stored after the root */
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
    size_t fixed; /* so many bytes of the game path must stay spelled as they are in the disk path */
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
    size_t fixed_length = self->fixed > done ? self->fixed - done : 0;
    char fixed[ROOST_MAX_PATH];
    memcpy(fixed, spelling, fixed_length);
    roost_code code = ROOST_NOT_FOUND;
    for (size_t nth = 0; should_continue(self, code); nth++) {
        if (++self->tried > MOST_SPELLINGS_TRIED)
            return rst_fail(self->context->error, ROOST_OVER_LIMIT,
                            "%s: spellings on disk: over the limit of %u", self->game_path,
                            MOST_SPELLINGS_TRIED);
        char found[ROOST_MAX_PATH];
        *spelling = '\0';
        code = rst_spellings_find(self->folder->spellings, self->context,
                                  (rst_spelling_query){self->disk_path, name, length, nth, found});
        if (code)
            return code;
        if (memcmp(found, fixed, fixed_length) != 0) {
            code = ROOST_NOT_FOUND;
            continue;
        }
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
    if (self->lookup->wants_version) {
        self->lookup->version = rst_version_of_status(&file.status, RST_BY_STATUS);
        self->lookup->hashes_content |=
            self->lookup->may_hash && !rst_version_is_known(self->lookup->version);
    }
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
    rst_stpcpy(rst_stpcpy(self->disk_path, self->folder->root), game_path);
}

/* Tries the disk path as it stands, so that a lower-case folder, or a disk that ignores case, needs no
 * listing; and then its other spellings. */
static roost_code try_spellings(search *self, roost_code (*on_match)(search *self))
{
    self->on_match = on_match;
    size_t done = self->fixed;
    while (done && self->game_path[done - 1] != '/')
        done--;
    roost_code code = on_match(self);
    /* Extractors often leave a companion's suffix in capitals, or whole paths. Capitals are the first of the
     * other spellings, and trying them is cheaper than listing folders, but not than asking the listings. */
    if (should_continue(self, code) && (self->fixed || rst_spellings_is_empty(self->folder->spellings))) {
        for (char *letter = self->disk_path + self->folder->root_length + self->fixed; *letter; letter++)
            *letter = rst_raised(*letter);
        code = on_match(self);
    }
    return should_continue(self, code) ? spell_rest(self, done) : code;
}

static roost_code check_presence(search *self)
{
    rst_os_status status;
    return rst_disk_status(self->context, self->disk_path, &status);
}

/* Starts a companion's search with the spelling of the file that it belongs to. Gives a bare
 * ROOST_NOT_FOUND for a file that belongs to none in this folder. */
static roost_code start_as_companion(search *self, rst_layer *layer, const rst_lookup *lookup)
{
    const folder_layer *folder = (folder_layer *)layer;
    char owner[ROOST_MAX_PATH];
    size_t shared = strlen(folder->stem);
    if (shared && rst_compare_folded(lookup->path, folder->stem, shared) == 0) {
        start_search(self, layer, lookup->context, folder->stem);
    } else {
        shared = rst_companion_owner(lookup->path, owner);
        start_search(self, layer, lookup->context, shared ? owner : "");
        roost_code code = shared ? try_spellings(self, check_presence) : ROOST_NOT_FOUND;
        self->game_path = lookup->path;
        if (code)
            return code;
    }
    self->game_path = lookup->path;
    self->fixed = shared;
    rst_stpcpy(self->disk_path + folder->root_length + shared, lookup->path + shared);
    return ROOST_OK;
}

static roost_code with_file(rst_layer *layer, rst_lookup *lookup)
{
    search self;
    roost_code code = start_as_companion(&self, layer, lookup);
    self.lookup = lookup;
    if (!code)
        code = try_spellings(&self, serve_file);
    if (!should_continue(&self, code))
        return code;
    start_search(&self, layer, lookup->context, lookup->path);
    self.lookup = lookup;
    return try_spellings(&self, serve_file);
}

static roost_code list_folder(search *self, const ancestor *parent);

static roost_code list_entry(search *self, const ancestor *parent, rst_os_kind kind)
{
    rst_walk *walk = self->walk;
    rst_os_status status;
    if (kind == RST_OS_LINK || kind == RST_OS_UNKNOWN) {
        roost_code code = rst_disk_status(self->context, self->disk_path, &status);
        if (code)
            return code == ROOST_NOT_FOUND ? ROOST_OK : code; /* a link to nowhere is no fault */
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
            rst_stpcpy(end, name);
            code = list_entry(self, parent, (rst_os_kind)name[-1]);
        }
    }
    return code;
}

static roost_code list_folder(search *self, const ancestor *parent)
{
    rst_os_status status;
    roost_code code = rst_disk_status(self->context, self->disk_path, &status);
    if (code)
        return code == ROOST_NOT_FOUND ? ROOST_OK : code;
    for (const ancestor *above = parent; above; above = above->parent)
        if (above->device == status.device && above->inode == status.inode)
            return ROOST_OK; /* a loop of links */

    roost_error cause;
    rst_context attempt = *self->context;
    attempt.error = &cause;
    rst_folder_listing *listing;
    bool is_denied;
    code = rst_folder_listing_read(&attempt, self->disk_path, &listing, &is_denied);
    if (is_denied)
        self->context->warn(self->context->user, &cause);
    if (is_denied || code == ROOST_NOT_FOUND)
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

roost_code rst_folder_layer_create(const rst_context *context, const char *folder, const char *stem,
                                   rst_spellings *spellings, rst_layer **layer)
{
    size_t length = strlen(folder);
    if (length > RST_OS_MAX_PATH - ROOST_MAX_PATH - 2)
        return rst_fail(context->error, ROOST_OVER_LIMIT, "%.60s...: path length: over the limit of %d bytes",
                        folder, RST_OS_MAX_PATH - ROOST_MAX_PATH - 2);
    folder_layer *made = rst_checked_alloc(context, folder, sizeof *made + length + strlen(stem) + 3);
    if (!made)
        return ROOST_NO_MEMORY;
    *made = (folder_layer){{.with = with_file, .list = list_files, .references = 1}, .spellings = spellings};
    char *end = rst_stpcpy(rst_stpcpy(made->root, folder), length && folder[length - 1] == '/' ? "" : "/");
    made->root_length = (size_t)(end - made->root);
    made->layer.folder_path = made->root;
    made->stem = end + 1;
    rst_stpcpy(end + 1, stem);
    *layer = &made->layer;
    return ROOST_OK;
}
