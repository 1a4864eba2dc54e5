/* Reads the texture slots, and names their files. */
#include "reader.h"

#include <roost/m2/path.h>

#define REPEAT_U 0x1U
#define REPEAT_V 0x2U

static uint32_t file_id_of(const rst_model_reader *reader, uint32_t slot)
{
    return slot < reader->texture_ids.size / 4 ? rst_u32(reader->texture_ids.data + (size_t)slot * 4) : 0;
}

/* Mods edit a name in place and leave its count short, so one that is cut off is read on to its NUL. */
static size_t name_length(const rst_model_reader *reader, rst_records name)
{
    const char *text = (const char *)name.data;
    size_t length = strnlen(text, rst_min(name.count, ROOST_MAX_PATH));
    if (name.count <= 1 || length < name.count ||
        (length >= 4 && strncasecmp(text + length - 4, ".blp", 4) == 0))
        return length;
    uint32_t room = reader->image.size - (uint32_t)(name.data - reader->image.data);
    return strnlen(text, rst_min(room, ROOST_MAX_PATH));
}

size_t rst_texture_text_size(const rst_model_reader *reader)
{
    rst_records records = reader->parts[RST_TEXTURES];
    size_t size = 0;
    for (uint32_t i = 0; i < records.count; i++) {
        bool is_resolved = reader->context->resolve && file_id_of(reader, i);
        rst_records name;
        rst_read_records(reader->image, rst_record(records, i) + 8, 1, &name);
        size += is_resolved ? ROOST_MAX_PATH : name_length(reader, name) + 1;
    }
    return size;
}

/* The normal form is never longer than the stored name. */
static bool read_name(rst_model_reader *reader, uint32_t slot, char out[ROOST_MAX_PATH])
{
    rst_records name;
    if (!rst_read_records(reader->image, rst_record(reader->parts[RST_TEXTURES], slot) + 8, 1, &name)) {
        rst_complain_of_cut(reader, "texture names", "that of slot %u runs past the end of the file", slot);
        return false;
    }
    if (name.count <= 1 || name.data[0] == '\0')
        return false;

    char stored[ROOST_MAX_PATH + 1];
    size_t length = name_length(reader, name);
    memcpy(stored, name.data, length);
    stored[length] = '\0';
    roost_error error;
    if (rst_path_normalize(out, stored, &error) == ROOST_OK)
        return true;
    rst_complain(reader, error.code, "texture names", "that of slot %u is unusable: %s", slot, error.message);
    return false;
}

static const char *find_path(rst_model_reader *reader, uint32_t slot, uint32_t file_id)
{
    char path[ROOST_MAX_PATH];
    if (!read_name(reader, slot, path) && !rst_resolve_file_id(reader->context, file_id, path)) {
        if (file_id)
            rst_complain(reader, ROOST_NOT_FOUND, "texture ids", "file id %u, in slot %u, has no path: %s",
                         file_id, slot,
                         reader->context->resolve ? "the listfile lacks it" : "it takes a listfile");
        return "";
    }
    size_t size = strlen(path) + 1;
    char *kept = memcpy(reader->text, path, size);
    reader->text += size;
    return kept;
}

roost_code rst_read_textures(rst_model_reader *reader)
{
    rst_records records = reader->parts[RST_TEXTURES];
    roost_texture_slot *slots = (roost_texture_slot *)reader->model->shown.textures;
    roost_code code = ROOST_OK;
    for (uint32_t i = 0; i < records.count && code == ROOST_OK; i++) {
        const uint8_t *record = rst_record(records, i);
        uint32_t file_id = file_id_of(reader, i);
        slots[i] = (roost_texture_slot){
            .path = find_path(reader, i, file_id),
            .file_id = file_id,
            .type = rst_u32(record),
            .repeat_u = rst_u32(record + 4) & REPEAT_U,
            .repeat_v = rst_u32(record + 4) & REPEAT_V,
        };
        code = rst_spend(reader, 500);
    }
    return code;
}
