#include "client/native/window.h"

#include <math.h>
#include <png.h>

#include "common/base/memory.h"

enum { SAMPLES = 4 };

static void attach(const canvas_t *canvas, GLuint *renderbuffer, GLenum attachment, GLenum format,
                   int samples)
{
    if (!*renderbuffer)
        glGenRenderbuffers(1, renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, *renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, canvas->width,
                                     canvas->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, *renderbuffer);
}

static bool size_canvas(canvas_t *canvas, int width, int height, int samples, bool with_depth)
{
    canvas->width = width;
    canvas->height = height;
    if (!canvas->framebuffer)
        glGenFramebuffers(1, &canvas->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffer);
    attach(canvas, &canvas->color, GL_COLOR_ATTACHMENT0, GL_RGBA8, samples);
    if (with_depth)
        attach(canvas, &canvas->depth, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, samples);
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

/* Our own framebuffers, because asking a window for multisampling can make it fail to open. */
static bool resize(window_t *window, int width, int height)
{
    window->width = width;
    window->height = height;
    return size_canvas(&window->resolved, width, height, 0, false) &&
           size_canvas(&window->fine, width, height, SAMPLES, true);
}

static bool start_video(bool unseen, failure_t *err)
{
    SDL_SetHint(SDL_HINT_VIDEO_MINIMIZE_ON_FOCUS_LOSS, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    /* Where there is no Wayland, looking for it prints an error. */
    if (!SDL_getenv("WAYLAND_DISPLAY"))
        SDL_SetHint(SDL_HINT_VIDEODRIVER, unseen ? "x11,offscreen" : "x11,kmsdrm,offscreen");
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return fail(err, "cannot use the display: %s", SDL_GetError());
    /* With no display, SDL carries on unseen without a word. */
    if (!unseen && SDL_strcmp(SDL_GetCurrentVideoDriver(), "offscreen") == 0 &&
        !SDL_getenv("SDL_VIDEODRIVER"))
        return fail(err, "there is no display to open a window on; --screenshot works without one");
    return true;
}

static GLADapiproc find_gl_function(const char *name)
{
    return (GLADapiproc)SDL_GL_GetProcAddress(name);
}

bool window_open(window_t *window, const window_options_t *options, failure_t *err)
{
    *window = (window_t){.unseen = options->unseen};
    if (!start_video(options->unseen, err))
        return false;
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);

    if (!options->unseen && options->monitor >= SDL_GetNumVideoDisplays())
        return fail(err, "--monitor: there are %d, counted from 0", SDL_GetNumVideoDisplays());
    int place =
        (int)(options->monitor > 0 ? SDL_WINDOWPOS_CENTERED_DISPLAY((unsigned)options->monitor)
                                   : SDL_WINDOWPOS_UNDEFINED);
    Uint32 flags = SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI;
    if (options->unseen || options->fullscreen)
        flags |= options->unseen ? SDL_WINDOW_HIDDEN : SDL_WINDOW_FULLSCREEN_DESKTOP;
    window->handle =
        SDL_CreateWindow("Scenecast", place, place, options->width, options->height, flags);
    window->context = window->handle ? SDL_GL_CreateContext(window->handle) : NULL;
    if (!window->context || !gladLoadGL(find_gl_function))
        return fail(err, "cannot start OpenGL 3.3: %s", SDL_GetError());
    SDL_GL_SetSwapInterval(1);

    return resize(window, options->width, options->height) ||
           fail(err, "this graphics driver cannot draw %dx%d", options->width, options->height);
}

void window_close(window_t *window)
{
    if (window->context)
        SDL_GL_DeleteContext(window->context);
    if (window->handle)
        SDL_DestroyWindow(window->handle);
    SDL_Quit();
}

bool window_fit(window_t *window)
{
    int width;
    int height;
    SDL_GL_GetDrawableSize(window->handle, &width, &height);
    if (window->unseen || width < 1 || height < 1 ||
        (width == window->width && height == window->height))
        return false;
    resize(window, width, height);
    return true;
}

const canvas_t *window_canvas(window_t *window, quality_t quality)
{
    if (quality.antialiased)
        return &window->fine;
    int width = (int)ceil(quality.scale * window->width);
    int height = (int)ceil(quality.scale * window->height);
    if (width != window->coarse.width || height != window->coarse.height)
        size_canvas(&window->coarse, width, height, 0, true);
    return &window->coarse;
}

static void copy(const window_t *window, const canvas_t *from, GLuint to)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, from->width, from->height, 0, 0, window->width, window->height,
                      GL_COLOR_BUFFER_BIT, from->width == window->width ? GL_NEAREST : GL_LINEAR);
    glBindFramebuffer(GL_FRAMEBUFFER, to);
}

void window_resolve(const window_t *window, const canvas_t *canvas)
{
    /* Samples can be resolved only into a framebuffer of the very same format. */
    if (canvas == &window->fine) {
        copy(window, canvas, window->resolved.framebuffer);
        canvas = &window->resolved;
    }
    if (!window->unseen)
        copy(window, canvas, 0);
    glViewport(0, 0, window->width, window->height);
}

void window_show(const window_t *window)
{
    SDL_GL_SwapWindow(window->handle);
}

bool window_save(const window_t *window, const char *path, failure_t *err)
{
    void *pixels = memory_alloc((size_t)window->width * (size_t)window->height, 4);
    glReadPixels(0, 0, window->width, window->height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    png_image picture = {.version = PNG_IMAGE_VERSION,
                         .width = (png_uint_32)window->width,
                         .height = (png_uint_32)window->height,
                         .format = PNG_FORMAT_RGBA,
                         .flags = PNG_IMAGE_FLAG_FAST};
    /* OpenGL's rows count from the bottom. */
    bool saved = png_image_write_to_file(&picture, path, false, pixels, -4 * window->width, NULL);
    free(pixels);
    return saved || fail(err, "cannot save %s: %s", path, picture.message);
}

bool window_is_fullscreen(const window_t *window)
{
    return SDL_GetWindowFlags(window->handle) & SDL_WINDOW_FULLSCREEN;
}

void window_set_fullscreen(const window_t *window, bool on)
{
    SDL_SetWindowFullscreen(window->handle, on ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

double window_frame_interval(const window_t *window)
{
    SDL_DisplayMode mode = {0};
    SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(window->handle), &mode);
    return 1.0 / (mode.refresh_rate > 0 ? mode.refresh_rate : 60);
}
