/* Compiles how a scene is seen: the clock's and camera's channels, the light and the background. */
#ifndef SERVER_COMPILE_STAGING_H
#define SERVER_COMPILE_STAGING_H

#include "server/compile/compiler.h"

/* Sets up the fixed channels, with their usual values. */
void declare_fixed_channels(compiler_t *compiler);

bool compile_camera(compiler_t *compiler, const json_t *camera);
bool compile_lighting(compiler_t *compiler, const json_t *light, const json_t *background);

/* Measures the finished scene, and points the camera wherever the file did not. */
void frame_scene(compiled_t *compiled);

#endif
