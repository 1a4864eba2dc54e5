#include "catalog.h"

#include <roost/m2/checked.h>
#include <roost/m2/path.h>

#include <stdio.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define FAULTS_SHOWN 8U
#define FIRST_CAPACITY 256U
#define FIRST_TEXT_CAPACITY 16384U

typedef enum key_kind {
    KEY_POINTER = 1,
    KEY_FILE_ID = 2,
    KEY_OFFSET = 3
} key_kind;

roost_code rst_check_count(const rst_context *context, const char *path, const char *name, uint64_t count,
                           uint32_t limit)
{
    if (count <= limit)
        return ROOST_OK;
    return rst_fail(context->error, ROOST_OVER_LIMIT, "%s: %s: %llu is over the limit of %u", path, name,
                    (unsigned long long)count, limit);
}

/* The slot that holds this path, or the empty one where it belongs. NULL for `path` finds the latter. */
static uint32_t *find_slot(const rst_catalog *catalog, uint32_t hash, const char *path)
{
    uint32_t mask = 2 * catalog->capacity - 1;
    for (uint32_t at = hash & mask;; at = (at + 1) & mask) {
        uint32_t *slot = &catalog->slots[at];
        if (!*slot)
            return slot;
        const rst_catalog_entry *entry = &catalog->entries[*slot - 1];
        if (path && entry->hash == hash && entry->is_building == catalog->is_building &&
            strcmp(catalog->text + entry->text_offset, path) == 0)
            return slot;
    }
}

static roost_code grow_entries(rst_catalog *catalog)
{
    size_t capacity = catalog->capacity ? 2 * catalog->capacity : FIRST_CAPACITY;
    size_t slots_size = 2 * capacity * sizeof *catalog->slots;
    rst_catalog_entry *entries =
        rst_checked_alloc(catalog->context, catalog->path, capacity * sizeof *entries + slots_size);
    if (!entries)
        return ROOST_NO_MEMORY;
    catalog->capacity = (uint32_t)capacity;
    catalog->slots = memset(entries + capacity, 0, slots_size);
    for (uint32_t i = 0; i < catalog->count; i++) {
        entries[i] = catalog->entries[i];
        *find_slot(catalog, entries[i].hash, NULL) = i + 1;
    }
    catalog->context->free(catalog->context->user, catalog->entries);
    catalog->entries = entries;
    return ROOST_OK;
}

static roost_code append_text(rst_catalog *catalog, const char *path, size_t size)
{
    if (catalog->text_size + size > catalog->text_capacity) {
        size_t capacity = catalog->text ? 2 * catalog->text_capacity : FIRST_TEXT_CAPACITY;
        char *text = rst_checked_alloc(catalog->context, catalog->path, capacity);
        if (!text)
            return ROOST_NO_MEMORY;
        if (catalog->text)
            memcpy(text, catalog->text, catalog->text_size);
        catalog->context->free(catalog->context->user, catalog->text);
        catalog->text = text;
        catalog->text_capacity = capacity;
    }
    memcpy(catalog->text + catalog->text_size, path, size);
    catalog->text_size += size;
    return ROOST_OK;
}

/* `available` bytes of `name` may be read; it need not end within them. */
static roost_code intern(rst_catalog *catalog, const char *name, size_t available, uint32_t *index)
{
    /* An overlong name is cut where it is still too long, so that loading it fails for that cause. */
    char stored[ROOST_MAX_PATH + 1];
    size_t length = strnlen(name, available < ROOST_MAX_PATH ? available : ROOST_MAX_PATH);
    memcpy(stored, name, length);
    stored[length] = '\0';
    char normal[ROOST_MAX_PATH];
    const char *path = rst_path_normalize(normal, stored, NULL) == ROOST_OK ? normal : stored;
    size_t size = strlen(path) + 1;

    if (catalog->count == catalog->capacity && grow_entries(catalog))
        return ROOST_NO_MEMORY;
    /* Seeded by an address, so that no file can be made to collide. The order of entries ignores it. */
    uint32_t hash = (uint32_t)XXH3_64bits_withSeed(path, size, (uintptr_t)catalog);
    uint32_t *slot = find_slot(catalog, hash, path);
    if (!*slot) {
        rst_catalog_entry entry = {hash, (uint32_t)catalog->text_size, catalog->is_building};
        roost_code code = rst_check_count(catalog->context, catalog->path, "model names", catalog->count + 1,
                                          ROOST_MAX_TILE_MODELS);
        if (!code)
            code = append_text(catalog, path, size);
        if (code)
            return code;
        catalog->entries[catalog->count++] = entry;
        *slot = catalog->count;
    }
    *index = *slot - 1;
    return ROOST_OK;
}

