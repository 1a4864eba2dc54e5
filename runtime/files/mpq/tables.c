/* An archive's hash table, which leads from a name to a block, and its block table, which describes the file.
 */
#include "mpq.h"

#ifdef RST_MPQ

#include <roost/m2/checked.h>

#include <stdlib.h>
#include <string.h>

/* A slot's block. A search ends at a slot that was never used, and goes on past one that is vacated. */
#define SLOT_UNUSED 0xFFFFFFFFU
#define SLOT_VACATED 0xFFFFFFFEU
#define BLOCK_NUMBER_MASK 0x0FFFFFFFU /* StormLib ignores the other bits too */

#define FLAG_IMPLODED 0x100U
#define FLAG_COMPRESSED 0x200U
#define FLAG_ENCRYPTED 0x10000U
#define FLAG_OFFSET_IN_KEY 0x20000U
#define FLAG_DELTA 0x100000U
#define FLAG_ONE_SECTOR 0x1000000U
#define FLAG_DELETED 0x2000000U
#define FLAG_EXISTS 0x80000000U

#define LOCALE_ENUS 0x409U
#define LONGEST_QUICK_RUN 1024U /* used slots in a row, which a lookup may have to pass */
#define WORDS_AT_ONCE 16384U

typedef struct rst_mpq_slot {
    uint32_t name_a, name_b;
    uint32_t variant; /* a Windows language id, and above it a byte for the platform; 0 is neutral */
    uint32_t block;
} mpq_slot;

typedef struct rst_mpq_block {
    uint32_t offset, stored_size, size, flags;
} mpq_block;

/* A table's key is the hash of its name. */
static roost_code read_table(const rst_context *context, const rst_reader *file, uint64_t offset,
                             const rst_mpq_numbers *numbers, const char *name, uint32_t *words, size_t count)
{
    rst_mpq_cipher cipher = rst_mpq_cipher_start(numbers, rst_mpq_hash(numbers, RST_MPQ_KEY, name));
    for (size_t done = 0; done < count; done += WORDS_AT_ONCE) {
        size_t part = count - done < WORDS_AT_ONCE ? count - done : WORDS_AT_ONCE;
        roost_code code =
            rst_reader_fill(context, file, offset + done * sizeof *words, words + done, part * sizeof *words);
        if (code)
            return code;
        rst_mpq_decrypt(&cipher, words + done, part);
    }
    return ROOST_OK;
}

static const mpq_block *block_of(const rst_mpq_tables *tables, const mpq_slot *slot)
{
    uint32_t number = slot->block & BLOCK_NUMBER_MASK;
    return number < tables->layout.block_count ? &tables->blocks[number] : NULL;
}

static uint64_t offset_of(const rst_mpq_tables *tables, const mpq_block *block)
{
    uint64_t high = tables->high_offsets ? tables->high_offsets[block - tables->blocks] : 0;
    return high << 32 | block->offset;
}

static roost_code check_slots(const rst_context *context, const rst_reader *file, rst_mpq_tables *tables)
{
    roost_code code = ROOST_OK;
    for (uint32_t i = 0, run = 0; !code && i < tables->layout.hash_count; i++) {
        const mpq_slot *slot = &tables->slots[i];
        const mpq_block *block = block_of(tables, slot);
        if (slot->block < SLOT_VACATED)
            tables->lost_count += !block || offset_of(tables, block) + block->stored_size > file->size;
        run = slot->block == SLOT_UNUSED ? 0 : run + 1;
        tables->is_crowded |= run > LONGEST_QUICK_RUN;
        code = rst_checked_pace(context, file->path, i);
    }
    return code;
}

