#include "client/render/gl.h"

#include "common/base/embedded.h"

extern const embedded_t embedded_shaders[];

static const char *source(const char *file)
{
    return embedded_find(embedded_shaders, file)->bytes;
}

static GLuint attach(GLuint program, GLenum kind, const char *file)
{
    const char *pieces[] = {GLSL_PREAMBLE, source("common.glsl"),
                            kind == GL_VERTEX_SHADER ? source("placed.glsl") : source("lit.glsl"),
                            source(file)};
    GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 4, pieces, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    return shader;
}

GLuint gl_build_program(const char *vertex_file, const char *fragment_file, char log[GL_LOG_BYTES])
{
    GLuint program = glCreateProgram();
    GLuint shaders[] = {attach(program, GL_VERTEX_SHADER, vertex_file),
                        attach(program, GL_FRAGMENT_SHADER, fragment_file)};
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);

    log[0] = '\0';
    for (int i = 0; i < 2; i++) {
        if (!linked && !log[0])
            glGetShaderInfoLog(shaders[i], GL_LOG_BYTES, NULL, log);
        glDeleteShader(shaders[i]);
    }
    if (linked)
        return program;
    if (!log[0])
        glGetProgramInfoLog(program, GL_LOG_BYTES, NULL, log);
    glDeleteProgram(program);
    return 0;
}

GLuint gl_new_texture(GLint wrap)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
    return texture;
}
