#include "reader.h"

#include "../../simd/simd.h"

#include <stdarg.h>
#include <stdio.h>

#define WORK_BETWEEN_TURNS 40000

roost_code rst_require_records(const rst_model_reader *reader, const char *path, rst_view file,
                               const uint8_t *field, const char *name, uint32_t stride, uint32_t limit,
                               rst_records *records)
{
    uint32_t count = rst_u32(field);
    if (limit && count > limit)
        return rst_fail(reader->context->error, ROOST_OVER_LIMIT, "%s: %s: %u is over the limit of %u", path,
                        name, count, limit);
    if (!rst_read_records(file, field, stride, records))
        return rst_fail(
            reader->context->error, ROOST_CORRUPT,
            "%s: %s: %u at offset %u run past the end, at %u bytes: the file is cut off or damaged", path,
            name, count, rst_u32(field + 4), file.size);
    return ROOST_OK;
}

RST_VPRINTF(4)
static void complain(rst_model_reader *reader, roost_code code, const char *field, const char *format,
                     va_list arguments)
{
    if (reader->warning_count == RST_MAX_WARNINGS)
        return;
    for (uint32_t i = 0; i < reader->warning_count; i++)
        if (strcmp(reader->warned_fields[i], field) == 0)
            return;
    reader->warned_fields[reader->warning_count++] = field;

    char cause[256];
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    rst_warn(reader->context, code, "%s: %s: %s", reader->path, field, cause);
}

void rst_complain(rst_model_reader *reader, roost_code code, const char *field, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(reader, code, field, format, arguments);
    va_end(arguments);
}

void rst_complain_of_cut(rst_model_reader *reader, const char *field, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(reader, ROOST_CORRUPT, field, format, arguments);
    va_end(arguments);
    rst_note_cut(reader->context, 1);
}

roost_code rst_spend(rst_model_reader *reader, uint64_t work)
{
    reader->work += work;
    if (reader->work < WORK_BETWEEN_TURNS)
        return ROOST_OK;
    reader->work = 0;
    if (reader->context->proceed(reader->context->user))
        return ROOST_OK;
    return rst_fail(reader->context->error, ROOST_CANCELLED, "%s: cancelled", reader->path);
}

void *rst_allocate(const rst_model_reader *reader, size_t size, const char *field)
{
    void *block = reader->context->alloc(reader->context->user, size);
    if (!block)
        rst_fail(reader->context->error, ROOST_NO_MEMORY, "%s: %s: no memory for %zu bytes", reader->path,
                 field, size);
    return block;
}

void rst_read_point(const rst_model_reader *reader, const uint8_t *at, float point[3])
{
    rst_f4 value = rst_load3(at);
    if (!rst_is_tame4(value))
        value = (rst_f4){rst_tame_f32(at), rst_tame_f32(at + 4), rst_tame_f32(at + 8), 0};
    rst_store3(point, reader->options->up_axis == ROOST_UP_Y ? rst_to_y_up(value) : value);
}

bool rst_read_box(const rst_model_reader *reader, const uint8_t *at, roost_box *box)
{
    rst_f4 low = rst_load3(at);
    rst_f4 high = rst_load3(at + 12);
    if (!rst_is_tame4(low) || !rst_is_tame4(high) || rst_mask_bits4(rst_less4(high, low)))
        return false;
    if (reader->options->up_axis == ROOST_UP_Y) {
        low = rst_to_y_up(low);
        high = rst_to_y_up(high);
    }
    rst_store3(box->min, rst_min4(low, high));
    rst_store3(box->max, rst_max4(low, high));
    return true;
}

uint32_t rst_read_bone_index(const rst_model_reader *reader, const uint8_t *at)
{
    uint32_t index = rst_u16(at);
    return index < reader->parts[RST_BONES].count ? index : ROOST_NONE;
}
