/* The window, its OpenGL context, and the anti-aliased framebuffer that the scene is drawn in. */
#ifndef CLIENT_NATIVE_WINDOW_H
#define CLIENT_NATIVE_WINDOW_H

#include <SDL.h>

#include "client/render/gl.h"
#include "common/base/failure.h"

typedef struct {
    int width, height;
    int monitor; /* from 0 */
    bool fullscreen;
    bool unseen; /* only for a screenshot: it needs no display, and has exactly this size */
} window_options_t;

typedef struct {
    SDL_Window *handle;
    SDL_GLContext context;
    bool unseen;
    int width, height; /* in pixels, which on a high-DPI screen are not the window's units */
    GLuint scene;      /* multisampled */
    GLuint resolved;   /* what overlays are drawn on, and what is shown or saved */
    GLuint renderbuffers[3];
} window_t;

/* Free the window whether or not this succeeds. */
bool window_open(window_t *window, const window_options_t *options, failure_t *err);
void window_close(window_t *window);

/* Follows the window's size. Returns whether it has changed. */
bool window_fit(window_t *window);

/* Resolves the scene, and leaves the result bound. */
void window_resolve(const window_t *window);

void window_show(const window_t *window);
bool window_save(const window_t *window, const char *path, failure_t *err);

bool window_is_fullscreen(const window_t *window);
void window_set_fullscreen(const window_t *window, bool on);

/* Seconds between the display's frames. */
double window_frame_interval(const window_t *window);

#endif
