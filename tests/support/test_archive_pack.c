#include "test_archive.h"

#ifdef RST_MPQ

#include "require.h"
#include "temp_dir.h"

#include <fts.h>
#include <stdlib.h>
#include <string.h>

void test_archive_pack(const char *folder, const char *file, const test_selection *selection)
{
    static test_member members[4096];
    uint32_t count = 0;
    uint32_t met = 0;
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL, NULL);
    REQUIRE(walk);
    for (const FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_info != FTS_F || met++ % selection->every != selection->first)
            continue;
        REQUIRE(count < GEN_COUNT(members));
        test_member *member = &members[count++];
        member->path = strdup(entry->fts_path + strlen(folder) + 1);
        member->data = test_read_file(entry->fts_path, &member->size);
        member->packing = member->size > selection->largest_compressed ? PACK_STORED : PACK_ZLIB;
    }
    fts_close(walk);
    test_archive_save(&(test_archive){{members, count}, .version = 2}, file);
    while (count--) {
        free((void *)members[count].path);
        free((void *)members[count].data);
    }
}

#endif
