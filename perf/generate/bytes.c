#include <generate/bytes.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "fields are copied as they lie in memory");

void gen_bytes_free(gen_bytes *bytes)
{
    free(bytes->data);
    *bytes = (gen_bytes){0};
}

static void grow(gen_bytes *bytes, size_t more)
{
    bytes->capacity = 2 * bytes->capacity + more + 64;
    bytes->data = realloc(bytes->data, bytes->capacity);
    if (!bytes->data) {
        (void)fputs("out of memory while generating files\n", stderr);
        _Exit(EXIT_FAILURE);
    }
}

size_t gen_append(gen_bytes *bytes, const void *data, size_t size)
{
    if (!bytes->data || size > bytes->capacity - bytes->size)
        grow(bytes, size);
    size_t offset = bytes->size;
    if (data)
        memcpy(bytes->data + offset, data, size);
    else
        memset(bytes->data + offset, 0, size);
    bytes->size += size;
    return offset;
}

void gen_append_u16(gen_bytes *bytes, uint32_t value)
{
    gen_append(bytes, &(uint16_t){(uint16_t)value}, 2);
}

void gen_append_u32(gen_bytes *bytes, uint32_t value)
{
    gen_append(bytes, &value, 4);
}

uint32_t gen_get_u32(const gen_bytes *bytes, size_t offset)
{
    uint32_t value = 0;
    memcpy(&value, bytes->data + offset, 4);
    return value;
}

void gen_set_u16(gen_bytes *bytes, size_t offset, uint32_t value)
{
    memcpy(bytes->data + offset, &(uint16_t){(uint16_t)value}, 2);
}

void gen_set_u32(gen_bytes *bytes, size_t offset, uint32_t value)
{
    memcpy(bytes->data + offset, &value, 4);
}

void gen_set_f32(gen_bytes *bytes, size_t offset, float value)
{
    gen_set_floats(bytes, offset, &value, 1);
}

void gen_set_floats(gen_bytes *bytes, size_t offset, const float *values, size_t count)
{
    memcpy(bytes->data + offset, values, count * sizeof *values);
}
