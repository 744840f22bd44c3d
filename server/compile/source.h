/* A scene file's text and its JSON, with messages that point back into the text. */
#ifndef SERVER_COMPILE_SOURCE_H
#define SERVER_COMPILE_SOURCE_H

#include "common/base/failure.h"
#include "common/base/json.h"

enum { SOURCE_MAX_BYTES = 32 << 20 };

typedef struct {
    const char *name;     /* for messages; borrowed */
    const char *original; /* borrowed */
    char *text;           /* cleaned, with everything in its original place */
    json_t *root;
} source_t;

/* Which part of a value a message is about. A place from 0 up is a byte within a string. */
enum { SOURCE_AT_VALUE = -1, SOURCE_AT_KEY = -2 };

/* Free the source whether or not this succeeds. */
bool source_parse(source_t *source, const char *name, const char *bytes, size_t size,
                  failure_t *err);
void source_free(source_t *source);

/* Puts "FILE:LINE:COLUMN: field: " before the message. */
void source_place(const source_t *source, const json_t *value, long place, failure_t *message);

#endif
