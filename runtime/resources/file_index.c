#include "resources/file_index.h"

#include <string.h>

uint64_t rst_file_key(const rst_base *base, const char *path)
{
    return rst_hash(path, strlen(path), base->seed);
}

bool rst_file_index_add(rst_base *base, rst_file_index *index, rst_file_link *link, bool is_first)
{
    rst_file_link *first = rst_table_add(base, &index->table, link->key, link);
    if (first == link) {
        rst_list_init(&link->ring);
    } else if (first) {
        rst_list_append(&first->ring, &link->ring);
        if (is_first)
            *rst_table_find(&index->table, link->key) = link;
    }
    return first != NULL;
}

void rst_file_index_remove(rst_file_index *index, rst_file_link *link)
{
    if (!rst_link_is_listed(&link->ring))
        return;
    if (rst_list_is_empty(&link->ring))
        rst_table_remove(&index->table, link->key);
    else if (rst_file_index_first(index, link->key) == link)
        *rst_table_find(&index->table, link->key) = rst_file_index_next(link, link);
    rst_link_remove(&link->ring);
}

rst_file_link *rst_file_index_first(const rst_file_index *index, uint64_t key)
{
    void **found = rst_table_find(&index->table, key);
    return found ? *found : NULL;
}

rst_file_link *rst_file_index_next(const rst_file_link *first, const rst_file_link *link)
{
    return link->ring.next == &first->ring ? NULL : RST_OWNER(link->ring.next, rst_file_link, ring);
}

void rst_file_index_note_forgotten(rst_file_index *index, uint64_t key)
{
    index->forgotten[index->forget_count++ % RST_FORGETS_REMEMBERED] = key;
}

bool rst_file_index_was_forgotten(const rst_file_index *index, uint64_t key, uint32_t since)
{
    bool was = index->forget_count - since > RST_FORGETS_REMEMBERED;
    for (; !was && since != index->forget_count; since++)
        was = index->forgotten[since % RST_FORGETS_REMEMBERED] == key;
    return was;
}
