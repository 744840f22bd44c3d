/* Compiles what a presenter can change, and how: parameters, and the input bound to them. */
#ifndef SERVER_COMPILE_CONTROLS_H
#define SERVER_COMPILE_CONTROLS_H

#include "server/compile/compiler.h"

typedef struct {
    const json_t *params, *keys, *buttons, *drags, *wheel;
} controls_source_t;

/* Brings the parameters' names into scope, so that any formula may follow. */
bool declare_params(compiler_t *compiler, const json_t *params);

/* Needs the named formulas and the camera. */
bool compile_controls(compiler_t *compiler, const controls_source_t *source);

#endif
