/* The window, its OpenGL context, and the framebuffers that the scene is drawn in. */
#ifndef CLIENT_NATIVE_WINDOW_H
#define CLIENT_NATIVE_WINDOW_H

#include <SDL.h>

#include "client/native/governor.h"
#include "client/render/gl.h"
#include "common/base/failure.h"

typedef struct {
    int width, height;
    int monitor; /* from 0 */
    bool fullscreen;
    bool unseen; /* only for a screenshot: it needs no display, and has exactly this size */
} window_options_t;

typedef struct {
    GLuint framebuffer, color, depth;
    int width, height;
} canvas_t;

typedef struct {
    SDL_Window *handle;
    SDL_GLContext context;
    bool unseen;
    int width, height;     /* in pixels, which on a high-DPI screen are not the window's units */
    canvas_t fine, coarse; /* the scene is drawn on one or the other */
    canvas_t resolved;     /* the fine one, with one sample to a pixel */
} window_t;

/* Free the window whether or not this succeeds. */
bool window_open(window_t *window, const window_options_t *options, failure_t *err);
void window_close(window_t *window);

/* Follows the window's size. Returns whether it has changed. */
bool window_fit(window_t *window);

/* What to draw the scene on. */
const canvas_t *window_canvas(window_t *window, quality_t quality);

/* Brings it to the window's size, and leaves the result bound for overlays. */
void window_resolve(const window_t *window, const canvas_t *canvas);

void window_show(const window_t *window);
bool window_save(const window_t *window, const char *path, failure_t *err);

bool window_is_fullscreen(const window_t *window);
void window_set_fullscreen(const window_t *window, bool on);

/* Seconds between the display's frames. */
double window_frame_interval(const window_t *window);

#endif
