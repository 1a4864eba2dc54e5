/* Finds the parts of an ADT that is in memory, for the builders of terrain and water. */
#ifndef RST_TERRAIN_TILE_FILE_H
#define RST_TERRAIN_TILE_FILE_H

#include "../model/bytes.h"
#include "grid.h"

#define RST_CHUNK_HEAD 8U    /* a tag and a size */
#define RST_MCNK_HEADER 128U /* in a root, at the start of the payload */

/* Fields of that header. Its offsets count from the MCNK's tag to a sub-chunk's. */
enum {
    RST_MCNK_FLAGS = 0x00,
    RST_MCNK_LAYER_COUNT = 0x0C,
    RST_MCNK_MCVT = 0x14,
    RST_MCNK_FINE_HOLES = 0x14, /* with a flag, in place of two offsets */
    RST_MCNK_MCNR = 0x18,
    RST_MCNK_MCLY = 0x1C,
    RST_MCNK_MCAL = 0x24,
    RST_MCNK_MCAL_SIZE = 0x28,
    RST_MCNK_MCSH = 0x2C,
    RST_MCNK_MCSH_SIZE = 0x30,
    RST_MCNK_AREA = 0x34,
    RST_MCNK_HOLES = 0x3C,
    RST_MCNK_MCLQ = 0x60,
    RST_MCNK_MCLQ_SIZE = 0x64,
    RST_MCNK_CORNER = 0x68,
    RST_MCNK_BASE_HEIGHT = 0x70,
    RST_MCNK_MCCV = 0x74
};

/* A root or a _tex0 file. Views are of payloads, and have no data where the file lacks the chunk. */
typedef struct rst_tile_file {
    const rst_context *context;
    const char *path;
    rst_view mcnks[ROOST_TILE_CHUNKS]; /* in a root, each has its whole header */
    rst_view mcin, mtex, mdid, mtxf, mh2o;
    uint32_t mcnk_count; /* those with data */
    char cut_tag[5];     /* of the chunk that the file ends in; empty if it is whole */
    bool is_split;
    uint32_t col, row; /* after rst_tile_file_locate */

    const char *warned_tags[8];
    uint32_t warning_count;
} rst_tile_file;

roost_code rst_tile_file_open(rst_tile_file *file, const rst_context *context, const char *path,
                              rst_bytes bytes, bool is_root);

/* Sets `col` and `row`, as they are given or else as the chunks of the root have them. */
roost_code rst_tile_file_locate(rst_tile_file *root, const rst_tile_files *files);

/* Warns of a fault in chunk number `chunk`, once for each tag. */
void rst_tile_complain(rst_tile_file *file, const char *tag, uint32_t chunk, const char *cause);

/* The payload of the chunk whose head is at `offset`, if it has that tag. It runs to the end of `within`,
 * since stored sizes are often wrong. */
rst_view rst_chunk_at(rst_view within, uint64_t offset, const char *tag);

/* The same for the sub-chunk that a field of a root's MCNK header points at. */
rst_view rst_mcnk_part(rst_view mcnk, uint32_t field, const char *tag);

/* The first payload with that tag among a few chunks whose sizes are right. */
rst_view rst_find_chunk(rst_view chunks, const char *tag);

/* What follows the first `count` bytes, which the view must have. */
static inline rst_view rst_view_after(rst_view view, uint32_t count)
{
    return (rst_view){view.data + count, view.size - count};
}

#endif
