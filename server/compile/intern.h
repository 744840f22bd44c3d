/* Numbers distinct byte strings in order of arrival. */
#ifndef SERVER_COMPILE_INTERN_H
#define SERVER_COMPILE_INTERN_H

#include <stdbool.h>
#include <stdint.h>

#include "common/base/buffer.h"

/* All zeroes is empty. */
typedef struct {
    buffer_t bytes; /* the distinct strings, end to end */
    uint32_t count;

    buffer_t starts;
    struct intern_slot *slots;
    uint32_t slot_count, slots_used;
} intern_t;

void intern_free(intern_t *table);

/* Returns the string's number, which is the old `count` if it is new. Records must have no
 * padding, and none may be a prefix of another. */
uint32_t intern_add(intern_t *table, const void *bytes, size_t size);

/* Numbers a new string that the caller can find again by itself. It is much quicker, and
 * intern_add() will not know of it. */
uint32_t intern_append(intern_t *table, const void *bytes, size_t size);

/* Where in `bytes` a string begins. */
uint32_t intern_offset(const intern_t *table, uint32_t number);

#endif
