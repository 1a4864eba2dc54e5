#include "version.h"

#include "base/table.h"

#include <uv.h>

#define NS_IN_A_SECOND UINT64_C(1000000000)
/* Disks stamp files by a clock that ticks up to 16 ms apart, or in steps of up to two whole seconds. */
#define FINE_TICK_NS UINT64_C(20000000)
#define COARSE_TICK_NS (2 * NS_IN_A_SECOND)

static uint64_t version_of(uint64_t hash, rst_version_basis basis)
{
    return (hash | 1) * RST_VERSION_BASES + basis;
}

static bool is_of_this_tick(uint64_t stamp_ns)
{
    uv_timeval64_t now;
    if (uv_gettimeofday(&now) != 0)
        return true;
    uint64_t now_ns = (uint64_t)now.tv_sec * NS_IN_A_SECOND + (uint64_t)now.tv_usec * 1000;
    uint64_t age_ns = now_ns > stamp_ns ? now_ns - stamp_ns : stamp_ns - now_ns;
    return age_ns <= (stamp_ns % NS_IN_A_SECOND ? FINE_TICK_NS : COARSE_TICK_NS);
}

uint64_t rst_version_of_status(const rst_os_status *status, rst_version_basis basis)
{
    const uint64_t facts[] = {status->size, status->device, status->inode, status->written_ns,
                              status->changed_ns};
    return is_of_this_tick(status->written_ns) ? basis : version_of(rst_hash(facts, sizeof facts, 0), basis);
}

roost_code rst_version_of_content(const rst_context *context, const rst_reader *file, uint64_t *version)
{
    uint8_t piece[16384];
    uint64_t hash = file->size;
    for (uint64_t offset = 0; offset < file->size; offset += sizeof piece) {
        size_t size = file->size - offset < sizeof piece ? (size_t)(file->size - offset) : sizeof piece;
        roost_code code = rst_reader_fill(context, file, offset, piece, size);
        if (code)
            return code;
        hash = rst_hash(piece, size, hash);
    }
    *version = version_of(hash, RST_BY_CONTENT);
    return ROOST_OK;
}
