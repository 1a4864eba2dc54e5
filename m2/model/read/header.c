/* Recognises the file, and finds the arrays that its header lists. */
#include "reader.h"

#define HAS_COMBINERS 0x8U
#define CHUNK_HEADER 8U

static bool has_tag(const uint8_t *at, const char *tag)
{
    return memcmp(at, tag, 4) == 0;
}

static const char *foreign_format(const uint8_t *magic)
{
    static const struct {
        const char *tag, *name;
    } formats[] = {
        {"PTCH", "an archive's patch delta"},
        {"MDLX", "a Warcraft III model"},
        {"BLP1", "a BLP1 texture"},
        {"BLP2", "a BLP2 texture"},
        {"SKIN", "a .skin file"},
        {"REVM", "a map or building file"},
        {"MPQ\x1A", "an MPQ archive"},
        {"SKL1", "a .skel file"},
    };
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (has_tag(magic, formats[i].tag))
            return formats[i].name;
    return NULL;
}

static void note_chunk(rst_model_reader *reader, const uint8_t *tag, rst_view payload)
{
    if (has_tag(tag, "MD21"))
        reader->image = payload;
    else if (has_tag(tag, "SFID"))
        reader->skin_ids = payload;
    else if (has_tag(tag, "TXID"))
        reader->texture_ids = payload;
    else if (has_tag(tag, "AFID"))
        reader->anim_ids = payload;
    else if (has_tag(tag, "EXP2"))
        reader->particle_extensions = payload;
    else if (has_tag(tag, "EXPT"))
        reader->short_particle_extensions = payload;
    else if (has_tag(tag, "GPID"))
        reader->particle_model_ids = payload;
    else if (has_tag(tag, "SKID"))
        reader->has_skeleton_file = payload.size >= 4 && rst_u32(payload.data) != 0;
}

static roost_code read_chunks(rst_model_reader *reader, rst_view file)
{
    roost_error *error = reader->context->error;
    for (uint32_t at = 0; file.size - at >= CHUNK_HEADER;) {
        const uint8_t *tag = file.data + at;
        uint32_t size = rst_u32(tag + 4);
        at += CHUNK_HEADER;
        if (size > file.size - at) {
            if (has_tag(tag, "MD21"))
                return rst_fail(error, ROOST_CORRUPT,
                                "%s: MD21 chunk: %u bytes run past the end: the file is cut off",
                                reader->path, size);
            if (reader->image.data)
                rst_complain_of_cut(reader, "chunks", "the one at offset %u is cut off", at - CHUNK_HEADER);
            break;
        }
        note_chunk(reader, tag, (rst_view){file.data + at, size});
        at += size;
        roost_code code = rst_spend(reader, 4);
        if (code != ROOST_OK)
            return code;
    }
    if (!reader->image.data)
        return rst_fail(error, ROOST_UNSUPPORTED,
                        "%s: magic: it is not an M2 model: it starts %02X %02X %02X %02X", reader->path,
                        file.data[0], file.data[1], file.data[2], file.data[3]);
    if (reader->image.size < 8 || !has_tag(reader->image.data, "MD20"))
        return rst_fail(error, ROOST_CORRUPT, "%s: MD21 chunk: it does not hold an MD20 model", reader->path);
    return ROOST_OK;
}

static roost_code find_image(rst_model_reader *reader)
{
    roost_error *error = reader->context->error;
    if (reader->file.size > ROOST_MAX_FILE_BYTES)
        return rst_fail(error, ROOST_OVER_LIMIT, "%s: file size: %zu bytes is over the limit of %u",
                        reader->path, reader->file.size, ROOST_MAX_FILE_BYTES);
    rst_view file = {reader->file.data, (uint32_t)reader->file.size};
    if (file.size == 0)
        return rst_fail(error, ROOST_CORRUPT, "%s: header: the file is empty", reader->path);
    if (file.size >= 8 && has_tag(file.data, "MD20")) {
        reader->image = file;
        return ROOST_OK;
    }
    const char *foreign = file.size >= 4 ? foreign_format(file.data) : NULL;
    if (foreign)
        return rst_fail(error, ROOST_UNSUPPORTED, "%s: magic: it is %s (%.3s%c), not an M2 model",
                        reader->path, foreign, (const char *)file.data, file.data[3]);
    if (file.size < 8)
        return rst_fail(error, ROOST_CORRUPT, "%s: header: the file is cut off at %u bytes", reader->path,
                        file.size);
    return read_chunks(reader, file);
}

static roost_code read_part(rst_model_reader *reader, rst_part part)
{
    const rst_part_layout *layout = rst_part_layout_of(part);
    uint32_t field = layout->field[reader->layout->era];
    uint32_t stride = layout->stride[reader->layout->era];
    rst_records *records = &reader->parts[part];
    *records = (rst_records){reader->image.data, 0, stride};
    if (!field || (part == RST_COMBINERS && !(reader->flags & HAS_COMBINERS)))
        return ROOST_OK;

    const uint8_t *at = reader->image.data + field;
    if (layout->is_required)
        return rst_require_records(reader, reader->path, reader->image, at, layout->name, stride,
                                   layout->limit, records);
    if (layout->limit && rst_u32(at) > layout->limit)
        rst_complain(reader, ROOST_OVER_LIMIT, layout->name,
                     "%u is over the limit of %u, so they are left out", rst_u32(at), layout->limit);
    else if (!rst_read_records(reader->image, at, stride, records))
        rst_complain_of_cut(reader, layout->name, "they run past the end of the file, so they are left out");
    return ROOST_OK;
}

roost_code rst_read_header(rst_model_reader *reader)
{
    roost_code code = find_image(reader);
    if (code != ROOST_OK)
        return code;
    rst_view image = reader->image;
    reader->version = rst_u32(image.data + 4);
    reader->layout = rst_layout_of(reader->version);
    if (!reader->layout)
        return rst_fail(reader->context->error, ROOST_UNSUPPORTED, "%s: version: %u is not one of %d to %d",
                        reader->path, reader->version, RST_FIRST_VERSION, RST_LAST_VERSION);

    reader->flags = image.size >= 0x14 ? rst_u32(image.data + 0x10) : 0;
    uint32_t header_size = reader->layout->header_size + (reader->flags & HAS_COMBINERS ? 8U : 0U);
    if (image.size < header_size)
        return rst_fail(reader->context->error, ROOST_CORRUPT,
                        "%s: header: the file is cut off at %u of its %u bytes", reader->path, image.size,
                        header_size);

    if (reader->has_skeleton_file)
        rst_complain(
            reader, ROOST_UNSUPPORTED, "skeleton",
            "its bones and sequences are in a .skel file, which is not supported, so it stays unposed");
    for (int part = 0; part < RST_PART_COUNT && code == ROOST_OK; part++)
        code = read_part(reader, (rst_part)part);
    if (reader->has_skeleton_file)
        reader->parts[RST_BONES].count = reader->parts[RST_SEQUENCES].count = 0;
    return code;
}
