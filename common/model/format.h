/* The kinds of model file, by extension. */
#ifndef COMMON_MODEL_FORMAT_H
#define COMMON_MODEL_FORMAT_H

#include <string.h>
#include <strings.h>

typedef enum {
    FORMAT_GLB,
    FORMAT_GLTF,
    FORMAT_OBJ,
    FORMAT_STL,
    FORMAT_PLY,
    FORMAT_DAE,
    FORMAT_FBX,
    FORMAT_3MF,
    FORMAT_NONE,
} model_format_t;

enum { MODEL_MAX_FILE_BYTES = 512 << 20 };

#define MODEL_EXTENSIONS ".glb, .gltf, .obj, .stl, .ply, .dae, .fbx or .3mf"

static inline const char *model_format_extension(model_format_t format)
{
    static const char *const extensions[] = {".glb", ".gltf", ".obj", ".stl", ".ply",
                                             ".dae", ".fbx",  ".3mf", ""};
    return extensions[format];
}

static inline model_format_t model_format_of(const char *path)
{
    const char *dot = strrchr(path, '.');
    model_format_t format = FORMAT_GLB;
    while (format < FORMAT_NONE && !(dot && strcasecmp(dot, model_format_extension(format)) == 0))
        format++;
    return format;
}

#endif
