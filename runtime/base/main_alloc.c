#include "base/base.h"

#include <roost/m2/context.h>

#include <string.h>

void *rst_main_alloc(rst_base *base, size_t size)
{
    size_t cost = rst_block_cost(size);
    if (!rst_memory_reserve(base->memory, cost, RST_FOR_MAIN)) {
        base->refused_bytes = cost;
        return NULL;
    }
    void *block = rst_alloc_reserved(base->memory, size);
    if (!block) {
        rst_memory_unreserve(base->memory, cost);
        base->refused_bytes = 0;
    }
    return block;
}

void *rst_main_alloc_zeroed(rst_base *base, size_t size)
{
    void *block = rst_main_alloc(base, size);
    return block ? memset(block, 0, size) : NULL;
}

roost_code rst_describe_need(const rst_base *base, const char *path, size_t need, roost_error *error)
{
    if (!need)
        return rst_fail(error, ROOST_NO_MEMORY, "%s: memory: the allocator refused", path);
    return rst_fail(error, ROOST_NO_MEMORY,
                    "%s: memory: it needs %zu bytes or more, memory_mb is %d, and %zu bytes are in use", path,
                    need, base->settings.memory_mb, rst_memory_measure(base->memory).used);
}

roost_code rst_describe_refusal(const rst_base *base, const char *path, roost_error *error)
{
    return rst_describe_need(base, path, base->refused_bytes, error);
}
