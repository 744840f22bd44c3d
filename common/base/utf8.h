/* The little that we need to know about UTF-8. */
#ifndef COMMON_BASE_UTF8_H
#define COMMON_BASE_UTF8_H

#include <stdbool.h>
#include <stddef.h>

/* Bytes in the character that starts a NUL-terminated text, or 0 if it is malformed. */
size_t utf8_width(const char *text);

/* `text` ends with a NUL, which `size` does not count. */
bool utf8_is_valid(const char *text, size_t size);

/* Replaces control characters and malformed bytes with '?', in place. */
void utf8_make_printable(char *text);

#endif
