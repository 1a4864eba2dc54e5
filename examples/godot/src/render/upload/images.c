/* Textures as Godot's images. This runs on workers. */
#include "render/upload/upload.h"

#include <godot/Image.h>

#include <string.h>

#define DXT1_BLOCK_BYTES 8U
#define DXT3_BLOCK_BYTES 16U

/* Takes the bytes over. */
static roost_code add_image(render_upload *upload, uint32_t patch, uint32_t width, uint32_t height,
                            bool has_mips, int64_t format, gd_packed_byte_array *bytes, size_t size)
{
    gd_object *image = gd_Image_create_from_data(width, height, has_mips, format, *bytes);
    gd_free(bytes);
    bool is_made = image && !gd_Image_is_empty(image);
    upload_part *part = is_made ? upload_add_part(upload, patch, size) : NULL;
    if (part)
        part->image = image;
    else
        gd_unref(image);
    return part ? ROOST_OK : is_made ? ROOST_NO_MEMORY : ROOST_UNSUPPORTED;
}

/* Godot's DXT1 has no alpha, so a block that may have some becomes DXT3. Its colour halfway between the two
 * ends moves to a third of the way, and clear texels take that colour in place of black. */
static void widen_block(const uint8_t *block, uint8_t *out)
{
    memset(out, 0xFF, DXT1_BLOCK_BYTES);
    memcpy(out + DXT1_BLOCK_BYTES, block, DXT1_BLOCK_BYTES);
    if ((block[0] | block[1] << 8) > (block[2] | block[3] << 8))
        return;
    for (unsigned texel = 0; texel < 16; texel++) {
        unsigned shift = texel % 4 * 2;
        if ((block[4 + texel / 4] >> shift & 3) == 3) {
            out[texel / 2] &= texel % 2 ? 0x0F : 0xF0;
            out[DXT1_BLOCK_BYTES + 4 + texel / 4] ^= (uint8_t)(1U << shift);
        }
    }
}

static roost_code convert_color(render_upload *upload, const roost_texture *texture)
{
    static const int64_t formats[] = {[ROOST_PIXELS_RGBA8] = GD_Image_FORMAT_RGBA8,
                                      [ROOST_PIXELS_DXT1] = GD_Image_FORMAT_DXT1,
                                      [ROOST_PIXELS_DXT1A] = GD_Image_FORMAT_DXT3,
                                      [ROOST_PIXELS_DXT3] = GD_Image_FORMAT_DXT3,
                                      [ROOST_PIXELS_DXT5] = GD_Image_FORMAT_DXT5};
    if (texture->format > ROOST_PIXELS_DXT5)
        return ROOST_UNSUPPORTED;
    bool widens = texture->format == ROOST_PIXELS_DXT1A;
    size_t size = (size_t)texture->size * (widens ? 2 : 1);
    gd_packed_byte_array bytes = {0};
    uint8_t *out = bytes_resize(&bytes, size);
    if (!out)
        return ROOST_NO_MEMORY;
    if (widens)
        for (size_t block = 0; block < size / DXT3_BLOCK_BYTES; block++)
            widen_block(texture->bytes + block * DXT1_BLOCK_BYTES, out + block * DXT3_BLOCK_BYTES);
    else
        memcpy(out, texture->bytes, size);
    return add_image(upload, 0, texture->width, texture->height, texture->level_count > 1,
                     formats[texture->format], &bytes, size);
}

/* A patch with neither blending nor shadow needs no image. */
static roost_code convert_blend_patch(render_upload *upload, const roost_texture *blend, uint32_t patch)
{
    size_t side = blend->width / PATCH_SIDE, row_size = side * 4, stride = blend->levels[0].row_size;
    const uint8_t *corner = blend->bytes + patch / PATCH_SIDE * side * stride + patch % PATCH_SIDE * row_size;
    bool is_empty = true;
    for (const uint8_t *row = corner; is_empty && row < corner + side * stride; row += stride)
        is_empty = !row[0] && memcmp(row, row + 1, row_size - 1) == 0;
    if (is_empty)
        return ROOST_OK;
    gd_packed_byte_array bytes = {0};
    uint8_t *out = bytes_resize(&bytes, side * row_size);
    if (!out)
        return ROOST_NO_MEMORY;
    for (size_t y = 0; y < side; y++)
        memcpy(out + y * row_size, corner + y * stride, row_size);
    return add_image(upload, patch, (uint32_t)side, (uint32_t)side, false, GD_Image_FORMAT_RGBA8, &bytes,
                     side * row_size);
}

roost_code texture_convert(render_upload *upload, const roost_texture_info *info)
{
    if (!info->is_blend)
        return convert_color(upload, info->texture);
    roost_code code = ROOST_OK;
    for (uint32_t patch = 0; patch < PATCHES && info->texture->width >= PATCH_SIDE && !code; patch++)
        code = convert_blend_patch(upload, info->texture, patch);
    return code;
}
