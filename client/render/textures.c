#include "client/render/textures.h"

#include <stdlib.h>
#include <string.h>

#include "client/render/pattern.h"
#include "common/base/memory.h"

typedef struct {
    char *asset;
    GLint format;
    GLuint texture;
} image_t;

static bool uses(const frame_t *frame, const char *asset)
{
    for (uint32_t i = 0; frame && i < frame->pose->scene->asset_count; i++) {
        if (strcmp(frame->assets[i]->name, asset) == 0)
            return true;
    }
    return false;
}

void textures_keep_only(textures_t *textures, const frame_t *frame)
{
    image_t *images = BUFFER_ITEMS(&textures->images, image_t);
    size_t kept = 0;
    for (size_t i = 0; i < BUFFER_COUNT(&textures->images, image_t); i++) {
        if (uses(frame, images[i].asset)) {
            images[kept++] = images[i];
        } else {
            glDeleteTextures(1, &images[i].texture);
            free(images[i].asset);
        }
    }
    buffer_truncate(&textures->images, kept * sizeof *images);
}

void textures_free(textures_t *textures)
{
    textures_keep_only(textures, NULL);
    buffer_free(&textures->images);
    glDeleteTextures(PATTERN_COUNT, textures->patterns);
}

static void add_mipmaps(void)
{
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

static GLuint get_pattern(textures_t *textures, pattern_t pattern)
{
    if (!textures->patterns[pattern]) {
        uint8_t *pixels = pattern_paint(pattern);
        textures->patterns[pattern] = gl_new_texture(GL_REPEAT);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, PATTERN_SIZE, PATTERN_SIZE, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, pixels);
        add_mipmaps();
        free(pixels);
    }
    return textures->patterns[pattern];
}

static GLuint get_image(textures_t *textures, const char *asset, GLint format)
{
    const image_t *images = BUFFER_ITEMS(&textures->images, image_t);
    for (size_t i = 0; i < BUFFER_COUNT(&textures->images, image_t); i++) {
        if (images[i].format == format && strcmp(images[i].asset, asset) == 0)
            return images[i].texture;
    }
    image_t *image = BUFFER_PUSH(&textures->images, image_t);
    *image = (image_t){memory_copy(asset, strlen(asset)), format, gl_new_texture(GL_REPEAT)};
    textures->source.upload(textures->source.context, asset, format);
    add_mipmaps();
    return image->texture;
}

GLuint textures_get(textures_t *textures, const frame_t *frame, const look_t *look, map_t map)
{
    uint32_t asset = look->material.maps[map].asset;
    bool holds_color = map == MAP_COLOR || map == MAP_EMISSION;
    if (asset)
        return get_image(textures, frame->assets[asset - 1]->name,
                         holds_color ? GL_SRGB8_ALPHA8 : GL_RGBA8);
    return map == MAP_COLOR ? get_pattern(textures, look->pattern) : 0;
}
