/* The message that goes with a `false` result. */
#ifndef COMMON_BASE_FAILURE_H
#define COMMON_BASE_FAILURE_H

#include <stdbool.h>

typedef struct {
    char message[1024];
} failure_t;

/* Formats the message. It may quote anything that a user wrote: the result is valid UTF-8 on one
 * line, safe for a terminal and a WebSocket. An argument may be err->message itself. */
void failure_set(failure_t *err, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A macro, so that compilers and analysers see that the result is false. */
#define fail(err, ...) (failure_set(err, __VA_ARGS__), false)

#endif
