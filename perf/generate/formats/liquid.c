/* A chunk's liquids, in MH2O or MCLQ. */
#include "terrain.h"

enum {
    HEADER_BYTES = 12,
    INSTANCE_BYTES = 24,
    OLD_DRY_CELL = 0x0F,
    OLD_FLOW_BYTES = 84,
    MAGMA = 3
};

static void append_height(gen_bytes *out, const gen_liquid *liquid, size_t corner)
{
    gen_append(out, &(float){liquid->level + liquid->rises[corner]}, 4);
}

static void write_instance(gen_bytes *water, size_t at, const gen_liquid *liquid)
{
    uint32_t width = liquid->width ? liquid->width : 8;
    uint32_t height = liquid->height ? liquid->height : 8;
    size_t corners = (size_t)(width + 1) * (height + 1);
    gen_set_u16(water, at, liquid->id);
    gen_set_u16(water, at + 2, liquid->object_id ? liquid->object_id : liquid->format);
    gen_set_floats(water, at + 4, (float[]){liquid->level, liquid->level}, 2);
    gen_set_u32(water, at + 12, liquid->column | (uint32_t)liquid->row << 8 | width << 16 | height << 24);
    if (liquid->dry_cells)
        gen_set_u32(water, at + 16,
                    (uint32_t)gen_append(water, &(uint64_t){~liquid->dry_cells}, (width * height + 7) / 8));
    if (liquid->is_flat)
        return;
    gen_set_u32(water, at + 20, (uint32_t)water->size);
    for (size_t i = 0; liquid->format != 2 && i < corners; i++)
        append_height(water, liquid, i);
    if (liquid->format % 2)
        gen_append(water, liquid->uvs, 4 * corners);
    if (liquid->format != 1)
        gen_append(water, liquid->depths, corners);
}

void liquid_append(gen_bytes *water, const gen_chunk *chunk)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < chunk->liquid_count; i++)
        count += !chunk->liquids[i].is_old;
    if (!count)
        return;
    if (!water->size)
        gen_append(water, NULL, (size_t)256 * HEADER_BYTES);
    size_t at = gen_append(water, NULL, (size_t)count * INSTANCE_BYTES);
    gen_set_u32(water, (size_t)chunk->index * HEADER_BYTES, (uint32_t)at);
    gen_set_u32(water, (size_t)chunk->index * HEADER_BYTES + 4, count);
    for (uint32_t i = 0; i < chunk->liquid_count; i++) {
        if (chunk->liquids[i].is_old)
            continue;
        write_instance(water, at, &chunk->liquids[i]);
        at += INSTANCE_BYTES;
    }
}

uint32_t liquid_append_old(gen_bytes *records, const gen_chunk *chunk)
{
    static const uint8_t cell_types[] = {0, 4, 1, 6, 3};
    uint32_t flags = 0;
    for (const gen_liquid *liquid = chunk->liquids; liquid < chunk->liquids + chunk->liquid_count; liquid++) {
        if (!liquid->is_old)
            continue;
        flags |= 2U << liquid->id;
        gen_append(records, (float[]){liquid->level, liquid->level}, 8);
        for (size_t corner = 0; corner < 81; corner++) {
            if (liquid->id == MAGMA)
                gen_append(records, liquid->uvs[corner], 4);
            else
                gen_append_u32(records, liquid->depths[corner]);
            append_height(records, liquid, corner);
        }
        for (int cell = 0; cell < 64; cell++)
            gen_append(records,
                       &(uint8_t){liquid->dry_cells >> cell & 1 ? OLD_DRY_CELL : cell_types[liquid->id]}, 1);
        gen_append(records, NULL, OLD_FLOW_BYTES);
    }
    return flags;
}
