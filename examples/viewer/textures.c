#include "textures.h"

#include <stdlib.h>

/* One OpenGL texture. */
typedef struct gpu_image {
    GLuint name; /* 0 for none */
    uint32_t bytes;
} gpu_image;

/* A part of a file's mip chain. Its image has the finest level as level 0, and is replaced when that
 * changes: Mesa allocates from level 0 down whatever GL_TEXTURE_BASE_LEVEL says, and never shrinks. */
typedef struct gpu_texture {
    gpu_image image;
    gpu_image finer; /* while it is being filled with more detail */
    roost_pixel_format format;
    uint32_t full_width, full_height; /* with strips, those of one */
    uint32_t first_level, end_level;  /* of `image`, in the whole chain */
    /* A blend image has these in place of `image`. A driver may clear what it allocates, which for the whole
     * 4 MB takes twice a frame's budget, in one call that cannot be sliced. */
    uint32_t strip_count;
    gpu_image strips[];
} gpu_texture;

static const struct {
    GLenum name;
    uint32_t block_side, block_bytes;
} formats[] = {
    [ROOST_PIXELS_RGBA8] = {GL_RGBA8, 1, 4},
    [ROOST_PIXELS_DXT1] = {GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 4, 8},
    [ROOST_PIXELS_DXT1A] = {GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, 4, 8},
    [ROOST_PIXELS_DXT3] = {GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, 4, 16},
    [ROOST_PIXELS_DXT5] = {GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, 4, 16},
};

static uint64_t held_bytes;

static gpu_texture *texture_of(roost_object object)
{
    return (gpu_texture *)(uintptr_t)object;
}

static uint32_t side_at(uint32_t full_side, uint32_t level)
{
    return full_side >> level ? full_side >> level : 1;
}

static void free_image(gpu_image *image)
{
    glDeleteTextures(1, &image->name);
    held_bytes -= image->bytes;
    *image = (gpu_image){0};
}

/* Makes room in an empty image for the texture's levels from `first_level` on. */
static bool allocate_image(gpu_image *image, const gpu_texture *texture, uint32_t first_level)
{
    uint32_t block = formats[texture->format].block_side;
    glGenTextures(1, &image->name);
    glBindTexture(GL_TEXTURE_2D, image->name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, (GLint)(texture->end_level - first_level) - 1);
    for (uint32_t level = first_level; level < texture->end_level; level++) {
        uint32_t width = side_at(texture->full_width, level), height = side_at(texture->full_height, level);
        glTexImage2D(GL_TEXTURE_2D, (GLint)(level - first_level), (GLint)formats[texture->format].name,
                     (GLsizei)width, (GLsizei)height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        uint32_t blocks = (width + block - 1) / block * ((height + block - 1) / block);
        image->bytes += blocks * formats[texture->format].block_bytes;
    }
    held_bytes += image->bytes;
    if (glGetError() != GL_NO_ERROR)
        free_image(image);
    return image->name != 0;
}

static void destroy_texture(void *user, roost_object object)
{
    gpu_texture *texture = texture_of(object);
    free_image(&texture->image);
    free_image(&texture->finer);
    for (uint32_t i = 0; i < texture->strip_count; i++)
        free_image(&texture->strips[i]);
    free(texture);
}

static roost_code create_texture(void *user, const roost_texture_info *info, roost_object *object)
{
    const roost_texture *from = info->texture;
    uint32_t strip_count = info->is_blend && from->height > 1 ? CHUNKS_IN_A_ROW : 0;
    gpu_texture *texture = calloc(1, sizeof *texture + strip_count * sizeof(gpu_image));
    if (!texture)
        return ROOST_NO_MEMORY;
    *object = (uintptr_t)texture;
    texture->format = from->format;
    texture->full_width = from->full_width;
    texture->full_height = from->full_height;
    texture->first_level = from->first_level;
    texture->end_level = from->first_level + from->level_count;
    texture->strip_count = strip_count;
    if (strip_count) {
        texture->full_height /= strip_count;
    } else if (!allocate_image(&texture->image, texture, from->first_level)) {
        free(texture);
        return ROOST_RENDERER_FAILED;
    }
    return ROOST_OK;
}

/* Each strip is allocated when its first row arrives. */
static roost_code fill_strips(gpu_texture *blend, const roost_texture_slice *slice)
{
    uint32_t height = blend->full_height;
    for (uint32_t done = 0, rows; done < slice->height; done += rows) {
        gpu_image *strip = &blend->strips[(slice->y + done) / height];
        uint32_t y = (slice->y + done) % height;
        rows = slice->height - done < height - y ? slice->height - done : height - y;
        if (!strip->name && !allocate_image(strip, blend, 0))
            return ROOST_RENDERER_FAILED;
        glBindTexture(GL_TEXTURE_2D, strip->name);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, (GLint)y, (GLsizei)slice->width, (GLsizei)rows, GL_RGBA,
                        GL_UNSIGNED_BYTE, (const uint8_t *)slice->bytes + (size_t)done * slice->width * 4);
    }
    return ROOST_OK;
}

