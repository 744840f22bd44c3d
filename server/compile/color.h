/* Colours as a scene file spells them. All are sRGB, from 0 to 1. */
#ifndef SERVER_COMPILE_COLOR_H
#define SERVER_COMPILE_COLOR_H

#include "server/compile/compiler.h"

/* "#d9a441", "#fa0", a CSS name, [red, green, blue] or {"hue", "saturation", "lightness"}. */
bool read_color(compiler_t *compiler, const json_t *value, expr_t out[3]);

/* From 0 to 1. A formula may stray, and is clamped; a number that does is a mistake, such as 255.
 */
bool read_level(compiler_t *compiler, const json_t *value, expr_t *out);

bool read_constant_color(compiler_t *compiler, const json_t *value, float out[3]);

#endif
