#include "mpq.h"

#include <string.h>

#define TABLE_ENTRY_SIZE 16U
#define MOST_TABLE_ENTRIES 1048576U
#define LARGEST_SECTOR_SHIFT 15U
#define VERSION_1_SIZE 32U
#define VERSION_2_SIZE 44U

typedef struct mpq_header {
    char magic[4];
    uint32_t header_size, archive_size;
    uint16_t version, sector_shift; /* versions count from 0 */
    uint32_t hash_offset, block_offset, hash_count, block_count;
    /* From version 2, for archives over 4 GiB. */
    uint64_t high_block_offset;
    uint16_t hash_offset_high, block_offset_high;
} mpq_header;

typedef struct span {
    uint64_t start, end;
} span;

static span table_span(uint32_t offset, uint16_t offset_high, uint32_t count)
{
    uint64_t start = (uint64_t)offset_high << 32 | offset;
    return (span){start, start + (uint64_t)count * TABLE_ENTRY_SIZE};
}

/* The fields that reach past 4 GiB are trusted only when the tables lie end to end, up to the archive's end.
 */
static bool is_exact_version_2(const mpq_header *header, span hashes, span blocks, uint64_t file_size)
{
    uint64_t end = blocks.end + (header->high_block_offset ? 2 * (uint64_t)header->block_count : 0);
    return header->version == 1 && header->header_size == VERSION_2_SIZE && hashes.end == blocks.start &&
           (header->high_block_offset == 0 || header->high_block_offset == blocks.end) && end <= file_size &&
           end == (file_size > UINT32_MAX ? file_size : header->archive_size);
}

static const char *find_damage(const mpq_header *header, span hashes, span blocks, uint64_t file_size)
{
    if (header->header_size < VERSION_1_SIZE || header->version > 3)
        return "header: damaged";
    if (header->sector_shift == 0 || header->sector_shift > LARGEST_SECTOR_SHIFT)
        return "sector size: damaged";
    if (hashes.end > file_size || blocks.end > file_size)
        return "tables: they run past the end: the archive is cut off or damaged";
    if (header->hash_count == 0 || header->hash_count & (header->hash_count - 1))
        return "hash table: damaged, or absent as in formats later than the game's";
    bool overlap = hashes.start < blocks.end && blocks.start < hashes.end;
    if (overlap || hashes.start < VERSION_1_SIZE || (header->block_count && blocks.start < VERSION_1_SIZE))
        return "tables: they overlap: damaged, or compressed as in formats later than the game's";
    return NULL;
}

roost_code rst_mpq_check_header(const rst_context *context, const rst_reader *file, rst_mpq_layout *layout)
{
    mpq_header header = {0};
    roost_code code =
        file->read(file->user, 0, &header, file->size < VERSION_2_SIZE ? (size_t)file->size : VERSION_2_SIZE);
    if (code)
        return code;
    if (memcmp(header.magic, "MPQ\x1A", 4) != 0)
        return rst_fail(context->error, file->size ? ROOST_UNSUPPORTED : ROOST_CORRUPT, "%s: magic: %s",
                        file->path,
                        file->size ? "it is neither a folder nor an MPQ archive" : "the archive is empty");
    if (header.hash_count > MOST_TABLE_ENTRIES || header.block_count > MOST_TABLE_ENTRIES)
        return rst_fail(context->error, ROOST_OVER_LIMIT, "%s: archive entries: over the limit of %u",
                        file->path, MOST_TABLE_ENTRIES);
    if (header.version == 0)
        header.hash_offset_high = header.block_offset_high = 0;
    span hashes = table_span(header.hash_offset, header.hash_offset_high, header.hash_count);
    span blocks = table_span(header.block_offset, header.block_offset_high, header.block_count);
    const char *damage = find_damage(&header, hashes, blocks, file->size);
    if (damage)
        return rst_fail(context->error, ROOST_CORRUPT, "%s: %s", file->path, damage);

    bool is_version_2 = is_exact_version_2(&header, hashes, blocks, file->size);
    *layout = (rst_mpq_layout){512U << header.sector_shift,
                               header.hash_count,
                               header.block_count,
                               hashes.start,
                               blocks.start,
                               is_version_2 ? header.high_block_offset : 0};
    if (header.version != 0 && !is_version_2 && file->size > UINT32_MAX)
        return rst_fail(context->error, ROOST_UNSUPPORTED,
                        "%s: version: over 4 GiB, only an undamaged archive of format version 2 can be read",
                        file->path);
    return ROOST_OK;
}
