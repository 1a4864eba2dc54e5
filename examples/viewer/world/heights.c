#include "heights.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#define CHUNK_HEAD 8U   /* a reversed tag and a size */
#define PATCH_HEAD 128U /* of an MCNK: 8 x 8 cells */
#define PATCHES 16U     /* along a tile's side */
#define PATCH_POINTS 145U
#define FINE_HOLES 0x10000U /* the heights' offset has made way for a hole mask */

/* The start of an MCNK's payload. */
typedef struct patch_head {
    uint32_t flags, column, row, unused[2], heights_offset, more_unused[22];
    float base_height;
    uint32_t rest[3];
} patch_head;

_Static_assert(sizeof(patch_head) == PATCH_HEAD, "as in the file");

/* The size of the chunk at `offset`, head included, or 0 where none fits. */
static size_t chunk_size(const unsigned char *bytes, size_t size, size_t offset)
{
    uint32_t payload;
    if (offset > size || size - offset < CHUNK_HEAD)
        return 0;
    memcpy(&payload, bytes + offset + 4, sizeof payload);
    return payload <= size - offset - CHUNK_HEAD ? CHUNK_HEAD + (size_t)payload : 0;
}

static bool read_patch(heights *ground, const unsigned char *chunk, size_t size)
{
    patch_head head;
    float points[PATCH_POINTS]; /* rows of 9 corners, with rows of 8 centres between them */
    if (size < CHUNK_HEAD + PATCH_HEAD)
        return false;
    memcpy(&head, chunk + CHUNK_HEAD, sizeof head);
    size_t offset = head.flags & FINE_HOLES ? CHUNK_HEAD + PATCH_HEAD : head.heights_offset, found;
    while ((found = chunk_size(chunk, size, offset)) && memcmp(chunk + offset, "TVCM", 4) != 0)
        offset += found;
    if (found < CHUNK_HEAD + sizeof points || head.column >= PATCHES || head.row >= PATCHES)
        return false;
    memcpy(points, chunk + offset + CHUNK_HEAD, sizeof points);
    for (uint32_t i = 0; i < 9; i++) {
        for (uint32_t j = 0; j < 9; j++) {
            float height = head.base_height + points[17 * i + j];
            ground->at[8 * head.row + i][8 * head.column + j] = isfinite(height) ? height : 0;
        }
    }
    return true;
}

const char *heights_read(heights *ground, const unsigned char *bytes, size_t size)
{
    uint32_t patches = 0;
    memset(ground, 0, sizeof *ground);
    for (size_t offset = 0, found; (found = chunk_size(bytes, size, offset)); offset += found) {
        if (memcmp(bytes + offset, "KNCM", 4) != 0)
            continue;
        if (!read_patch(ground, bytes + offset, found))
            return "MCNK: a terrain chunk is damaged";
        patches++;
    }
    return patches == PATCHES * PATCHES ? NULL : "MCNK: the tile does not have 256 terrain chunks";
}