static roost_code fill_texture(void *user, roost_object object, const roost_texture_slice *slice)
{
    gpu_texture *texture = texture_of(object);
    if (texture->strip_count)
        return fill_strips(texture, slice);
    gpu_image *image = slice->first_level < texture->first_level ? &texture->finer : &texture->image;
    if (!image->name && !allocate_image(image, texture, slice->first_level))
        return ROOST_RENDERER_FAILED;
    GLint level = (GLint)slice->level, y = (GLint)slice->y;
    GLsizei width = (GLsizei)slice->width, height = (GLsizei)slice->height;
    glBindTexture(GL_TEXTURE_2D, image->name);
    if (slice->format == ROOST_PIXELS_RGBA8)
        glTexSubImage2D(GL_TEXTURE_2D, level, 0, y, width, height, GL_RGBA, GL_UNSIGNED_BYTE, slice->bytes);
    else
        glCompressedTexSubImage2D(GL_TEXTURE_2D, level, 0, y, width, height, formats[slice->format].name,
                                  (GLsizei)slice->size, slice->bytes);
    return ROOST_OK;
}

/* Copies the levels that stay into an image that starts at `first_level`, and frees the old one. */
static void set_base_level(void *user, roost_object object, uint32_t first_level)
{
    gpu_texture *texture = texture_of(object);
    gpu_image next = texture->finer;
    texture->finer = (gpu_image){0};
    if (first_level >= texture->first_level) {
        free_image(&next); /* what a failed change has left */
        if (first_level == texture->first_level || !allocate_image(&next, texture, first_level))
            return;
    }
    uint32_t first_shared = first_level > texture->first_level ? first_level : texture->first_level;
    for (uint32_t level = first_shared; level < texture->end_level; level++)
        glCopyImageSubData(texture->image.name, GL_TEXTURE_2D, (GLint)(level - texture->first_level), 0, 0, 0,
                           next.name, GL_TEXTURE_2D, (GLint)(level - first_level), 0, 0, 0,
                           (GLsizei)side_at(texture->full_width, level),
                           (GLsizei)side_at(texture->full_height, level), 1);
    free_image(&texture->image);
    texture->image = next;
    texture->first_level = first_level;
}

/* For a driver that cannot copy between textures. */
static void swap_textures(void *user, roost_object object, roost_object replacement)
{
    gpu_texture old = *texture_of(object);
    *texture_of(object) = *texture_of(replacement);
    *texture_of(replacement) = old;
}

void textures_add_callbacks(roost_renderer *renderer)
{
    renderer->create_texture = create_texture;
    renderer->fill_texture = fill_texture;
    renderer->destroy_texture = destroy_texture;
    renderer->set_base_level = epoxy_has_gl_extension("GL_ARB_copy_image") ? set_base_level : NULL;
    renderer->swap_textures = swap_textures;
}

uint64_t textures_held_bytes(void)
{
    return held_bytes;
}

GLuint texture_name(roost_object texture)
{
    return texture_of(texture)->image.name;
}

GLuint texture_strip_name(roost_object blend, uint32_t row)
{
    const gpu_texture *texture = texture_of(blend);
    return texture->strip_count ? texture->strips[row].name : texture->image.name;
}
