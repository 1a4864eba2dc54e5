#include <roost/m2/checked.h>
#include <roost/m2/texture_build.h>

#include "blp.h"
#include "pixels.h"

#include <string.h>

#define HEADER_SPACE ((sizeof(roost_texture) + 63) & ~(size_t)63)

/* The first read. It holds the header and the palette, and costs a disk or an archive no more than they. */
#define HEAD_SIZE 4096U

/* Work between two yields. */
#define DECODE_PIECE 16384U /* pixels */
#define FILTER_PIECE 2048U  /* pixels */

typedef struct texture_builder {
    const rst_context *context;
    const rst_reader *file;
    rst_bytes head;
    rst_blp blp;
    roost_pixel_format format;
    roost_texture texture;
    uint8_t *bytes;              /* the texture's, while they may be written */
    const rst_blp_level *stored; /* the texture's levels that the file has */
    uint32_t stored_count;
} texture_builder;

/* Levels `first` up to `end` of the whole chain. */
typedef struct level_range {
    uint32_t first, end;
} level_range;

static level_range choose_levels(const rst_blp *blp, rst_texture_options options)
{
    level_range range = {0, options.complete_mips ? rst_full_level_count(blp->width, blp->height)
                                                  : blp->level_count};
    if (options.end_level && options.end_level < range.end)
        range.end = options.end_level;
    uint32_t side = blp->width > blp->height ? blp->width : blp->height;
    while (options.max_side && side >> range.first > options.max_side && range.first + 1 < range.end)
        range.first++;
    return range;
}

/* Lays out the builder's texture in a new block. */
static roost_texture *start_texture(texture_builder *builder, level_range range)
{
    const rst_blp *blp = &builder->blp;
    roost_texture *texture = &builder->texture;
    *texture = (roost_texture){
        .format = builder->format,
        .level_count = range.end - range.first,
        .has_alpha = blp->encoding == RST_BLP_PALETTE ? blp->alpha_bits : blp->format != ROOST_PIXELS_DXT1,
        .first_level = range.first,
        .full_width = blp->width,
        .full_height = blp->height,
    };
    for (uint32_t i = 0; i < texture->level_count; i++) {
        texture->levels[i] = rst_level_shape(texture->format, blp->width, blp->height, range.first + i);
        texture->levels[i].offset = texture->size;
        texture->size += texture->levels[i].size;
    }
    texture->width = texture->levels[0].width;
    texture->height = texture->levels[0].height;

    /* The system copies fastest when both sides lie alike in their cache lines. */
    size_t start = HEADER_SPACE + (blp->levels[range.first].offset & 60U);
    uint8_t *block = rst_checked_alloc(builder->context, builder->file->path, start + texture->size);
    if (!block)
        return NULL;
    texture->bytes = builder->bytes = block + start;
    return memcpy(block, texture, sizeof *texture);
}

static roost_code read_range(const texture_builder *builder, rst_blp_level range, uint8_t *target)
{
    size_t known = range.offset < builder->head.size ? builder->head.size - range.offset : 0;
    if (known > range.size)
        known = range.size;
    if (known)
        memcpy(target, builder->head.data + range.offset, known);
    return rst_reader_fill(builder->context, builder->file, range.offset + known, target + known,
                           range.size - known);
}

/* Puts the stored levels back to back. Those that lie so in the file are read together. */
static roost_code read_levels(const texture_builder *builder, uint8_t *target)
{
    roost_code code = ROOST_OK;
    for (uint32_t i = 0; !code && i < builder->stored_count;) {
        rst_blp_level run = builder->stored[i++];
        while (i < builder->stored_count && builder->stored[i].offset == run.offset + run.size)
            run.size += builder->stored[i++].size;
        code = read_range(builder, run, target);
        target += run.size;
    }
    return code;
}

static size_t stored_size(const texture_builder *builder)
{
    size_t size = 0;
    for (uint32_t i = 0; i < builder->stored_count; i++)
        size += builder->stored[i].size;
    return size;
}

/* A short level repeats its last block, so those after it move up. */
static void fill_short_levels(const texture_builder *builder)
{
    uint32_t block = rst_dxt_block_size(builder->format);
    const uint8_t *source = builder->bytes + stored_size(builder);
    for (uint32_t i = builder->stored_count; i-- > 0;) {
        const roost_texture_level *level = &builder->texture.levels[i];
        uint8_t *target = builder->bytes + level->offset;
        uint32_t size = builder->stored[i].size;
        source -= size;
        if (target != source)
            memmove(target, source, size);
        for (; size < level->size; size += block)
            memcpy(target + size, target + size - block, block);
    }
}

/* Steps to the next band of about `pixels`, starting from a zeroed one. */
static bool next_band(rst_band *band, rst_image image, uint32_t pixels)
{
    uint32_t rows = (pixels / image.width + 4) & ~3U;
    band->first = band->end;
    band->end = image.height - band->first < rows ? image.height : band->first + rows;
    return band->first < band->end;
}

static rst_image image_at(void *pixels, const roost_texture_level *level)
{
    return (rst_image){pixels, level->width, level->height};
}

/* `source` is a level in the file's encoding. */
static roost_code decode_level(const texture_builder *builder, rst_bytes source, rst_image image)
{
    const rst_blp *blp = &builder->blp;
    for (rst_band band = {0}; next_band(&band, image, DECODE_PIECE);) {
        if (band.first && rst_checked_proceed(builder->context, builder->file->path))
            return ROOST_CANCELLED;
        if (blp->encoding == RST_BLP_DXT)
            rst_dxt_decode(image, band, blp->format, source.data, (uint32_t)source.size);
        else if (blp->encoding == RST_BLP_BGRA)
            rst_swap_bgra(image, band, source.data);
        else
            rst_expand_palette(image, band, source.data, builder->head.data + RST_BLP_PALETTE_OFFSET,
                               blp->alpha_bits);
    }
    return ROOST_OK;
}

