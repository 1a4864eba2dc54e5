/* Finds skin profile 0, inside the model or beside it, and reads its submeshes. */
#include "reader.h"

#define SKIN_HEADER_SIZE 48U
#define BATCH_SIZE 24U

static roost_code read_profile(rst_model_reader *reader, const char *path, rst_view file,
                               const uint8_t *fields)
{
    rst_skin *skin = &reader->skin;
    skin->path = path;
    roost_code code = rst_require_records(reader, path, file, fields, "vertex map", 2, ROOST_MAX_VERTICES,
                                          &skin->vertex_map);
    if (code == ROOST_OK)
        code = rst_require_records(reader, path, file, fields + 8, "indices", 2, ROOST_MAX_INDICES,
                                   &skin->indices);
    if (code == ROOST_OK)
        code = rst_require_records(reader, path, file, fields + 0x18, "submeshes",
                                   reader->layout->submesh_size, ROOST_MAX_DRAWS, &skin->submeshes);
    if (code == ROOST_OK)
        code = rst_require_records(reader, path, file, fields + 0x20, "batches", BATCH_SIZE, ROOST_MAX_DRAWS,
                                   &skin->batches);
    skin->indices.count -= skin->indices.count % 3;
    return code;
}

static roost_code fetch_profile(rst_model_reader *reader, const rst_fetcher *companions)
{
    roost_error *error = reader->context->error;
    const char *path = reader->skin_path;
    uint32_t file_id = reader->skin_ids.size >= 4 ? rst_u32(reader->skin_ids.data) : 0;
    rst_bytes file = {0};
    roost_code code = rst_fetch_companion(reader->context, companions, reader->path, "00.skin", file_id,
                                          reader->skin_path, &file);
    if (code == ROOST_NOT_FOUND && reader->parts[RST_VERTICES].count == 0)
        return ROOST_OK;
    if (code == ROOST_NOT_FOUND && file_id)
        return rst_fail(error, ROOST_INCOMPLETE,
                        "%s: skin: %s is missing, and file id %u leads to no other file", reader->path, path,
                        file_id);
    if (code == ROOST_NOT_FOUND)
        return rst_fail(error, ROOST_INCOMPLETE, "%s: skin: %s is missing", reader->path, path);
    if (code != ROOST_OK)
        return code;

    reader->skin_file = file;
    if (file.size > ROOST_MAX_FILE_BYTES)
        return rst_fail(error, ROOST_OVER_LIMIT, "%s: file size: %zu bytes is over the limit of %u", path,
                        file.size, ROOST_MAX_FILE_BYTES);
    if (file.size >= 4 && memcmp(file.data, "SKIN", 4) != 0)
        return rst_fail(error, ROOST_CORRUPT, "%s: magic: it is not a .skin file", path);
    if (file.size < SKIN_HEADER_SIZE)
        return rst_fail(error, ROOST_CORRUPT, "%s: header: the file is cut off at %zu bytes", path,
                        file.size);
    return read_profile(reader, path, (rst_view){file.data, (uint32_t)file.size}, file.data + 4);
}

roost_code rst_find_skin(rst_model_reader *reader, const rst_fetcher *companions)
{
    if (!reader->layout->has_embedded_skin)
        return fetch_profile(reader, companions);
    if (reader->parts[RST_PROFILES].count)
        return read_profile(reader, reader->path, reader->image, reader->parts[RST_PROFILES].data);
    if (reader->parts[RST_VERTICES].count)
        return rst_fail(reader->context->error, ROOST_CORRUPT,
                        "%s: skin profiles: it has vertices but no profile", reader->path);
    return ROOST_OK;
}

/* Every bone, when the file's list is unusable. */
static rst_palette read_palette(const rst_model_reader *reader, uint32_t first, uint32_t count)
{
    rst_records lookup = reader->parts[RST_BONE_LOOKUP];
    rst_palette palette = {0};
    if (count == 0 || count > RST_SKINNED_BONES || first + count > lookup.count) {
        memset(&palette, 0xFF, sizeof palette);
        return palette;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t bone = rst_u16(rst_record(lookup, first + i)) % RST_SKINNED_BONES;
        palette.bits[bone / 64] |= (uint64_t)1 << bone % 64;
    }
    return palette;
}

static void read_index_range(rst_model_reader *reader, uint32_t index, roost_submesh *submesh)
{
    const uint8_t *record = rst_record(reader->skin.submeshes, index);
    uint32_t first = rst_u16(record + 8) + ((uint32_t)rst_u16(record + 2) << 16);
    uint32_t count = rst_u16(record + 10) / 3U * 3U;
    if (first % 3 == 0 && rst_fits(reader->skin.indices.count, first, count, 1)) {
        submesh->first_index = first;
        submesh->index_count = count;
    } else if (count) {
        rst_complain(
            reader, ROOST_CORRUPT, "submeshes",
            "number %u is left empty: %u indices from %u are not whole triangles among the skin's %u", index,
            count, first, reader->skin.indices.count);
    }
}

roost_code rst_read_submeshes(rst_model_reader *reader)
{
    rst_records records = reader->skin.submeshes;
    roost_submesh *submeshes = (roost_submesh *)reader->model->shown.submeshes;
    bool has_sort_sphere = records.stride > 0x20;
    roost_code code = ROOST_OK;
    for (uint32_t i = 0; i < records.count && code == ROOST_OK; i++) {
        const uint8_t *record = rst_record(records, i);
        submeshes[i] = (roost_submesh){
            .geoset = rst_u16(record),
            .center_bone = rst_read_bone_index(reader, record + 0x12),
            .radius = has_sort_sphere ? fabsf(rst_tame_f32(record + 0x2C)) : 0.0F,
        };
        read_index_range(reader, i, &submeshes[i]);
        rst_read_point(reader, record + (has_sort_sphere ? 0x20 : 0x14), submeshes[i].center);
        reader->model->palettes[i] = read_palette(reader, rst_u16(record + 0xE), rst_u16(record + 0xC));
        code = rst_spend(reader, 100);
    }
    return code;
}
