/* The window and its OpenGL context. A call that fails has printed why, in one line. */
#ifndef VIEWER_WINDOW_H
#define VIEWER_WINDOW_H

#include "options.h"

#include <SDL.h>

typedef struct window {
    SDL_Window *handle;
    SDL_GLContext context;
} window;

/* For a screenshot it stays hidden, and drawing goes to a framebuffer of the size asked for. */
bool window_open(window *screen, const options *wishes);

/* Also after a failed open. Every OpenGL object goes with the context. */
void window_close(window *screen);

/* Saves what has been drawn. */
bool window_save_png(const char *file, int width, int height);

/* Of what has been drawn: equal pictures give equal numbers. */
uint64_t window_hash_pixels(int width, int height);

#endif
