/* Growable bytes: text under construction, or an array of records. */
#ifndef COMMON_BASE_BUFFER_H
#define COMMON_BASE_BUFFER_H

#include <stdbool.h>
#include <stddef.h>

/* All zeroes is empty. Once allocated, a NUL follows the contents. */
typedef struct {
    char *data;
    size_t size;
    size_t capacity;
} buffer_t;

/* A buffer seen as an array. Pointers into it last until it next grows. */
#define BUFFER_ITEMS(buffer, type) ((type *)(void *)(buffer)->data)
#define BUFFER_COUNT(buffer, type) ((buffer)->size / sizeof(type))
#define BUFFER_PUSH(buffer, type) ((type *)buffer_extend(buffer, sizeof(type)))

/* `size` zeroes. Unlike buffer_extend() it touches no page, so a large one costs as it is used. */
buffer_t buffer_of_zeroes(size_t size);

void buffer_free(buffer_t *buffer);

/* Shortens the contents and keeps the memory. */
void buffer_truncate(buffer_t *buffer, size_t size);

/* Adds zeroed bytes and returns the first. */
void *buffer_extend(buffer_t *buffer, size_t size);

void buffer_append(buffer_t *buffer, const void *bytes, size_t size);
void buffer_append_char(buffer_t *buffer, char byte);
void buffer_append_text(buffer_t *buffer, const char *text);

/* With its NUL, as one of a list of texts. */
void buffer_list_text(buffer_t *buffer, const char *text);

/* A finite number in JSON's syntax, to `digits` (1 to 15) significant digits, or to the nearest
 * whole number if that has more. This is several times faster than printf, which it also keeps out
 * of the browser's download. */
void buffer_append_number(buffer_t *buffer, double value, int digits);

bool buffer_equals(const buffer_t *a, const buffer_t *b);

/* The contents as a C string. */
const char *buffer_text(const buffer_t *buffer);

#endif