/* `source` holds the stored levels back to back. */
static roost_code decode_levels(const texture_builder *builder, uint8_t *source)
{
    roost_code code = ROOST_OK;
    for (uint32_t i = 0; !code && i < builder->stored_count; source += builder->stored[i++].size) {
        const roost_texture_level *level = &builder->texture.levels[i];
        code = decode_level(builder, (rst_bytes){source, builder->stored[i].size},
                            image_at(builder->bytes + level->offset, level));
    }
    return code;
}

static roost_code load_stored_levels(const texture_builder *builder)
{
    const rst_context *context = builder->context;
    bool stays_dxt = builder->format != ROOST_PIXELS_RGBA8;
    bool is_in_place = stays_dxt || builder->blp.encoding == RST_BLP_BGRA;
    uint8_t *source =
        is_in_place ? builder->bytes : rst_checked_alloc(context, builder->file->path, stored_size(builder));
    roost_code code = source ? read_levels(builder, source) : ROOST_NO_MEMORY;
    if (!code && stays_dxt)
        fill_short_levels(builder);
    else if (!code)
        code = decode_levels(builder, source);
    if (!is_in_place)
        context->free(context->user, source);
    return code;
}

/* Makes the levels that the file lacks. `larger` is the last that it has, with room for theirs after it. */
static roost_code add_levels(const texture_builder *builder, rst_image larger)
{
    const roost_texture *texture = &builder->texture;
    for (uint32_t i = builder->stored_count; i < texture->level_count; i++) {
        rst_image image = image_at(larger.pixels + (size_t)larger.width * larger.height, &texture->levels[i]);
        for (rst_band band = {0}; next_band(&band, image, FILTER_PIECE);) {
            if (rst_checked_proceed(builder->context, builder->file->path))
                return ROOST_CANCELLED;
            rst_halve(image, band, larger);
            if (texture->format != ROOST_PIXELS_RGBA8)
                rst_dxt_encode(builder->bytes + texture->levels[i].offset, texture->format, image, band);
        }
        larger = image;
    }
    return ROOST_OK;
}

static roost_code complete_mips(const texture_builder *builder)
{
    const roost_texture *texture = &builder->texture;
    const roost_texture_level *last = &texture->levels[builder->stored_count - 1];
    if (texture->format == ROOST_PIXELS_RGBA8)
        return add_levels(builder, image_at(builder->bytes + last->offset, last));

    size_t pixels = 0;
    for (const roost_texture_level *level = last; level < texture->levels + texture->level_count; level++)
        pixels += (size_t)level->width * level->height;
    rst_image image = image_at(rst_checked_alloc(builder->context, builder->file->path, pixels * 4), last);
    if (!image.pixels)
        return ROOST_NO_MEMORY;
    roost_code code = decode_level(builder, (rst_bytes){builder->bytes + last->offset, last->size}, image);
    if (!code)
        code = add_levels(builder, image);
    builder->context->free(builder->context->user, image.pixels);
    return code;
}

/* The range starts with a level that the file has. */
static roost_code build(texture_builder *builder, level_range range, roost_texture **texture)
{
    uint32_t stored_end = range.end < builder->blp.level_count ? range.end : builder->blp.level_count;
    builder->stored = builder->blp.levels + range.first;
    builder->stored_count = stored_end - range.first;
    roost_texture *made = start_texture(builder, range);
    roost_code code = made ? load_stored_levels(builder) : ROOST_NO_MEMORY;
    if (!code && stored_end < range.end)
        code = complete_mips(builder);
    if (code)
        builder->context->free(builder->context->user, made);
    *texture = code ? NULL : made;
    return code;
}

/* Levels that the file lacks come from the last that it has, which is then left out. */
static roost_code build_made_levels(texture_builder *builder, level_range range, roost_texture **texture)
{
    roost_texture *longer;
    roost_code code = build(builder, (level_range){builder->blp.level_count - 1, range.end}, &longer);
    if (code)
        return code;
    *texture = start_texture(builder, range);
    if (*texture)
        memcpy(builder->bytes, longer->bytes + longer->size - builder->texture.size, builder->texture.size);
    builder->context->free(builder->context->user, longer);
    return *texture ? ROOST_OK : ROOST_NO_MEMORY;
}

roost_code rst_texture_read(const rst_context *context, const rst_reader *file, rst_texture_options options,
                            roost_texture **texture)
{
    *texture = NULL;
    _Alignas(64) uint8_t head[HEAD_SIZE];
    texture_builder builder = {context, file,
                               .head = {head, file->size < HEAD_SIZE ? file->size : HEAD_SIZE}};
    roost_code code = rst_reader_check_size(context, file);
    if (!code)
        code = rst_reader_fill(context, file, 0, head, builder.head.size);
    if (!code)
        code = rst_blp_parse(context, file, builder.head, &builder.blp);
    if (code)
        return code;
    builder.format = options.decode_dxt ? ROOST_PIXELS_RGBA8 : builder.blp.format;
    level_range range = choose_levels(&builder.blp, options);
    return range.first < builder.blp.level_count ? build(&builder, range, texture)
                                                 : build_made_levels(&builder, range, texture);
}