roost_code rst_mpq_tables_read(const rst_context *context, const rst_reader *file,
                               const rst_mpq_layout *layout, rst_mpq_tables **tables)
{
    size_t slots_size = layout->hash_count * sizeof(mpq_slot);
    size_t blocks_size = layout->block_count * sizeof(mpq_block);
    size_t high_size = layout->high_block_offset ? layout->block_count * sizeof(uint16_t) : 0;
    /* Outside `memory_mb`: hosts have set that without the megabytes that a whole game's tables take. */
    rst_mpq_tables *made = malloc(sizeof *made + slots_size + blocks_size + high_size);
    if (!made)
        return rst_fail(context->error, ROOST_IO_ERROR, "%s: tables: the system has no memory for them",
                        file->path);
    *made = (rst_mpq_tables){*layout, .slots = (mpq_slot *)(made + 1)};
    made->blocks = (mpq_block *)(made->slots + layout->hash_count);
    made->high_offsets = high_size ? (uint16_t *)(made->blocks + layout->block_count) : NULL;
    rst_mpq_numbers_init(&made->numbers);
    roost_code code = read_table(context, file, layout->hash_offset, &made->numbers, "(hash table)",
                                 (uint32_t *)made->slots, slots_size / 4);
    if (!code)
        code = read_table(context, file, layout->block_offset, &made->numbers, "(block table)",
                          (uint32_t *)made->blocks, blocks_size / 4);
    if (!code)
        code = rst_reader_fill(context, file, layout->high_block_offset, made->high_offsets, high_size);
    if (!code)
        code = check_slots(context, file, made);
    if (code)
        free(made);
    else
        *tables = made;
    return code;
}

/* Of the slots with one name the lowest rank is served: neutral, enUS, the others by number, and last a
 * damaged one. */
static uint32_t rank_of(const mpq_slot *slot, const mpq_block *block)
{
    uint32_t variant = slot->variant & 0xFFFFFF;
    return !block ? UINT32_MAX : variant == 0 ? 0 : variant == LOCALE_ENUS ? 1 : variant + 1;
}

/* Among equals the last one wins, as it does in StormLib. */
static const mpq_slot *find_slot(const rst_mpq_tables *tables, const char *path)
{
    uint32_t start = rst_mpq_hash(&tables->numbers, RST_MPQ_SLOT, path);
    uint32_t name_a = rst_mpq_hash(&tables->numbers, RST_MPQ_NAME_A, path);
    uint32_t name_b = rst_mpq_hash(&tables->numbers, RST_MPQ_NAME_B, path);
    const mpq_slot *best = NULL;
    uint32_t best_rank = UINT32_MAX;
    for (uint32_t i = 0; i < tables->layout.hash_count; i++) {
        const mpq_slot *slot = &tables->slots[(start + i) & (tables->layout.hash_count - 1)];
        if (slot->block == SLOT_UNUSED)
            break;
        if (slot->name_a != name_a || slot->name_b != name_b || slot->block == SLOT_VACATED)
            continue;
        const mpq_block *block = block_of(tables, slot);
        if ((!block || block->flags & FLAG_EXISTS) && rank_of(slot, block) <= best_rank) {
            best = slot;
            best_rank = rank_of(slot, block);
        }
    }
    return best;
}

roost_code rst_mpq_find(const rst_mpq_tables *tables, const char *path, rst_mpq_entry *entry)
{
    const mpq_slot *slot = find_slot(tables, path);
    const mpq_block *block = slot ? block_of(tables, slot) : NULL;
    if (!block)
        return slot ? ROOST_CORRUPT : ROOST_NOT_FOUND;
    *entry =
        (rst_mpq_entry){.offset = offset_of(tables, block),
                        .size = block->size,
                        .stored_size = block->stored_size,
                        .is_compressed = block->flags & FLAG_COMPRESSED,
                        .is_imploded = (block->flags & (FLAG_IMPLODED | FLAG_COMPRESSED)) == FLAG_IMPLODED,
                        .is_encrypted = block->flags & FLAG_ENCRYPTED,
                        .is_one_sector = block->flags & FLAG_ONE_SECTOR,
                        .is_delta = block->flags & FLAG_DELTA,
                        .is_deleted = block->flags & FLAG_DELETED};
    if (entry->is_encrypted) {
        const char *slash = strrchr(path, '/');
        entry->key = rst_mpq_hash(&tables->numbers, RST_MPQ_KEY, slash ? slash + 1 : path);
        if (block->flags & FLAG_OFFSET_IN_KEY)
            entry->key = (entry->key + block->offset) ^ block->size;
    }
    return ROOST_OK;
}

#endif
