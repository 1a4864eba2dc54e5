#include "chunks.h"

#include <roost/m2/checked.h>

/* Editors leave a few heads of zeros between chunks. A longer run is the file's unused end. */
#define MAX_EMPTY_HEADS 8U

typedef struct chunk_head {
    char reversed_tag[4];
    uint32_t size;
} chunk_head;

static bool is_in_window(const rst_walk *walk, uint64_t offset, size_t size)
{
    return offset >= walk->window_at && offset + size <= walk->window_at + walk->window_size;
}

static roost_code move_window(rst_walk *walk, uint64_t offset)
{
    uint64_t left = walk->file->size - offset;
    size_t wanted = walk->is_in_terrain ? sizeof(chunk_head) : sizeof walk->window;
    walk->window_at = offset;
    walk->window_size = left < wanted ? (size_t)left : wanted;
    return rst_reader_fill(walk->context, walk->file, offset, walk->window, walk->window_size);
}

roost_code rst_walk_read(const rst_walk *walk, uint64_t offset, void *buffer, size_t size)
{
    if (!is_in_window(walk, offset, size))
        return rst_reader_fill(walk->context, walk->file, offset, buffer, size);
    memcpy(buffer, walk->window + (offset - walk->window_at), size);
    return ROOST_OK;
}

roost_code rst_walk_cut_off(const rst_walk *walk, const char *tag)
{
    return rst_fail(walk->context->error, ROOST_CORRUPT, "%s: %.4s: cut off: the file ends after %llu bytes",
                    walk->file->path, tag, (unsigned long long)walk->file->size);
}

roost_code rst_walk_start(rst_walk *walk, const char *kind, uint32_t version)
{
    const rst_reader *file = walk->file;
    roost_error *error = walk->context->error;
    if (file->size == 0)
        return rst_fail(error, ROOST_CORRUPT, "%s: MVER: the file is empty", file->path);
    roost_code code = rst_reader_check_size(walk->context, file);
    if (!code)
        code = move_window(walk, 0);
    if (code)
        return code;
    if (file->size >= 4 && memcmp(walk->window, "REVM", 4) != 0)
        return rst_fail(error, ROOST_UNSUPPORTED, "%s: magic: it is %s %s", file->path,
                        memcmp(walk->window, "PTCH", 4) == 0 ? "a patch delta, not a whole" : "not a", kind);
    uint32_t words[3]; /* tag, size, version */
    if (file->size < sizeof words)
        return rst_walk_cut_off(walk, "MVER");
    memcpy(words, walk->window, sizeof words);
    if (words[2] != version)
        return rst_fail(error, ROOST_UNSUPPORTED, "%s: MVER: the version is %u, and a %s has %u", file->path,
                        words[2], kind, version);
    return ROOST_OK;
}

static roost_code read_memory(void *data, uint64_t offset, void *buffer, size_t size)
{
    memcpy(buffer, (const uint8_t *)data + offset, size);
    return ROOST_OK;
}

roost_code rst_check_version(const rst_context *context, const char *path, rst_bytes file, const char *kind,
                             uint32_t version)
{
    rst_reader reader = {path, file.size, file.data, read_memory};
    return rst_walk_start(&(rst_walk){.context = context, .file = &reader}, kind, version);
}

static roost_code note_chunk(rst_walk *walk, rst_chunk chunk)
{
    for (size_t i = 0; walk->tags[4 * i]; i++) {
        if (walk->chunks[i].offset || memcmp(walk->tags + 4 * i, walk->tag, 4) != 0)
            continue;
        if (walk->is_cut)
            return rst_walk_cut_off(walk, walk->tag);
        walk->chunks[i] = chunk;
    }
    return ROOST_OK;
}

roost_code rst_walk_step(rst_walk *walk)
{
    chunk_head head;
    if (walk->file->size - walk->next < sizeof head) {
        memcpy(walk->tag, "tail", 4);
        walk->is_cut = walk->is_over = true;
        return ROOST_OK;
    }
    if (++walk->walked > RST_MAX_CHUNKS)
        return rst_fail(walk->context->error, ROOST_OVER_LIMIT, "%s: chunks: over the limit of %u",
                        walk->file->path, RST_MAX_CHUNKS);
    roost_code code = is_in_window(walk, walk->next, sizeof head) ? ROOST_OK : move_window(walk, walk->next);
    if (code)
        return code;
    memcpy(&head, walk->window + (walk->next - walk->window_at), sizeof head);
    for (int i = 0; i < 4; i++)
        walk->tag[i] = head.reversed_tag[3 - i];

    rst_chunk chunk = {.offset = walk->next + sizeof head, .size = head.size};
    bool is_padding = memcmp(&head, &(chunk_head){0}, sizeof head) == 0;
    walk->next = chunk.offset + chunk.size;
    walk->is_cut = walk->next > walk->file->size;
    walk->empty_heads = is_padding ? walk->empty_heads + 1 : 0;
    walk->is_over = walk->next + (is_padding ? sizeof head - 1 : 0) >= walk->file->size ||
                    walk->empty_heads > MAX_EMPTY_HEADS;
    return note_chunk(walk, chunk);
}

roost_code rst_walk_load(rst_walk *walk, size_t count)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += walk->chunks[i].size;
    walk->payloads = rst_checked_alloc(walk->context, walk->file->path, total);
    if (!walk->payloads)
        return ROOST_NO_MEMORY;
    roost_code code = ROOST_OK;
    uint8_t *at = walk->payloads;
    for (rst_chunk *chunk = walk->chunks; !code && chunk < walk->chunks + count; at += chunk++->size) {
        chunk->data = at;
        code = rst_walk_read(walk, chunk->offset, at, chunk->size);
    }
    return code;
}
