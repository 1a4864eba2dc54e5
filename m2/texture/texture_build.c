#include <roost/m2/checked.h>
#include <roost/m2/texture_build.h>

#include "blp.h"
#include "pixels.h"

#include <string.h>

#define HEADER_SPACE ((sizeof(roost_texture) + 15) & ~(size_t)15)

/* Work between two yields. */
#define COPY_PIECE 131072U  /* bytes */
#define DECODE_PIECE 16384U /* pixels */
#define FILTER_PIECE 2048U  /* pixels */

typedef struct texture_builder {
    const rst_context *context;
    const char *path;
    rst_bytes file;
    rst_blp blp;
    roost_texture texture;
    uint8_t *bytes; /* the texture's, while they may be written */
} texture_builder;

static roost_texture lay_out(const rst_blp *blp, rst_texture_options options)
{
    bool stores_alpha = blp->encoding == RST_BLP_PALETTE ? blp->alpha_bits : blp->format != ROOST_PIXELS_DXT1;
    roost_texture texture = {
        .format = options.decode_dxt ? ROOST_PIXELS_RGBA8 : blp->format,
        .width = blp->width,
        .height = blp->height,
        .level_count =
            options.complete_mips ? rst_full_level_count(blp->width, blp->height) : blp->level_count,
        .has_alpha = stores_alpha,
    };
    for (uint32_t i = 0; i < texture.level_count; i++) {
        texture.levels[i] = rst_level_shape(texture.format, texture.width, texture.height, i);
        texture.levels[i].offset = texture.size;
        texture.size += texture.levels[i].size;
    }
    return texture;
}

/* Whether DXT levels can be moved, in order, to follow `start` in the file's own block. */
static bool fits_in_file(const texture_builder *builder, size_t start)
{
    if (start < HEADER_SPACE || start + builder->texture.size > builder->file.size)
        return false;
    for (uint32_t i = 0; i < builder->blp.level_count; i++) {
        /* Unless a level moves down or stays, an earlier one may have been written over it. */
        if (start + builder->texture.levels[i].offset > builder->blp.levels[i].offset)
            return false;
    }
    return true;
}

/* Where the levels will start in the file's block, or 0 if they need another. The first choice moves
 * nothing; the second uses the idle palette as room for levels that must grow. */
static size_t start_in_file(const texture_builder *builder)
{
    if (builder->texture.format == ROOST_PIXELS_RGBA8)
        return 0;
    size_t stored_start = builder->blp.levels[0].offset;
    if (stored_start % 4 == 0 && fits_in_file(builder, stored_start))
        return stored_start;
    return fits_in_file(builder, HEADER_SPACE) ? HEADER_SPACE : 0;
}

static roost_code move_level(const texture_builder *builder, uint32_t index)
{
    rst_blp_level stored = builder->blp.levels[index];
    const roost_texture_level *level = &builder->texture.levels[index];
    const uint8_t *source = builder->file.data + stored.offset;
    uint8_t *target = builder->bytes + level->offset;
    for (uint32_t done = 0; target != source && done < stored.size; done += COPY_PIECE) {
        if (done && rst_checked_proceed(builder->context, builder->path))
            return ROOST_CANCELLED;
        memmove(target + done, source + done,
                stored.size - done < COPY_PIECE ? stored.size - done : COPY_PIECE);
    }
    uint32_t block = rst_dxt_block_size(builder->texture.format);
    for (uint32_t end = stored.size; end < level->size; end += block)
        memcpy(target + end, target + end - block, block);
    return ROOST_OK;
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
        if (band.first && rst_checked_proceed(builder->context, builder->path))
            return ROOST_CANCELLED;
        if (blp->encoding == RST_BLP_DXT)
            rst_dxt_decode(image, band, blp->format, source.data, (uint32_t)source.size);
        else if (blp->encoding == RST_BLP_BGRA)
            rst_swap_bgra(image, band, source.data);
        else
            rst_expand_palette(image, band, source.data, builder->file.data + RST_BLP_PALETTE_OFFSET,
                               blp->alpha_bits);
    }
    return ROOST_OK;
}

static roost_code adopt_level(const texture_builder *builder, uint32_t index)
{
    if (builder->texture.format != ROOST_PIXELS_RGBA8)
        return move_level(builder, index);
    rst_blp_level stored = builder->blp.levels[index];
    const roost_texture_level *level = &builder->texture.levels[index];
    return decode_level(builder, (rst_bytes){builder->file.data + stored.offset, stored.size},
                        image_at(builder->bytes + level->offset, level));
}

/* Makes the levels that the file lacks. `larger` is the last that it has, with room for theirs after it. */
static roost_code add_levels(const texture_builder *builder, rst_image larger)
{
    const roost_texture *texture = &builder->texture;
    for (uint32_t i = builder->blp.level_count; i < texture->level_count; i++) {
        rst_image image = image_at(larger.pixels + (size_t)larger.width * larger.height, &texture->levels[i]);
        for (rst_band band = {0}; next_band(&band, image, FILTER_PIECE);) {
            if (rst_checked_proceed(builder->context, builder->path))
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
    const roost_texture_level *last = &texture->levels[builder->blp.level_count - 1];
    if (texture->format == ROOST_PIXELS_RGBA8)
        return add_levels(builder, image_at(builder->bytes + last->offset, last));

    size_t pixels = 0;
    for (const roost_texture_level *level = last; level < texture->levels + texture->level_count; level++)
        pixels += (size_t)level->width * level->height;
    rst_image image = image_at(rst_checked_alloc(builder->context, builder->path, pixels * 4), last);
    if (!image.pixels)
        return ROOST_NO_MEMORY;
    roost_code code = decode_level(builder, (rst_bytes){builder->bytes + last->offset, last->size}, image);
    if (!code)
        code = add_levels(builder, image);
    builder->context->free(builder->context->user, image.pixels);
    return code;
}

/* Leaves in `block` the file's own, a new one or NULL, whatever the outcome. */
static roost_code build(texture_builder *builder, rst_texture_options options, uint8_t **block)
{
    roost_code code = rst_blp_read(builder->context, builder->path, builder->file, &builder->blp);
    if (code)
        return code;
    builder->texture = lay_out(&builder->blp, options);
    size_t start = start_in_file(builder);
    *block = start ? builder->file.data
                   : rst_checked_alloc(builder->context, builder->path, HEADER_SPACE + builder->texture.size);
    if (!*block)
        return ROOST_NO_MEMORY;
    builder->texture.bytes = builder->bytes = *block + (start ? start : HEADER_SPACE);
    for (uint32_t i = 0; !code && i < builder->blp.level_count; i++)
        code = adopt_level(builder, i);
    if (!code && builder->blp.level_count < builder->texture.level_count)
        code = complete_mips(builder);
    return code;
}

roost_code rst_texture_build(const rst_context *context, const char *path, rst_bytes file,
                             rst_texture_options options, roost_texture **texture)
{
    texture_builder builder = {.context = context, .path = path, .file = file};
    uint8_t *block = NULL;
    roost_code code = build(&builder, options, &block);
    if (block != file.data)
        context->free(context->user, file.data);
    if (code)
        context->free(context->user, block);
    *texture = code ? NULL : memcpy(block, &builder.texture, sizeof builder.texture);
    return code;
}
