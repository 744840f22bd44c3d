/* Marks a function that the page calls. */
#ifndef CLIENT_WEB_EXPORT_H
#define CLIENT_WEB_EXPORT_H

#include <emscripten.h>

#define EXPORT EMSCRIPTEN_KEEPALIVE

#endif
