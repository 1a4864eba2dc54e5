#include "blp.h"

#include "pixels.h"

#include <string.h>

#define PALETTE_END (RST_BLP_PALETTE_OFFSET + 1024U)

typedef struct blp_header {
    char magic[4];
    uint32_t version;
    uint8_t encoding, alpha_bits, pixel_format, mips;
    uint32_t width, height;
    uint32_t offsets[RST_BLP_MAX_LEVELS], sizes[RST_BLP_MAX_LEVELS];
} blp_header;

_Static_assert(sizeof(blp_header) == RST_BLP_PALETTE_OFFSET, "the header is copied from the file");

static roost_code check_magic(rst_bytes file, const char *path, roost_error *error)
{
    if (file.size == 0)
        return rst_fail(error, ROOST_CORRUPT, "%s: header: the file is empty", path);
    if (file.size >= 4 && memcmp(file.data, "BLP2", 4) != 0) {
        const char *cause = memcmp(file.data, "BLP1", 4) == 0   ? "BLP1 is Warcraft III's format, not BLP2"
                            : memcmp(file.data, "PTCH", 4) == 0 ? "it is a patch delta, not a whole texture"
                                                                : "it is not a BLP2 texture";
        return rst_fail(error, ROOST_UNSUPPORTED, "%s: magic: %s", path, cause);
    }
    if (file.size < sizeof(blp_header))
        return rst_fail(error, ROOST_CORRUPT, "%s: header: cut off after %zu of %zu bytes", path, file.size,
                        sizeof(blp_header));
    return ROOST_OK;
}

static roost_code choose_dxt(const blp_header *header, const char *path, rst_blp *blp, roost_error *error)
{
    switch (header->pixel_format) {
    case 0:
        blp->format = blp->alpha_bits ? ROOST_PIXELS_DXT1A : ROOST_PIXELS_DXT1;
        return ROOST_OK;
    case 1:
        blp->format = ROOST_PIXELS_DXT3;
        return ROOST_OK;
    case 7:
        blp->format = ROOST_PIXELS_DXT5;
        return ROOST_OK;
    default:
        return rst_fail(error, ROOST_UNSUPPORTED,
                        "%s: pixel format: %u is not DXT1 (0), DXT3 (1) or DXT5 (7)", path,
                        header->pixel_format);
    }
}

static roost_code check_encoding(const blp_header *header, const char *path, rst_blp *blp, roost_error *error)
{
    if (header->version != 1)
        return rst_fail(error, ROOST_UNSUPPORTED, "%s: version: %u is not 1", path, header->version);
    if (header->encoding < RST_BLP_PALETTE || header->encoding > RST_BLP_BGRA)
        return rst_fail(error, ROOST_UNSUPPORTED, "%s: encoding: %u is not palette (1), DXT (2) or BGRA (3)",
                        path, header->encoding);
    blp->encoding = (rst_blp_encoding)header->encoding;
    blp->alpha_bits = header->alpha_bits & 15U; /* real files keep other things in the high bits */
    if (blp->encoding == RST_BLP_DXT)
        return choose_dxt(header, path, blp, error);
    uint32_t bits = blp->alpha_bits;
    if (blp->encoding == RST_BLP_PALETTE && bits != 0 && bits != 1 && bits != 4 && bits != 8)
        return rst_fail(error, ROOST_CORRUPT, "%s: alpha bits: %u is not 0, 1, 4 or 8", path, bits);
    return ROOST_OK;
}

static roost_code check_sides(const rst_blp *blp, const char *path, roost_error *error)
{
    if (blp->width == 0 || blp->height == 0)
        return rst_fail(error, ROOST_CORRUPT, "%s: size: %u x %u has no pixels", path, blp->width,
                        blp->height);
    if (blp->width > ROOST_MAX_TEXTURE_SIDE || blp->height > ROOST_MAX_TEXTURE_SIDE)
        return rst_fail(error, ROOST_OVER_LIMIT, "%s: texture side: %u x %u is over the limit of %u pixels",
                        path, blp->width, blp->height, ROOST_MAX_TEXTURE_SIDE);
    return ROOST_OK;
}

/* The bytes to read for a level: what its pixels need, unless it is one that may be short. */
static uint32_t size_to_read(const rst_blp *blp, uint32_t index, uint32_t stored)
{
    roost_texture_level level = rst_level_shape(blp->format, blp->width, blp->height, index);
    uint32_t pixels = level.width * level.height;
    if (blp->encoding == RST_BLP_PALETTE)
        return pixels + (pixels * blp->alpha_bits + 7) / 8;
    uint32_t block = rst_dxt_block_size(blp->format);
    bool may_be_short = blp->encoding == RST_BLP_DXT && (level.width < 4 || level.height < 4);
    return may_be_short && stored >= block && stored < level.size ? stored - stored % block : level.size;
}

static roost_code find_levels(const rst_context *context, const char *path, const blp_header *header,
                              size_t file_size, rst_blp *blp)
{
    uint32_t listed = header->mips & 15U ? rst_full_level_count(blp->width, blp->height) : 1;
    uint32_t data_start = blp->encoding == RST_BLP_PALETTE ? PALETTE_END : RST_BLP_PALETTE_OFFSET;
    for (uint32_t i = 0; i < listed; i++) {
        uint32_t stored = header->sizes[i];
        rst_blp_level level = {header->offsets[i], size_to_read(blp, i, stored)};
        bool is_listed = level.offset >= data_start && stored >= level.size;
        /* Converters end a chain with sizes that run past the file. Level 0 has to be tried regardless. */
        bool is_there = (uint64_t)level.offset + (i ? stored : level.size) <= file_size;
        if (i == 0 && !(is_listed && is_there))
            return rst_fail(context->error, ROOST_CORRUPT,
                            "%s: level 0: %s: it needs %u bytes, and lists %u at offset %u in a file of %zu",
                            path, is_listed ? "cut off" : "damaged", level.size, stored, level.offset,
                            file_size);
        if (is_listed && !is_there && stored == level.size) {
            rst_warn(context, ROOST_CORRUPT, "%s: level %u: cut off, so the mip chain ends before it", path,
                     i);
            rst_note_cut(context, listed - i);
        }
        if (!is_listed || !is_there)
            break;
        blp->levels[blp->level_count++] = level;
    }
    return ROOST_OK;
}

roost_code rst_blp_parse(const rst_context *context, const rst_reader *file, rst_bytes head, rst_blp *blp)
{
    const char *path = file->path;
    roost_code code = check_magic(head, path, context->error);
    if (code)
        return code;
    blp_header header;
    memcpy(&header, head.data, sizeof header);
    *blp = (rst_blp){.format = ROOST_PIXELS_RGBA8, .width = header.width, .height = header.height};
    code = check_encoding(&header, path, blp, context->error);
    if (!code)
        code = check_sides(blp, path, context->error);
    return code ? code : find_levels(context, path, &header, (size_t)file->size, blp);
}
