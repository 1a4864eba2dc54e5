#include "test_context.h"

#include <roost/m2/path.h>

#include <stdlib.h>
#include <string.h>

typedef struct block_header {
    _Alignas(16) test_context *owner;
    size_t size;
} block_header;

static void *make_block(test_context *test, size_t size)
{
    block_header *header = malloc(sizeof *header + size);
    if (!header)
        abort();
    *header = (block_header){test, size};
    test->live_blocks++;
    size_t held = atomic_fetch_add(&test->live_bytes, size) + size;
    if (held > test->peak_bytes)
        test->peak_bytes = held;
    /* Shows up code that counts on zeroed memory. */
    memset(header + 1, 0xCD, size < 65536 ? size : 65536);
    return header + 1;
}

static void *alloc_block(void *user, size_t size)
{
    test_context *test = user;
    bool is_chosen = ++test->allocations == test->fail_allocation;
    bool is_over_cap = test->byte_cap && (size > test->byte_cap || test->live_bytes > test->byte_cap - size);
    return is_chosen || is_over_cap ? NULL : make_block(test, size);
}

static void release_block(void *block)
{
    if (!block)
        return;
    block_header *header = (block_header *)block - 1;
    header->owner->live_blocks--;
    header->owner->live_bytes -= header->size;
    free(header);
}

static void free_block(void *user, void *block)
{
    (void)user;
    release_block(block);
}

static bool proceed(void *user)
{
    test_context *test = user;
    test->proceeds++;
    return !test->cancel_at || test->proceeds < test->cancel_at;
}

static void record_warning(void *user, const roost_error *warning)
{
    test_context *test = user;
    if (test->warning_count < TEST_KEPT_WARNINGS)
        test->warnings[test->warning_count] = *warning;
    test->warning_count++;
}

void test_context_init(test_context *test)
{
    /* The warnings are left alone: they are most of the struct, and sweeps come here for every input. */
    memset(test, 0, offsetof(test_context, warnings));
    test->context = (rst_context){.user = test,
                                  .alloc = alloc_block,
                                  .free = free_block,
                                  .release = release_block,
                                  .proceed = proceed,
                                  .warn = record_warning,
                                  .error = &test->error};
}

rst_bytes test_context_copy(test_context *test, const void *data, size_t size)
{
    rst_bytes copy = {make_block(test, size), size};
    if (size)
        memcpy(copy.data, data, size);
    return copy;
}

bool test_context_warned(const test_context *test, const char *text)
{
    for (size_t i = 0; i < test->warning_count && i < TEST_KEPT_WARNINGS; i++)
        if (strstr(test->warnings[i].message, text))
            return true;
    return false;
}

static roost_code read_memory(void *user, uint64_t offset, void *buffer, size_t size)
{
    test_reader *reader = user;
    if (offset > reader->reader.size || size > reader->reader.size - offset)
        abort();
    if (++reader->reads == reader->fail_read)
        return rst_fail(&reader->test->error, ROOST_IO_ERROR, "%s: read: injected", reader->reader.path);
    reader->bytes_read += size;
    if (size)
        memcpy(buffer, reader->data + offset, size);
    return ROOST_OK;
}

void test_reader_init(test_reader *reader, test_context *test, test_file file)
{
    *reader =
        (test_reader){.reader = {file.path, file.size, reader, read_memory}, .test = test, .data = file.data};
}

static bool is_same_path(const char *left, const char *right)
{
    char normal[2][ROOST_MAX_PATH];
    return rst_path_normalize(normal[0], left, NULL) == ROOST_OK &&
           rst_path_normalize(normal[1], right, NULL) == ROOST_OK && strcmp(normal[0], normal[1]) == 0;
}

roost_code test_fetch(void *fetcher, const char *path, rst_bytes *file)
{
    test_fetcher *self = fetcher;
    roost_error *error = &self->test->error;
    self->fetches++;
    if (self->failure)
        return rst_fail(error, self->failure, "%s: read: injected", path);
    for (const test_file *found = self->files; found < self->files + self->file_count; found++) {
        if (strcmp(found->path, path) != 0 && !is_same_path(found->path, path))
            continue;
        *file = (rst_bytes){alloc_block(self->test, found->size), found->size};
        if (!file->data)
            return rst_fail(error, ROOST_NO_MEMORY, "%s: out of memory", path);
        if (found->size)
            memcpy(file->data, found->data, found->size);
        return ROOST_OK;
    }
    return rst_fail(error, ROOST_NOT_FOUND, "%s: no such file", path);
}