/* Finds where the index for this key is remembered. It is RST_LEFT_OUT if the key is not a recent one. */
static uint32_t *recall(rst_catalog *catalog, key_kind kind, uint64_t value)
{
    uint64_t key = value << 3 | (uint64_t)kind << 1 | catalog->is_building;
    size_t at = (size_t)(key * 0x9E3779B97F4A7C15U >> 56);
    if (catalog->recent_keys[at] != key)
        catalog->recent_indices[at] = RST_LEFT_OUT;
    catalog->recent_keys[at] = key;
    return &catalog->recent_indices[at];
}

roost_code rst_catalog_add_text(rst_catalog *catalog, const char *path, uint32_t *index)
{
    uint32_t *known = recall(catalog, KEY_POINTER, (uintptr_t)path);
    roost_code code = *known == RST_LEFT_OUT ? intern(catalog, path, ROOST_MAX_PATH, known) : ROOST_OK;
    *index = *known;
    return code;
}

/* An id that the host cannot name gets a path that says so, and its placements count as missing. */
static roost_code intern_file_id(rst_catalog *catalog, uint32_t file_id, uint32_t *index)
{
    const rst_context *context = catalog->context;
    char path[ROOST_MAX_PATH] = "";
    bool is_known = context->resolve && context->resolve(context->user, file_id, path);
    if (!is_known)
        (void)snprintf(path, sizeof path, "file-id/%u.%s", file_id, catalog->is_building ? "wmo" : "m2");
    uint32_t count = catalog->count;
    roost_code code = intern(catalog, path, sizeof path, index);
    if (!is_known && catalog->count > count && catalog->fault_count++ < FAULTS_SHOWN)
        rst_warn(context, ROOST_INCOMPLETE, "%s: file id %u: %s", catalog->path, file_id,
                 context->resolve ? "the listfile has no path for it"
                                  : "it needs a listfile to become a path");
    return code;
}

roost_code rst_catalog_add_file_id(rst_catalog *catalog, uint32_t file_id, uint32_t *index)
{
    uint32_t *known = recall(catalog, KEY_FILE_ID, file_id);
    roost_code code = *known == RST_LEFT_OUT ? intern_file_id(catalog, file_id, known) : ROOST_OK;
    *index = *known;
    return code;
}

/* Names that lie side by side never take more room than their chunks, of which a file has at most two. */
static roost_code intern_name(rst_catalog *catalog, const rst_chunk *names, uint32_t offset, uint32_t *index)
{
    size_t before = catalog->text_size;
    roost_code code = intern(catalog, (const char *)names->data + offset, names->size - offset, index);
    catalog->text_from_names += catalog->text_size - before;
    if (names->size > catalog->names_size)
        catalog->names_size = names->size;
    if (code || catalog->text_from_names <= 2 * catalog->names_size + FIRST_TEXT_CAPACITY)
        return code;
    return rst_fail(catalog->context->error, ROOST_OVER_LIMIT,
                    "%s: model names: they overlap, to over the limit of twice the %zu bytes that store them",
                    catalog->path, catalog->names_size);
}

roost_code rst_catalog_add_name(rst_catalog *catalog, const rst_chunk *names, uint32_t offset,
                                uint32_t *index)
{
    uint32_t *known = recall(catalog, KEY_OFFSET, offset);
    roost_code code = *known == RST_LEFT_OUT ? intern_name(catalog, names, offset, known) : ROOST_OK;
    *index = *known;
    return code;
}

void rst_catalog_fault(rst_catalog *catalog, const char *field, uint32_t record, const char *cause)
{
    if (catalog->fault_count++ < FAULTS_SHOWN)
        rst_warn(catalog->context, ROOST_CORRUPT, "%s: %s[%u]: %s", catalog->path, field, record, cause);
}

size_t rst_catalog_export_size(const rst_catalog *catalog)
{
    return catalog->count * sizeof(const char *) + catalog->text_size;
}

const char *const *rst_catalog_export(const rst_catalog *catalog, void *out)
{
    const char **paths = out;
    char *text = (char *)(paths + catalog->count);
    if (catalog->text)
        memcpy(text, catalog->text, catalog->text_size);
    for (uint32_t i = 0; i < catalog->count; i++)
        paths[i] = text + catalog->entries[i].text_offset;
    return paths;
}

void rst_catalog_close(rst_catalog *catalog)
{
    const rst_context *context = catalog->context;
    context->free(context->user, catalog->entries);
    context->free(context->user, catalog->text);
    if (catalog->fault_count > FAULTS_SHOWN)
        rst_warn(context, ROOST_CORRUPT, "%s: placements: %u more have such faults", catalog->path,
                 catalog->fault_count - FAULTS_SHOWN);
}
