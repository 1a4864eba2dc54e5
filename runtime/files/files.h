/* The stack of file sources: the host's over the data paths, later paths over earlier ones.
 * The main thread only creates, refreshes and destroys it; all else runs on workers, several at once. */
#ifndef RST_FILES_H
#define RST_FILES_H

#include <roost/m2/context.h>
#include <roost/m2/model_build.h>
#include <roost/m2/world.h>
#include <roost/source.h>

typedef struct rst_files rst_files;
struct rst_watch;

/* Copies its arguments and touches no disk: the first use opens and indexes. `source` may be NULL.
 * Memory comes from the `alloc` of whichever context is at hand, and goes back through `release`. */
roost_code rst_files_create(const rst_context *context, const char *const *data_paths, size_t data_path_count,
                            const roost_source *source, rst_files **files);
/* A stack of only the folder that holds `file`, in which archives are files like any other. The file's
 * companions are first sought under its own spelling. It must not be refreshed. */
roost_code rst_files_create_plain(const rst_context *context, const char *file, rst_files **files);
void rst_files_destroy(rst_files *files);

/* Makes workers look at folders afresh, and open the archives that are new or changed. Takes no lock. */
void rst_files_refresh(rst_files *files);

/* Has every folder watched before a file is looked for there. Before the first job. */
void rst_files_watch(rst_files *files, struct rst_watch *watch);
/* From now on the host's files have versions too, and so have those that were saved this moment, at the cost
 * of reading each once more. Takes no lock. */
void rst_files_version_by_content(rst_files *files);
/* Finds out whether a file is another than when `note_file` was told `version`. While an archive is damaged,
 * as when it is half written, files that may have come from it count as the same. */
roost_code rst_files_compare(rst_files *files, const rst_context *context, const char *path, uint64_t version,
                             bool *has_changed);

/* Opens the data paths unless that is done. One that cannot serve is a warning, once, and the others
 * serve; when none can, this and every other call fail with the cause. So they do after trouble that may
 * pass, such as a lack of descriptors (ROOST_IO_ERROR), and the next call tries again. */
roost_code rst_files_mount(rst_files *files, const rst_context *context);

/* Calls `use` with the opened file and returns its result. `path` need not be in normal form.
 * Among several spellings on disk, a companion such as a .skin gets that of the file that it belongs to. */
roost_code rst_files_with(rst_files *files, const rst_context *context, const char *path,
                          roost_code (*use)(void *user, const rst_reader *file), void *user);

/* Reads a whole file, in pieces, with the context's `proceed` between them. */
roost_code rst_files_read(rst_files *files, const rst_context *context, const char *path, rst_bytes *bytes);

/* Visits the files under `folder` ("" for all) in normal form; one in several sources comes as often. */
roost_code rst_files_list(rst_files *files, const rst_context *context, const char *folder,
                          roost_path_visitor visit, void *user);

/* The same, but a source that cannot list is no warning: it clears `is_complete`. */
roost_code rst_files_list_quietly(rst_files *files, const rst_context *context, const char *folder,
                                  roost_path_visitor visit, void *user, bool *is_complete);

/* For messages: the topmost data path, or words that stand for the host's source. */
const char *rst_files_name(const rst_files *files);

#endif
