/* What every writer shares: byte buffers, lists in descriptions, and saving to disk.
 * The writers trust their descriptions, and end the process if memory runs out. */
#ifndef GENERATE_BYTES_H
#define GENERATE_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GEN_COUNT(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

/* A list in a description. Fill it with {pointer, count}, GEN_ARRAY or GEN_ITEMS. */
#define GEN_LIST(type)                                                                                       \
    struct {                                                                                                 \
        const type *items;                                                                                   \
        uint32_t count;                                                                                      \
    }

/* clang-format off */
/* A list of an existing array. */
#define GEN_ARRAY(array) {array, GEN_COUNT(array)}
/* A list written in place, which lives until the enclosing block ends: GEN_ITEMS(uint16_t, 0, 1, 2). */
#define GEN_ITEMS(type, ...) {(const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}) / sizeof(type)}
/* clang-format on */

/* A growing buffer; all zero is empty. */
typedef struct gen_bytes {
    uint8_t *data;
    size_t size;
    size_t capacity;
} gen_bytes;

void gen_bytes_free(gen_bytes *bytes);

/* Appends `size` bytes, zeros if `data` is NULL, and returns the offset where they start. */
size_t gen_append(gen_bytes *bytes, const void *data, size_t size);
void gen_append_u16(gen_bytes *bytes, uint32_t value);
void gen_append_u32(gen_bytes *bytes, uint32_t value);

/* Little-endian fields at any offset inside the buffer; tests damage files with these. */
uint32_t gen_get_u32(const gen_bytes *bytes, size_t offset);
void gen_set_u16(gen_bytes *bytes, size_t offset, uint32_t value);
void gen_set_u32(gen_bytes *bytes, size_t offset, uint32_t value);
void gen_set_f32(gen_bytes *bytes, size_t offset, float value);
void gen_set_floats(gen_bytes *bytes, size_t offset, const float *values, size_t count);

/* Writes `folder`/`path`, making folders as needed; `path` takes either separator. Sets errno on failure. */
bool gen_save(const char *folder, const char *path, const gen_bytes *bytes);

/* gen_save, then gen_bytes_free: gen_save_and_free(folder, "a.blp", gen_blp(&image)). */
bool gen_save_and_free(const char *folder, const char *path, gen_bytes bytes);

#endif
