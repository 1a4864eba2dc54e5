#include "window.h"

#include <epoxy/gl.h>
#include <errno.h>
#include <roost/jobs/program.h>
#include <stb_ds.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool has_variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value;
}

/* On Linux, left to itself, SDL falls back to a window that nobody can see. */
static bool choose_driver(bool needs_display)
{
    if (has_variable("SDL_VIDEODRIVER") || strcmp(SDL_GetPlatform(), "Linux") != 0)
        return true;
    const char *driver = has_variable("DISPLAY")           ? "x11"
                         : has_variable("WAYLAND_DISPLAY") ? "wayland"
                         : needs_display                   ? NULL
                                                           : "offscreen";
    return driver && SDL_setenv("SDL_VIDEODRIVER", driver, 1) == 0;
}

static void attach_storage(GLenum attachment, GLenum format, int width, int height)
{
    GLuint storage;
    glGenRenderbuffers(1, &storage);
    glBindRenderbuffer(GL_RENDERBUFFER, storage);
    glRenderbufferStorage(GL_RENDERBUFFER, format, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, storage);
}

/* The pixels of a hidden window are undefined. */
static bool draw_to_framebuffer(int width, int height)
{
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach_storage(GL_COLOR_ATTACHMENT0, GL_RGBA8, width, height);
    attach_storage(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, width, height);
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ||
           complain(false, "--size: OpenGL cannot draw %dx%d pixels", width, height);
}

bool window_open(window *screen, const options *wishes)
{
    bool is_hidden = wishes->screenshot || wishes->script;
    bool is_interactive = !is_hidden && wishes->measure == MEASURE_NOTHING;
    if (!choose_driver(is_interactive))
        return complain(false,
                        "no display: DISPLAY and WAYLAND_DISPLAY are not set; --screenshot needs none");
    SDL_SetMainReady();
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return complain(false, "no display: %s", SDL_GetError());
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    screen->handle = SDL_CreateWindow(
        "Roost", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, wishes->width, wishes->height,
        SDL_WINDOW_OPENGL | (is_hidden ? SDL_WINDOW_HIDDEN : SDL_WINDOW_RESIZABLE));
    screen->context = screen->handle ? SDL_GL_CreateContext(screen->handle) : NULL;
    if (!screen->context)
        return complain(false, "no OpenGL 3.3: %s", SDL_GetError());
    SDL_GL_SetSwapInterval(is_interactive);
    return !is_hidden || draw_to_framebuffer(wishes->width, wishes->height);
}

void window_close(window *screen)
{
    if (screen->context)
        SDL_GL_DeleteContext(screen->context);
    if (screen->handle)
        SDL_DestroyWindow(screen->handle);
    SDL_Quit();
}

/* RGB, from the bottom row up; the caller frees them. */
static void *read_pixels(int width, int height)
{
    void *pixels = or_exit(malloc((size_t)width * (size_t)height * 3));
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    return pixels;
}

uint64_t window_hash_pixels(int width, int height)
{
    void *pixels = read_pixels(width, height);
    uint64_t hash = stbds_hash_bytes(pixels, (size_t)width * (size_t)height * 3, 0);
    free(pixels);
    return hash;
}

static void write_bytes(void *file, void *bytes, int size)
{
    fwrite(bytes, 1, (size_t)size, file);
}

bool window_save_png(const char *file, int width, int height)
{
    FILE *out = rst_os_fopen(file, "wb");
    if (!out)
        return complain(false, "%s: %s", file, strerror(errno));
    void *pixels = read_pixels(width, height);
    stbi_flip_vertically_on_write(true);
    /* Through a stream of our own, because stbi_write_png reports success on a full disk. */
    bool is_saved = stbi_write_png_to_func(write_bytes, out, width, height, 3, pixels, 0) && !ferror(out);
    free(pixels);
    return (fclose(out) == 0 && is_saved) || complain(false, "%s: %s", file, strerror(errno));
}
