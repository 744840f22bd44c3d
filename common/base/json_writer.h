/* Writes JSON straight into a buffer. Commas are added where they belong. `key` names the member
 * in an object, and is NULL in an array or at the top. A byte that is not UTF-8 becomes '?'. */
#ifndef COMMON_BASE_JSON_WRITER_H
#define COMMON_BASE_JSON_WRITER_H

#include <stdbool.h>

#include "common/base/buffer.h"

enum { JSON_FLOAT_DIGITS = 7, JSON_DOUBLE_DIGITS = 15 };

/* Empties the buffer, then opens an object whose first member is "type". */
void json_begin_message(buffer_t *out, const char *type);

void json_begin_object(buffer_t *out, const char *key);
void json_end_object(buffer_t *out);
void json_begin_array(buffer_t *out, const char *key);
void json_end_array(buffer_t *out);

void json_put_bool(buffer_t *out, const char *key, bool value);

/* A value that is JSON already. */
void json_put_json(buffer_t *out, const char *key, const char *json);

/* NULL is written as null. */
void json_put_string(buffer_t *out, const char *key, const char *text);

/* A number that is not finite is written as null. */
void json_put_number(buffer_t *out, const char *key, double value);
void json_put_rounded(buffer_t *out, const char *key, double value, int digits);
void json_put_vector(buffer_t *out, const char *key, const double vector[3], int digits);

#endif
