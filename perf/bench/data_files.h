/* For benchmarks that go through every file of a folder or an archive. */
#ifndef BENCH_DATA_FILES_H
#define BENCH_DATA_FILES_H

#include "files/files.h"
#include "heap_context.h"

#include <fts.h>
#include <stdlib.h>
#include <string.h>

typedef struct file_list {
    char **paths;
    size_t count;
    size_t root_length; /* a path's game path starts here */
} file_list;

static inline file_list list_files(const char *folder)
{
    file_list list = {.root_length = strlen(folder) + 1};
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL, NULL);
    for (const FTSENT *entry; walk && (entry = fts_read(walk));) {
        if (entry->fts_info != FTS_F)
            continue;
        char **paths = reallocarray(list.paths, list.count + 1, sizeof *paths);
        if (!paths || !(paths[list.count++] = strdup(entry->fts_path)))
            errx(1, "out of memory");
        list.paths = paths;
    }
    if (!list.count)
        errx(1, "%s: it has no files", folder);
    fts_close(walk);
    return list;
}

static inline void free_file_list(file_list list)
{
    for (size_t i = 0; i < list.count; i++)
        free(list.paths[i]);
    free(list.paths);
}

static inline roost_code fill_buffer(void *buffer, const rst_reader *file)
{
    return rst_reader_fill(&heap_context, file, 0, buffer,
                           file->size < BUFFER_BYTES ? file->size : BUFFER_BYTES);
}

static inline rst_files *open_stack(const char *data_path)
{
    rst_files *stack;
    if (rst_files_create(&heap_context, &data_path, 1, NULL, &stack))
        errx(1, "%s", heap_error.message);
    return stack;
}

/* `buffer` has BUFFER_BYTES. */
static inline void read_from_stack(rst_files *stack, const char *game_path, void *buffer)
{
    if (rst_files_with(stack, &heap_context, game_path, fill_buffer, buffer))
        errx(1, "%s", heap_error.message);
}

#endif
