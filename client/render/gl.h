/* OpenGL 3.3 or WebGL2: the renderer keeps to what they share. */
#ifndef CLIENT_RENDER_GL_H
#define CLIENT_RENDER_GL_H

#ifdef __EMSCRIPTEN__
#include <GLES3/gl3.h>
#define GLSL_PREAMBLE "#version 300 es\nprecision highp float;precision highp sampler2DShadow;\n"
#else
#include <glad/gl.h>
#define GLSL_PREAMBLE "#version 330 core\n"
#endif

#include <stdint.h>

enum { GL_LOG_BYTES = 512 };

/* Builds a program from files in shaders/. Both follow common.glsl, and then placed.glsl or
 * lit.glsl. Returns 0 if the driver refuses it, after writing its reason to `log`. */
GLuint gl_build_program(const char *vertex_file, const char *fragment_file, char log[GL_LOG_BYTES]);

/* A new texture, left bound, with linear filtering. */
GLuint gl_new_texture(GLint wrap);

/* An offset into a buffer object, as OpenGL takes it. */
static inline const void *gl_offset(uintptr_t bytes)
{
    return (const void *)bytes; /* NOLINT(performance-no-int-to-ptr) */
}

#endif
