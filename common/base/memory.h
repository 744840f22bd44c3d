/* Allocation that cannot fail. Everything a peer can grow has a limit far below the machine's
 * memory, so running out is not a condition that callers could handle. */
#ifndef COMMON_BASE_MEMORY_H
#define COMMON_BASE_MEMORY_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed, and never NULL, even for a count of 0. Release with free(). */
void *memory_alloc(size_t count, size_t size);

/* As realloc(): new bytes are not zeroed. */
void *memory_resize(void *block, size_t size);

/* A copy followed by a NUL, so that text stays a C string. */
void *memory_copy(const void *bytes, size_t size);

#endif
