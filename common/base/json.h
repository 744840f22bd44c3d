/* Reading parsed JSON. Natively this is cJSON (json_cjson.c); in the browser it is a tree that
 * JSON.parse fills (client/web/json_tree.c). Every function accepts NULL, and a value of another
 * type, so a path into a message needs one check at its end. */
#ifndef COMMON_BASE_JSON_H
#define COMMON_BASE_JSON_H

#include <stdbool.h>
#include <stddef.h>

typedef struct json json_t;

typedef enum {
    JSON_MISSING,
    JSON_NULL,
    JSON_FALSE,
    JSON_TRUE,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT,
} json_type_t;

json_type_t json_type(const json_t *value);

/* NaN unless it is a number. A number too large for a double is infinite. */
double json_number(const json_t *value);

/* NULL unless it is a string. */
const char *json_string(const json_t *value);

/* The items of an array or the members of an object, in order. */
const json_t *json_first(const json_t *container);
const json_t *json_next(const json_t *item);
#define JSON_FOR_EACH(item, container) \
    for (const json_t *(item) = json_first(container); (item); (item) = json_next(item))

/* NULL unless it is a member of an object. */
const char *json_key(const json_t *member);

void json_free(json_t *root);

/* Built on the functions above (json.c). */
const json_t *json_get(const json_t *object, const char *key);
size_t json_count(const json_t *container);
bool json_is_text(const json_t *value, const char *text);

/* A member that is true; and one that is a number within 1e12 of 0, or else the value given. */
bool json_flag(const json_t *object, const char *key);
double json_bounded(const json_t *object, const char *key, double otherwise);

/* Returns false, and leaves "", unless it is a string of fewer than `size` bytes. */
bool json_copy_text(const json_t *value, char *out, size_t size);

/* Native only. `text` ends with a NUL, which `size` does not count. Returns NULL on a syntax
 * error, and stores its offset if `error_offset` is given. */
json_t *json_parse(const char *text, size_t size, size_t *error_offset);

#endif
