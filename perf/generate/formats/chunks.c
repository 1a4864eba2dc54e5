#include "chunks.h"

#include <string.h>

enum {
    BUCKETS = 4096
};

size_t chunk_append(gen_bytes *out, const char *tag, const void *payload, size_t size)
{
    size_t at = gen_append(out, (char[]){tag[3], tag[2], tag[1], tag[0]}, 4);
    gen_append_u32(out, (uint32_t)size);
    gen_append(out, payload, size);
    return at;
}

size_t chunk_take(gen_bytes *out, const char *tag, gen_bytes *payload)
{
    size_t at = chunk_append(out, tag, payload->data, payload->size);
    gen_bytes_free(payload);
    return at;
}

uint32_t name_table_index(name_table *table, const char *name)
{
    if (!table->buckets.size)
        gen_append(&table->buckets, NULL, (size_t)BUCKETS * 4);
    size_t hash = 0;
    for (const char *letter = name; *letter; letter++)
        hash = hash * 31 + (uint8_t)*letter;
    size_t bucket = hash % BUCKETS * 4;

    uint32_t latest = gen_get_u32(&table->buckets, bucket);
    for (size_t link = latest; link; link = gen_get_u32(&table->earlier, (link - 1) * 4))
        if (strcmp((char *)table->text.data + gen_get_u32(&table->offsets, (link - 1) * 4), name) == 0)
            return (uint32_t)link - 1;

    uint32_t index = (uint32_t)(table->offsets.size / 4);
    gen_append_u32(&table->offsets, (uint32_t)gen_append(&table->text, name, strlen(name) + 1));
    gen_append_u32(&table->earlier, latest);
    gen_set_u32(&table->buckets, bucket, index + 1);
    return index;
}

void name_table_free(name_table *table)
{
    gen_bytes_free(&table->text);
    gen_bytes_free(&table->offsets);
    gen_bytes_free(&table->buckets);
    gen_bytes_free(&table->earlier);
}
