/* Leads from a file's path to every resource that was made from it, or looked for it in vain. */
#ifndef RST_FILE_INDEX_H
#define RST_FILE_INDEX_H

#include "base/table.h"

#include <roost/scheduler/list.h>

#define RST_FORGETS_REMEMBERED 32U

typedef struct rst_resource rst_resource;

/* One file of one resource. */
typedef struct rst_file_link {
    rst_link ring; /* the links of this file; those of resources that are named after it come first */
    uint64_t key;
    uint64_t version; /* that was read: see files/version.h */
    rst_resource *resource;
    struct rst_file_link *next; /* the resource's next file, in a block of its own, with its path after it */
} rst_file_link;

static inline const char *rst_other_file_path(const rst_file_link *link)
{
    return (const char *)(link + 1);
}

typedef struct rst_file_index {
    rst_table table; /* from a key to the first link of its ring */
    /* A job in flight has not told its files yet, so they are checked against these when it is back. */
    uint64_t forgotten[RST_FORGETS_REMEMBERED];
    uint32_t forget_count;
} rst_file_index;

/* Any thread. */
uint64_t rst_file_key(const rst_base *base, const char *path);

/* False when memory is refused. */
bool rst_file_index_add(rst_base *base, rst_file_index *index, rst_file_link *link, bool is_first);
/* Takes a link that is not in the index, too. */
void rst_file_index_remove(rst_file_index *index, rst_file_link *link);

/* These give NULL past the last link. */
rst_file_link *rst_file_index_first(const rst_file_index *index, uint64_t key);
rst_file_link *rst_file_index_next(const rst_file_link *first, const rst_file_link *link);

void rst_file_index_note_forgotten(rst_file_index *index, uint64_t key);
/* Whether the file may have been forgotten since `forget_count` had this value. */
bool rst_file_index_was_forgotten(const rst_file_index *index, uint64_t key, uint32_t since);

#endif
